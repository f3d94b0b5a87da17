"""OpenAI's Responses API. Its models after gpt-5.5 take tools through no other."""

import secrets
from typing import Any

import openai
from openai.types.responses import Response

from quartet_host.chat.apis import openai_client
from quartet_host.chat.apis.base import (
    STREAM_ENDED,
    Endpoint,
    OnText,
    data_url,
    labelled_text,
    parsed_arguments,
)
from quartet_host.chat.conversation import Call, Conversation, Reply, ToolSpec
from quartet_mcp.wire.jsonrpc import Json


class Api:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._client = openai_client.connect(endpoint)
        self._cache_key = secrets.token_hex(8)  # requests with one key go to the same cache

    async def reply(self, conversation: Conversation, on_text: OnText) -> Reply:
        with self._endpoint.reporting((openai.OpenAIError,), "Responses"):
            stream = await self._client.responses.create(
                model=self._endpoint.model,
                instructions=conversation.system,
                tools=list(map(_tool, conversation.tools)) or openai.omit,
                input=_items(conversation),
                store=False,  # or OpenAI would keep the user's notes and orders for 30 days
                prompt_cache_key=self._cache_key,
                stream=True,
            )
            async with stream:
                return await self._read(stream, on_text)

    async def close(self) -> None:
        await self._client.close()

    async def _read(self, stream: openai.AsyncStream[Any], on_text: OnText) -> Reply:
        pieces: list[str] = []
        items: list[Json] = []
        async for event in stream:
            is_text = event.type in ("response.output_text.delta", "response.refusal.delta")
            pieces.append(event.delta if is_text else "")
            on_text(pieces[-1])
            if event.type == "response.output_item.done":
                items.append(event.item.to_dict(warnings=False))
            elif event.type == "response.completed":
                calls = [_call(item) for item in items if item["type"] == "function_call"]
                return Reply("".join(pieces), calls, as_received=items)
            elif event.type == "response.incomplete":
                return _unfinished("".join(pieces), _why_incomplete(event.response))
            elif event.type == "response.failed":
                raise self._endpoint.failure(event.response.error.message, status=200)
            elif event.type == "error":
                raise self._endpoint.failure(event.message, status=200)
        if not pieces:
            raise self._endpoint.not_understood("Responses", "it held no events")
        return _unfinished("".join(pieces), STREAM_ENDED)


def _tool(tool: ToolSpec) -> Any:
    return {
        "type": "function",
        "name": tool.name,
        "description": tool.description,
        "parameters": tool.schema,
        "strict": False,  # strict mode, the default, makes every optional argument required
    }


def _items(conversation: Conversation) -> list[Any]:
    items: list[Any] = []
    for exchange in conversation.exchanges:
        items.append({"role": "user", "content": exchange.question})
        for reply in exchange.replies:
            items += [*reply.as_received, *map(_result, reply.calls)]
    return items


def _result(call: Call) -> Json:
    output = [{"type": "input_text", "text": labelled_text(call)}]
    output += [{"type": "input_image", "image_url": data_url(image)} for image in call.images]
    return {"type": "function_call_output", "call_id": call.id, "output": output}


def _call(item: Json) -> Call:
    return Call(item["call_id"], item["name"], parsed_arguments(item["arguments"]))


def _why_incomplete(response: Response) -> str:
    details = response.incomplete_details
    return details.reason if details and details.reason else "incomplete"


def _unfinished(text: str, reason: str) -> Reply:
    """Only the text is kept, because half a call must not run."""
    return Reply(text, [], as_received=[{"role": "assistant", "content": text}], cut_short=reason)
