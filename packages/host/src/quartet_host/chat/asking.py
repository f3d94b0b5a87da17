"""One request to the model: make it fit, show the reply as it comes, and give up on silence."""

import asyncio
from dataclasses import dataclass

from quartet_host.chat import context_size
from quartet_host.chat.apis.base import Model, Refused
from quartet_host.chat.conversation import Conversation, Reply
from quartet_host.errors import HostError
from quartet_host.terminal.live_reply import LiveReply
from quartet_host.terminal.screen import note, one_line


@dataclass(frozen=True)
class Limits:
    steps: int = 20  # requests for one question
    silence: float = 600  # seconds; a local model can take minutes to read a long request
    context: int | None = None  # tokens


async def ask(model: Model, conversation: Conversation, limits: Limits) -> Reply:
    """If the service refuses a request that has images, they leave the conversation."""
    if limits.context:
        for message in context_size.fit(conversation, limits.context):
            note(one_line(message), "yellow")
    try:
        return await _request(model, conversation, limits.silence)
    except Refused:
        if not any(call.images for call in conversation.calls):
            raise
    note("The service refused a request with an image. Going on with the text.", "yellow")
    text_only = conversation.without_images()
    reply = await _request(model, text_only, limits.silence)
    conversation.exchanges = text_only.exchanges  # only now is it clear that they were the cause
    return reply


async def _request(model: Model, conversation: Conversation, seconds: float) -> Reply:
    loop = asyncio.get_running_loop()

    def on_text(piece: str) -> None:
        if not silence.expired():
            silence.reschedule(loop.time() + seconds)
        display.add(piece)

    with LiveReply() as display:
        try:
            async with asyncio.timeout(seconds) as silence:
                reply = await model.reply(conversation, on_text)
        except TimeoutError:
            raise HostError(
                f"The model sent nothing for {seconds:g} s; --model-timeout allows more."
            ) from None
        display.finish(is_answer=not reply.calls)
    if reply.tokens_read and context_size.was_read_in_part(conversation, reply.tokens_read):
        note(
            f"The service read only {reply.tokens_read:,} tokens, so it seems to have dropped "
            "messages or tools. Give the model a larger context, and state its size with "
            "--context.",
            "red",
        )
    return reply
