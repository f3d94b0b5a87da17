"""Lends each request a transport of its own, and keeps a few open for the next request.

One shared httpx pool would be simpler, but it loses a connection for good when a task is
cancelled at the wrong moment, and in time has none left. A transport that holds one connection
can be closed whole.
"""

import asyncio
import contextlib
import functools
import ssl
from collections.abc import AsyncIterator

import httpx

from quartet_web_tools.errors import Unreachable
from quartet_web_tools.net.guard import Guard
from quartet_web_tools.net.proxies import parse_proxy
from quartet_web_tools.net.transport import GuardedTransport

MAX_BUSY = 100
MAX_IDLE = 20
KEEP_ALIVE_SECONDS = 30


class Connections:
    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._places = asyncio.Semaphore(MAX_BUSY)
        self._idle: list[tuple[object, httpx.AsyncHTTPTransport]] = []

    @contextlib.asynccontextmanager
    async def lend(
        self, url: httpx.URL, proxy: str | None
    ) -> AsyncIterator[httpx.AsyncHTTPTransport]:
        route = url.scheme, url.netloc, proxy
        async with self._places:
            transport = self._reuse(route) or self._create(url.scheme, proxy)
            try:
                yield transport
            except BaseException:
                await transport.aclose()
                raise
            self._idle.append((route, transport))
            if len(self._idle) > MAX_IDLE:
                await self._idle.pop(0)[1].aclose()

    async def aclose(self) -> None:
        while self._idle:
            await self._idle.pop()[1].aclose()

    def _reuse(self, route: object) -> httpx.AsyncHTTPTransport | None:
        for index in reversed(range(len(self._idle))):
            if self._idle[index][0] == route:
                return self._idle.pop(index)[1]
        return None

    def _create(self, scheme: str, proxy: str | None) -> httpx.AsyncHTTPTransport:
        # Loading the root certificates is slow, and plain http has no use for them.
        tls = self._tls if scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if not proxy:
            return GuardedTransport(self._guard, tls, KEEP_ALIVE_SECONDS)
        limits = httpx.Limits(keepalive_expiry=KEEP_ALIVE_SECONDS)
        return httpx.AsyncHTTPTransport(verify=tls, limits=limits, proxy=parse_proxy(proxy))

    @functools.cached_property
    def _tls(self) -> ssl.SSLContext:
        try:
            return httpx.create_ssl_context()
        except OSError:
            raise Unreachable("SSL_CERT_FILE does not name a file of certificates.") from None
