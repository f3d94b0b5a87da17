"""A conversation in the form of Anthropic's Messages API."""

import base64
from typing import Any

import anthropic

from quartet_host.chat.model import Call, Endpoint, Reply, ToolSpec, reading_reply
from quartet_mcp.wire.jsonrpc import Json

_MAX_TOKENS = 16_000  # for much more, the SDK insists on streaming


class Conversation:
    def __init__(self, endpoint: Endpoint) -> None:
        self.messages: list[Any] = []
        self._endpoint = endpoint
        # With no key at all, the SDK would look for the user's own and send that.
        key = endpoint.key or "none"
        self._client = anthropic.AsyncAnthropic(api_key=key, base_url=endpoint.base_url)

    def add_question(self, text: str) -> None:
        self.messages.append({"role": "user", "content": text})

    def add_results(self, calls: list[Call]) -> None:
        # The results of parallel calls must all be in the one next message.
        self.messages.append({"role": "user", "content": [_result(call) for call in calls]})

    async def reply(self, system: str, tools: list[ToolSpec]) -> Reply:
        offered: list[Any] = [
            {"name": tool.name, "description": tool.description, "input_schema": tool.schema}
            for tool in tools
        ]
        try:
            response = await self._client.messages.create(
                model=self._endpoint.model,
                max_tokens=_MAX_TOKENS,
                system=system,
                tools=offered or anthropic.omit,
                messages=self.messages,
            )
        except (anthropic.AnthropicError, ValueError) as error:
            raise self._endpoint.failure(error) from error
        with reading_reply("That was no reply of the Messages API. Check --base-url and --api."):
            return self._take(response)

    def _take(self, response: anthropic.types.Message) -> Reply:
        # Thinking blocks go back as they came. The API refuses empty text, even its own.
        blocks = [b for b in response.content if b.type != "text" or b.text.strip()]
        finished = response.stop_reason in ("end_turn", "tool_use", "stop_sequence", None)
        if not finished:  # half a call must not run
            blocks = [block for block in blocks if block.type == "text"]
        if blocks:
            self.messages.append({"role": "assistant", "content": blocks})
        return Reply(
            "\n".join(block.text for block in blocks if block.type == "text"),
            [Call(b.id, b.name, b.input) for b in blocks if b.type == "tool_use"],
            cut_short="" if finished else str(response.stop_reason),
        )

    async def close(self) -> None:
        await self._client.close()


def _result(call: Call) -> Json:
    content: list[Json] = [{"type": "text", "text": call.text}]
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
