"""A client's link to a server at a URL: one POST for each message."""

import asyncio
import contextlib
from collections.abc import Mapping

import anyio
import httpx

from quartet_mcp.http.legacy_link import ClientSession
from quartet_mcp.http.responses import messages_in
from quartet_mcp.links import Deliver, Lost
from quartet_mcp.wire import headers, jsonrpc
from quartet_mcp.wire.errors import INVALID_REQUEST, ProtocolError
from quartet_mcp.wire.jsonrpc import Json, encode
from quartet_mcp.wire.revisions import is_stateless

_OWN_HEADERS = {
    "accept": "application/json, text/event-stream",
    "accept-encoding": "identity",
    "content-type": "application/json",
}


class Http:
    def __init__(self, url: str, headers: Mapping[str, str] | None = None) -> None:
        self._url = url
        self._headers = {**(headers or {}), **_OWN_HEADERS}
        self._input_schemas: dict[str, Json] = {}

    async def open(self, deliver: Deliver, lost: Lost) -> None:
        self._deliver, self._lost = deliver, lost
        self._session = ClientSession(self._request, deliver)
        # The client has its own clock for each request. A stream may be silent for hours.
        self._http = httpx.AsyncClient(
            timeout=httpx.Timeout(None, connect=10), limits=httpx.Limits(max_connections=None)
        )

    async def send(self, message: Json) -> None:
        """Return once the response has ended. Cancelling this hangs up, which cancels the call."""
        # httpcore cleans up after an anyio cancellation, but can leak a socket after asyncio's.
        hang_up = anyio.CancelScope()

        async def post() -> None:
            with hang_up:
                await self._post(message)

        try:
            await asyncio.shield(post())
        finally:
            hang_up.cancel()

    async def _post(self, message: Json) -> None:
        method, params = message.get("method", ""), message.get("params", {})
        if is_stateless(params):
            schema = self._input_schemas.get(params["name"], {}) if method == "tools/call" else {}
            extra = headers.write(method, params, schema)
        elif self._session.carries(method):
            extra = self._session.headers
        else:
            return  # a cancellation, which the hang-up has said already
        try:
            async with self._request("POST", extra, encode(message)) as response:
                await self._receive(response, message)
        except (httpx.LocalProtocolError, UnicodeEncodeError):  # its text would quote the header
            raise ConnectionError("A configured header holds a character not allowed") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise ConnectionError(f"Cannot reach the server: {str(error) or repr(error)}") from None
        await self._session.after_sending(method)

    async def close(self) -> None:
        await self._session.close()
        await self._http.aclose()

    def _request(
        self, verb: str, extra: Mapping[str, str], body: bytes | None = None
    ) -> contextlib.AbstractAsyncContextManager[httpx.Response]:
        return self._http.stream(verb, self._url, headers={**self._headers, **extra}, content=body)

    async def _receive(self, response: httpx.Response, sent: Json) -> None:
        if "method" not in sent or "id" not in sent:
            return  # only a request has a reply
        if response.is_redirect:  # not followed, or our headers could reach another host
            raise ConnectionError(f"The server has moved to {response.headers.get('location')}")
        detail = ""
        async with contextlib.aclosing(messages_in(response)) as messages:
            async for data in messages:
                with contextlib.suppress(ProtocolError):
                    message = jsonrpc.as_message(jsonrpc.decode(data))
                    if not message.method and message.id == sent["id"]:
                        self._learn(sent["method"], message.result or {}, response)
                        return self._deliver(data)
                    detail = f": {message.error.message}" if message.error else ""
                self._deliver(data)
        problem = f"HTTP {response.status_code} {response.reason_phrase}{detail}"
        if self._session.is_unknown_to_server(response):
            self._lost(problem)  # only a new handshake can help
        elif response.status_code in (400, 404, 405):  # how older servers turn a probe down
            raise ProtocolError(INVALID_REQUEST, problem)
        raise ConnectionError(f"The server answered {problem}, and no result")

    def _learn(self, method: str, result: Json, response: httpx.Response) -> None:
        """Keep what later requests' headers depend on."""
        if method == "tools/list":
            for tool in result.get("tools", ()):
                self._input_schemas[tool["name"]] = tool.get("inputSchema", {})
        self._session.learn(method, result, response)
