"""The Chat Completions API, which Ollama, llama.cpp and most gateways speak.

A reply arrives as chunks. Each holds a `delta`: a little more text, or a little more of a call.
Services differ in the details, so chunks are read as plain dictionaries.
"""

import json
import secrets
from collections.abc import AsyncIterator
from typing import Any

import openai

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

_THOUGHT_FIELDS = ("reasoning_content", "reasoning")  # llama.cpp's name, and Ollama's
_UNFINISHED = ("length", "content_filter", "error", STREAM_ENDED)


class Api:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._client = openai_client.connect(endpoint)

    async def reply(self, conversation: Conversation, on_text: OnText) -> Reply:
        draft = _Draft()
        with self._endpoint.reporting((openai.OpenAIError,), "Chat Completions"):
            stream = await self._client.chat.completions.create(
                model=self._endpoint.model,
                tools=list(map(_tool, conversation.tools)) or openai.omit,
                messages=_messages(conversation),
                stream=True,
                stream_options={"include_usage": True},
            )
            async with stream:
                async for chunk in _chunks(stream):
                    if chunk.get("error"):  # some gateways send it with status 200
                        raise self._endpoint.failure(chunk["error"], status=200)
                    on_text(draft.add(chunk))
            if not draft.has_begun:
                raise self._endpoint.not_understood("Chat Completions", "its URL ends in /v1")
            return draft.as_reply()

    async def close(self) -> None:
        await self._client.close()


class _Draft:
    """A reply that is still arriving."""

    def __init__(self) -> None:
        self.has_begun = False
        self._text = ""
        self._thoughts: dict[str, str] = {}
        self._requests: list[Json] = []
        self._request_at_index: dict[object, Json] = {}
        self._finish_reason = STREAM_ENDED
        self._tokens_read: int | None = None

    def add(self, chunk: Json) -> str:
        """Returns the chunk's text."""
        self._tokens_read = (chunk.get("usage") or {}).get("prompt_tokens") or self._tokens_read
        if not chunk.get("choices"):
            return ""
        self.has_begun = True
        choice = chunk["choices"][0]
        self._finish_reason = choice.get("finish_reason") or self._finish_reason
        delta = choice.get("delta") or choice.get("message") or {}
        for name in _THOUGHT_FIELDS:
            if delta.get(name):
                self._thoughts[name] = self._thoughts.get(name, "") + delta[name]
        for piece in delta.get("tool_calls") or ():
            self._add_to_call(piece)
        text = _text_of(delta)
        self._text += text
        return text

    def as_reply(self) -> Reply:
        cut_short = self._finish_reason if self._finish_reason in _UNFINISHED else ""
        calls = [] if cut_short else list(map(_call, self._requests))  # half a call must not run
        message: Json = {"role": "assistant", "content": self._text, **self._thoughts}
        if calls:
            message["tool_calls"] = self._requests
        return Reply(self._text, calls, [message], cut_short, self._tokens_read)

    def _add_to_call(self, piece: Json) -> None:
        index, function = piece.pop("index", None), piece.pop("function", None) or {}
        request = self._request_at_index.get(index)
        # Some services give every call the same index, or none.
        has_new_id = request is not None and piece.get("id") not in (None, "", request.get("id"))
        starts_a_call = function.get("name") and (index is None or has_new_id)
        if request is None or starts_a_call:
            request = {"type": "function", "function": {"arguments": ""}}
            self._requests.append(request)
            self._request_at_index[index] = request
        request |= {key: value for key, value in piece.items() if value}  # an id, or a signature
        if function.get("name"):
            request["function"]["name"] = function["name"]
        written = function.get("arguments") or ""
        request["function"]["arguments"] += (
            written if isinstance(written, str) else json.dumps(written)
        )


async def _chunks(stream: openai.AsyncStream[Any]) -> AsyncIterator[Json]:
    if stream.response.headers.get("content-type", "").startswith("application/json"):
        yield json.loads(await stream.response.aread())  # a service that does not stream
        return
    async for chunk in stream:
        yield chunk.to_dict(warnings=False)


def _text_of(delta: Json) -> str:
    content = delta.get("content") or delta.get("refusal") or ""
    if isinstance(content, str):
        return content
    return "".join(part.get("text", "") for part in content)  # thoughts are among the parts


def _call(request: Json) -> Call:
    """Read a call, and repair in it what small models get wrong and would be refused next time."""
    function = request["function"]
    arguments = parsed_arguments(function["arguments"])
    usable = arguments if isinstance(arguments, dict) else {}
    function["arguments"] = json.dumps(usable, ensure_ascii=False)
    request.setdefault("id", f"call_{secrets.token_hex(6)}")
    return Call(request["id"], function["name"], arguments)


def _tool(tool: ToolSpec) -> Any:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.schema}
    return {"type": "function", "function": function}


def _messages(conversation: Conversation) -> list[Any]:
    messages: list[Any] = [{"role": "system", "content": conversation.system}]
    for exchange in conversation.exchanges:
        messages.append({"role": "user", "content": exchange.question})
        for reply in exchange.replies:
            messages += [*reply.as_received, *_results(reply.calls)]
    return messages


def _results(calls: list[Call]) -> list[Json]:
    messages: list[Json] = [
        {"role": "tool", "tool_call_id": call.id, "content": labelled_text(call)} for call in calls
    ]
    # A tool message holds only text, so images follow once every call has its answer.
    if images := [part for call in calls for part in _image_parts(call)]:
        messages.append({"role": "user", "content": images})
    return messages


def _image_parts(call: Call) -> list[Json]:
    parts: list[Json] = []
    for image in call.images:
        parts.append({"type": "text", "text": f"The tool {call.name} returned this image:"})
        parts.append({"type": "image_url", "image_url": {"url": data_url(image)}})
    return parts
