"""HTTP requests to other services, which are safe to cancel. It needs the extra `outbound`.

A host can cancel a call at any moment. If that happens while httpx sets a connection up, its pool
loses the connection for good, and in time has none left. So requests share no pool here. Each
borrows a client that holds one connection. After a normal end the client is kept for the next
request, and after a failure or a cancellation it is closed whole.

There is no time limit and no redirect here. The caller puts one deadline around its whole job, and
decides whether its headers may go to another address.
"""

import asyncio
import contextlib
import functools
import ssl
from collections.abc import AsyncIterator, Callable, Hashable
from typing import Generic, TypeVar

import httpx
from socksio import SOCKSError

from quartet_mcp.kit import bodies

Borrowed = TypeVar("Borrowed", bound=httpx.AsyncClient | httpx.AsyncBaseTransport)

MAX_BUSY = 100
MAX_IDLE = 20
KEEP_ALIVE_SECONDS = 30


class Unreachable(Exception):
    """The message is only the kind of failure. Its text may quote a URL or a header with a key."""


class Connections(Generic[Borrowed]):
    """Lends clients or transports, each to one request at a time."""

    def __init__(self) -> None:
        self._places = asyncio.Semaphore(MAX_BUSY)
        self._idle: list[tuple[Hashable, Borrowed]] = []  # least recently used first

    @contextlib.asynccontextmanager
    async def lend(
        self, route: Hashable, create: Callable[[], Borrowed]
    ) -> AsyncIterator[Borrowed]:
        """Requests with an equal `route` can use the same connection, one after the other."""
        async with self._places:
            borrowed = self._take_idle(route) or create()
            try:
                yield borrowed
            except BaseException:
                await borrowed.aclose()
                raise
            self._idle.append((route, borrowed))
            if len(self._idle) > MAX_IDLE:
                _, oldest = self._idle.pop(0)
                await oldest.aclose()

    async def close(self) -> None:
        while self._idle:
            _, idle = self._idle.pop()
            await idle.aclose()

    def _take_idle(self, route: Hashable) -> Borrowed | None:
        for index in reversed(range(len(self._idle))):
            if self._idle[index][0] == route:
                return self._idle.pop(index)[1]
        return None


class Outbound:
    """Sends requests to services that the user has set up, through the environment's proxy."""

    def __init__(self) -> None:
        self._connections = Connections[httpx.AsyncClient]()

    async def send(self, request: httpx.Request, limit: int) -> tuple[httpx.Response, bytes]:
        """The response and its whole body. Raises Unreachable or bodies.BadBody."""
        async with self.stream(request) as response:
            return response, await bodies.read(response, limit)

    @contextlib.asynccontextmanager
    async def stream(self, request: httpx.Request) -> AsyncIterator[httpx.Response]:
        """The response with its body unread. Leaving the block early drops the connection."""
        request.headers.setdefault("accept-encoding", "gzip")
        route = request.url.scheme, request.url.netloc
        create = functools.partial(_create_client, request.url.scheme)
        try:
            async with self._connections.lend(route, create) as client:
                response = await client.send(request, stream=True)
                async with contextlib.aclosing(response):
                    yield response
        except (httpx.HTTPError, httpx.InvalidURL, ssl.SSLError, SOCKSError, UnicodeError) as error:
            raise Unreachable(type(error).__name__) from None

    async def close(self) -> None:
        await self._connections.close()


def tls_context(scheme: str) -> ssl.SSLContext:
    """Loading the root certificates is slow, and plain http has no use for them."""
    return _trusting_context() if scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


@functools.cache
def _trusting_context() -> ssl.SSLContext:
    try:
        return httpx.create_ssl_context()
    except OSError:
        raise Unreachable("SSL_CERT_FILE does not name a file of certificates") from None


def _create_client(scheme: str) -> httpx.AsyncClient:
    limits = httpx.Limits(keepalive_expiry=KEEP_ALIVE_SECONDS)
    tls = tls_context(scheme)
    try:
        return httpx.AsyncClient(verify=tls, limits=limits, timeout=None)
    except (ValueError, httpx.InvalidURL):  # its text quotes the proxy's URL, with any password
        raise Unreachable("a proxy variable such as HTTPS_PROXY holds no usable URL") from None
