"""An httpx transport that opens sockets only to addresses that the guard has passed.

Checking a name and then letting the HTTP library look it up again would be no guard at all:
the name's owner can answer differently the second time.
"""

import contextlib
import ssl
from collections.abc import Iterable

import httpcore
import httpx

from quartet_web_tools.net.guard import Guard

SECONDS_PER_ADDRESS = 3.0


class GuardedTransport(httpx.AsyncHTTPTransport):
    def __init__(self, guard: Guard, tls: ssl.SSLContext, keep_alive_seconds: float) -> None:
        # httpx has no argument for the backend, so we build the pool that it would have built.
        self._pool = httpcore.AsyncConnectionPool(
            ssl_context=tls,
            keepalive_expiry=keep_alive_seconds,
            network_backend=GuardedBackend(guard, httpcore.AnyIOBackend()),
        )


class GuardedBackend(httpcore.AsyncNetworkBackend):
    def __init__(self, guard: Guard, sockets: httpcore.AsyncNetworkBackend) -> None:
        self._guard = guard
        self._sockets = sockets

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        addresses = await self._guard.addresses(host, port)
        if not addresses:
            raise httpcore.ConnectError("the name was not found")
        # IPv4 first: where it is missing it fails at once, whereas broken IPv6 tends to hang.
        *others, last = sorted(addresses, key=lambda address: address.version)
        for address in others:
            with contextlib.suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return await self._sockets.connect_tcp(str(address), port, SECONDS_PER_ADDRESS)
        return await self._sockets.connect_tcp(str(last), port, timeout)
