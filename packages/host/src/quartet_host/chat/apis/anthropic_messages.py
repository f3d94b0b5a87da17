"""Anthropic's Messages API."""

import base64
from typing import Any

import anthropic
import httpx2

from quartet_host.chat.apis.base import CONNECT_SECONDS, STREAM_ENDED, Endpoint, OnText
from quartet_host.chat.conversation import Call, Conversation, Reply
from quartet_mcp.wire.jsonrpc import Json

_MAX_TOKENS = 16_000
_NORMAL_ENDS = ("end_turn", "tool_use", "stop_sequence")
# The API caches a request up to each block with this mark, and charges less to read it again.
_CACHE_UP_TO_HERE: Json = {"cache_control": {"type": "ephemeral"}}
_ERRORS = (anthropic.AnthropicError, httpx2.HTTPError)  # a broken stream raises the second


class Api:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._client = anthropic.AsyncAnthropic(
            api_key=endpoint.key_to_send,
            base_url=endpoint.base_url,
            timeout=anthropic.Timeout(None, connect=CONNECT_SECONDS),
        )

    async def reply(self, conversation: Conversation, on_text: OnText) -> Reply:
        tools: list[Any] = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.schema}
            for tool in conversation.tools
        ]
        system: list[Any] = [_text_block(conversation.system) | _CACHE_UP_TO_HERE]
        with self._endpoint.reporting(_ERRORS, "Messages"):
            async with self._client.messages.stream(
                model=self._endpoint.model,
                max_tokens=_MAX_TOKENS,
                system=system,
                tools=tools or anthropic.omit,
                messages=_messages(conversation),
            ) as stream:
                has_begun = False
                async for event in stream:
                    has_begun = True
                    on_text(event.text if event.type == "text" else "")
                if not has_begun:
                    raise self._endpoint.not_understood("Messages", "it held no events")
                return _reply(await stream.get_final_message())

    async def close(self) -> None:
        await self._client.close()


def _messages(conversation: Conversation) -> list[Any]:
    messages: list[Any] = []
    for exchange in conversation.exchanges:
        messages.append({"role": "user", "content": [_text_block(exchange.question)]})
        for reply in exchange.replies:
            messages.append({"role": "assistant", "content": reply.as_received})
            if reply.calls:  # the results of parallel calls must all be in the one next message
                messages.append({"role": "user", "content": list(map(_result, reply.calls))})
    messages[-1]["content"][-1] |= _CACHE_UP_TO_HERE
    return messages


def _reply(message: anthropic.types.Message) -> Reply:
    # The API refuses empty text, even its own.
    blocks = [block for block in message.content if block.type != "text" or block.text.strip()]
    is_finished = message.stop_reason in _NORMAL_ENDS
    if not is_finished:  # half a call must not run
        blocks = [block for block in blocks if block.type == "text"]
    return Reply(
        "".join(block.text for block in blocks if block.type == "text"),
        [Call(block.id, block.name, block.input) for block in blocks if block.type == "tool_use"],
        as_received=blocks,
        cut_short="" if is_finished else message.stop_reason or STREAM_ENDED,
    )


def _result(call: Call) -> Json:
    content = [_text_block(call.text_for_model)]
    for image in call.images:
        data = base64.b64encode(image.data).decode()
        source = {"type": "base64", "media_type": image.mime_type, "data": data}
        content.append({"type": "image", "source": source})
    return {
        "type": "tool_result",
        "tool_use_id": call.id,
        "content": content,
        "is_error": call.failed,
    }


def _text_block(text: str) -> Json:
    return {"type": "text", "text": text}
