"""A client's side of a handshake over HTTP: its headers, its stream of changes, and its end."""

import asyncio
import contextlib
from collections.abc import Callable, Mapping

import httpx

from quartet_mcp.http.responses import messages_in
from quartet_mcp.links import Deliver
from quartet_mcp.wire.headers import SESSION_HEADER
from quartet_mcp.wire.jsonrpc import Json, present

Request = Callable[[str, Mapping[str, str]], contextlib.AbstractAsyncContextManager[httpx.Response]]
"""From an HTTP method and headers to the response."""


class ClientSession:
    def __init__(self, request: Request, deliver: Deliver) -> None:
        self.headers: dict[str, str] = {}  # for every request after the handshake
        self._request = request
        self._deliver = deliver
        self._listening: asyncio.Task[None] | None = None

    def carries(self, method: str) -> bool:
        return bool(self.headers) or method == "initialize"

    def learn(self, method: str, result: Json, response: httpx.Response) -> None:
        if method == "initialize" and result:
            version, name = result.get("protocolVersion"), response.headers.get(SESSION_HEADER)
            self.headers = present(**{"mcp-protocol-version": version, SESSION_HEADER: name})

    def is_unknown_to_server(self, response: httpx.Response) -> bool:
        return response.status_code == 404 and SESSION_HEADER in self.headers

    async def after_sending(self, method: str) -> None:
        """Once the handshake is over, changes come on a GET stream, if the server offers one."""
        if method == "notifications/initialized":
            opened = asyncio.Event()
            self._listening = asyncio.create_task(self._listen(opened))
            with contextlib.suppress(TimeoutError):  # some servers hold the headers back
                await asyncio.wait_for(opened.wait(), 0.5)

    async def close(self) -> None:
        if self._listening:
            self._listening.cancel()
            await asyncio.wait([self._listening])
        if SESSION_HEADER in self.headers:
            with contextlib.suppress(httpx.HTTPError, TimeoutError):
                async with asyncio.timeout(2), self._request("DELETE", self.headers):
                    pass

    async def _listen(self, opened: asyncio.Event) -> None:
        with contextlib.suppress(httpx.HTTPError, ConnectionError):
            async with self._request("GET", self.headers) as response:
                opened.set()
                async for data in messages_in(response):
                    self._deliver(data)
