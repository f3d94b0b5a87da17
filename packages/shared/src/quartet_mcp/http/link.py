"""A client's link to a server at a URL: one POST for each message.

The response to a request is its reply, or a stream of messages that ends with the reply. Under the
current revision each POST repeats parts of its body in headers, and hanging up cancels the
request. What only the older revisions need, such as a session, is in `legacy_link.py`.
"""

import contextlib
import logging
from collections.abc import Mapping

import httpx

from quartet_mcp.http.endpoint import Endpoint
from quartet_mcp.http.legacy_link import ClientSession
from quartet_mcp.http.responses import MessageReader
from quartet_mcp.links import Deliver, Lost
from quartet_mcp.wire import headers, jsonrpc
from quartet_mcp.wire.errors import INVALID_REQUEST, ProtocolError
from quartet_mcp.wire.header_marks import invalid_mark
from quartet_mcp.wire.jsonrpc import ErrorObject, Json, Message, encode
from quartet_mcp.wire.revisions import is_stateless

# These refuse the caller or the moment. Any other 4xx refuses the message, as older servers do
# with the probe.
_NOT_ABOUT_THE_MESSAGE = (401, 402, 403, 407, 408, 429)

log = logging.getLogger(__name__)


class Http:
    def __init__(self, url: str, headers: Mapping[str, str] | None = None) -> None:
        self._url = url
        self._headers = headers or {}
        self._input_schemas: dict[str, Json] = {}

    async def open(self, deliver: Deliver, lost: Lost) -> None:
        self._deliver, self._lost = deliver, lost
        self._endpoint = Endpoint(self._url, self._headers)
        self._session = ClientSession(self._endpoint, deliver)

    async def send(self, message: Json) -> None:
        """Return once the response has ended. Cancelling this hangs up, which cancels the call."""
        method, params = message.get("method", ""), message.get("params", {})
        if is_stateless(params):
            schema = self._input_schemas.get(params["name"], {}) if method == "tools/call" else {}
            extra_headers = headers.write(method, params, schema)
        elif self._session.carries(method):
            extra_headers = self._session.headers
        else:
            return  # a cancellation, which the hang-up has said already
        if method and "id" in message:
            await self._exchange(message, extra_headers)
        else:
            async with self._endpoint.request("POST", extra_headers, encode(message)):
                pass  # only a request has a reply
            await self._session.after_sending(method)

    async def close(self) -> None:
        await self._session.close()
        await self._endpoint.close()

    async def _exchange(self, request: Json, extra_headers: Mapping[str, str]) -> None:
        reader = MessageReader()
        responding = self._endpoint.request("POST", extra_headers, encode(request))
        while True:
            async with responding as response:
                if await self._deliver_until_reply(request, response, reader):
                    return
            if not self._session.can_resume(reader):
                raise self._failure(response, None)
            responding = self._session.resume(reader)

    async def _deliver_until_reply(
        self, request: Json, response: httpx.Response, reader: MessageReader
    ) -> bool:
        """False if the response was a success, but ended before the reply."""
        error = None
        async with contextlib.aclosing(reader.messages_in(response)) as messages:
            async for data in messages:
                message = _parsed(data)
                if message and not message.method and message.id == request["id"]:
                    self._session.learn(request["method"], message.result or {}, response)
                    self._deliver(self._checked_reply(request, message, data))
                    return True
                if message and message.error:  # with no id, since the server read none
                    error = message.error
                self._deliver(data)
        if error or not response.is_success:
            raise self._failure(response, error)
        return False

    def _checked_reply(self, request: Json, reply: Message, data: bytes) -> bytes:
        """Learn which arguments go into headers. Drop a tool that marks them wrongly."""
        is_tool_list = request["method"] == "tools/list" and is_stateless(request["params"])
        if not is_tool_list or not reply.result:
            return data
        listed = reply.result.get("tools", [])
        usable = [tool for tool in listed if self._learn_schema(tool)]
        if len(usable) == len(listed):
            return data
        return encode(jsonrpc.success(request["id"], reply.result | {"tools": usable}))

    def _learn_schema(self, tool: Json) -> bool:
        schema = tool.get("inputSchema") or {}
        if problem := invalid_mark(schema):
            log.warning("The server's tool %r is left out: %s.", tool["name"], problem)
            return False
        self._input_schemas[tool["name"]] = schema
        return True

    def _failure(self, response: httpx.Response, error: ErrorObject | None) -> Exception:
        status = f"HTTP {response.status_code} {response.reason_phrase}"
        problem = f"{status}: {error.message}" if error else status
        if self._session.is_unknown_to_server(response):
            self._lost(problem)  # only a new handshake can help
        elif response.is_client_error and response.status_code not in _NOT_ABOUT_THE_MESSAGE:
            if error:
                return ProtocolError(error.code, problem, error.data)
            return ProtocolError(INVALID_REQUEST, problem)
        return ConnectionError(f"The server answered {problem}, and no result")


def _parsed(data: bytes) -> Message | None:
    try:
        return jsonrpc.as_message(jsonrpc.decode(data))
    except ProtocolError:
        return None
