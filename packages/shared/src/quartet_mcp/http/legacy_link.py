"""A client's session over HTTP, in the revisions that begin with a handshake.

The reply to `initialize` may name a session, which every later request repeats in a header. News
that belongs to no request comes on a GET stream. A server may also close a request's stream early,
and the client then asks for the rest with a GET. A DELETE ends the session.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator

import httpx

from quartet_mcp.http.endpoint import Endpoint
from quartet_mcp.http.responses import MessageReader
from quartet_mcp.links import Deliver
from quartet_mcp.wire.headers import SESSION_HEADER
from quartet_mcp.wire.jsonrpc import Json, present

_SHORTEST_RETRY_SECONDS = 0.05


class ClientSession:
    def __init__(self, endpoint: Endpoint, deliver: Deliver) -> None:
        self.headers: dict[str, str] = {}  # for every request after the handshake
        self._endpoint = endpoint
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

    def can_resume(self, reader: MessageReader) -> bool:
        return bool(self.headers and reader.last_event_id)

    @contextlib.asynccontextmanager
    async def resume(self, reader: MessageReader) -> AsyncIterator[httpx.Response]:
        """The rest of a stream, after the pause that the server has asked for."""
        await asyncio.sleep(max(reader.retry_seconds, _SHORTEST_RETRY_SECONDS))
        headers = self.headers | {"last-event-id": reader.last_event_id}
        async with self._endpoint.request("GET", headers) as response:
            yield response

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
            with contextlib.suppress(ConnectionError, TimeoutError):
                async with asyncio.timeout(2), self._endpoint.request("DELETE", self.headers):
                    pass

    async def _listen(self, opened: asyncio.Event) -> None:
        with contextlib.suppress(ConnectionError):
            async with self._endpoint.request("GET", self.headers) as response:
                opened.set()
                async for data in MessageReader().messages_in(response):
                    self._deliver(data)
