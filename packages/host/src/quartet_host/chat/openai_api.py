"""A conversation in the form of OpenAI's Chat Completions API, which local servers speak too."""

import base64
import json
import secrets
from typing import Any

import openai
from openai.types.chat.chat_completion import Choice

from quartet_host.chat.model import Call, Endpoint, Reply, ToolSpec, reading_reply
from quartet_mcp.wire.jsonrpc import Json


class Conversation:
    def __init__(self, endpoint: Endpoint) -> None:
        self.messages: list[Any] = []
        self._endpoint = endpoint
        # With no key at all, the SDK would look for the user's own and send that.
        key = endpoint.key or "none"
        self._client = openai.AsyncOpenAI(api_key=key, base_url=endpoint.base_url)
        if endpoint.base_url:  # the user's OpenAI account is no business of another service
            self._client.organization = self._client.project = None

    def add_question(self, text: str) -> None:
        self.messages.append({"role": "user", "content": text})

    def add_results(self, calls: list[Call]) -> None:
        for call in calls:
            text = f"Error: {call.text}" if call.failed else call.text
            self.messages.append({"role": "tool", "tool_call_id": call.id, "content": text})
        # A tool message holds only text, so images follow once every call has its answer.
        if images := [part for call in calls for part in _image_parts(call)]:
            self.messages.append({"role": "user", "content": images})

    async def reply(self, system: str, tools: list[ToolSpec]) -> Reply:
        offered: list[Any] = [
            {
                "type": "function",
                "function": {"name": t.name, "description": t.description, "parameters": t.schema},
            }
            for t in tools
        ]
        try:
            response = await self._client.chat.completions.create(
                model=self._endpoint.model,
                tools=offered or openai.omit,
                messages=[{"role": "system", "content": system}, *self.messages],
            )
        except (openai.OpenAIError, ValueError) as error:
            raise self._endpoint.failure(error) from error
        if refusal := getattr(response, "error", None):  # some gateways send it with status 200
            raise self._endpoint.failure(ValueError(refusal))
        with reading_reply("That was no chat completion. Check --base-url, which ends in /v1."):
            return self._take(response.choices[0])

    def _take(self, choice: Choice) -> Reply:
        received: Json = choice.message.to_dict(warnings=False)
        finished = choice.finish_reason not in ("length", "content_filter")
        requests = received.get("tool_calls") or []
        if not finished:  # half a call must not run
            requests = []
        calls = [_call(request) for request in requests]
        text = received.get("content") or received.get("refusal") or ""
        if not isinstance(text, str):  # some services send a list of parts, thoughts among them
            text = "".join(part.get("text", "") for part in text)
        kept = {"tool_calls": requests, "reasoning_content": received.get("reasoning_content")}
        if text or calls:
            extras = {key: value for key, value in kept.items() if value}
            self.messages.append({"role": "assistant", "content": text, **extras})
        return Reply(text, calls, cut_short="" if finished else choice.finish_reason)

    async def close(self) -> None:
        await self._client.close()


def _call(request: Json) -> Call:
    """Read a call, and mend in it what small models get wrong and would be refused next time."""
    function = request["function"]
    written = function.get("arguments") or "{}"
    try:
        arguments = json.loads(written) if isinstance(written, str) else written
    except (ValueError, RecursionError):
        arguments = None
    usable = isinstance(arguments, dict)
    function["arguments"] = json.dumps(arguments if usable else {}, ensure_ascii=False)
    request["id"] = request.get("id") or f"call_{secrets.token_hex(6)}"
    return Call(request["id"], function["name"], arguments if usable else str(written))


def _image_parts(call: Call) -> list[Json]:
    parts: list[Json] = []
    for image in call.images:
        url = f"data:{image.mime_type};base64,{base64.b64encode(image.data).decode()}"
        parts.append({"type": "text", "text": f"The tool {call.name} returned this image:"})
        parts.append({"type": "image_url", "image_url": {"url": url}})
    return parts
