"""One GET request at a time, sent directly or through a proxy, with failures put into words.

Redirects and cookies are left to the caller, so that every hop is checked and nothing carries
over from one fetch to the next. So are time limits: callers put one around the whole job.
"""

import base64
import contextlib
import ssl
from collections.abc import AsyncIterator, Mapping

import httpx
from socksio import SOCKSError

from quartet_web_tools.errors import WebError
from quartet_web_tools.net.guard import Guard
from quartet_web_tools.net.proxies import Proxies, parse_proxy
from quartet_web_tools.net.transport import GuardedTransport
from quartet_web_tools.net.urls import host_and_port

LIMITS = httpx.Limits(max_connections=100, max_keepalive_connections=20, keepalive_expiry=30)


class Network:
    def __init__(self, guard: Guard, proxies: Proxies, user_agent: str) -> None:
        self._guard = guard
        self._proxies = proxies
        self._headers = {"User-Agent": user_agent.strip(), "Accept-Encoding": "gzip"}
        self._transports: dict[tuple[str, str | None], httpx.AsyncHTTPTransport] = {}

    @contextlib.asynccontextmanager
    async def get(
        self, url: httpx.URL, headers: Mapping[str, str], cookies: httpx.Cookies | None = None
    ) -> AsyncIterator[httpx.Response]:
        """The response, its body still unread. Leaving the block early drops the connection."""
        proxy = self._proxies.for_url(url)
        if proxy:
            await self._guard.check_for_proxy(*host_and_port(url))
        request = httpx.Request("GET", url, headers={**self._headers, **headers}, cookies=cookies)
        if url.userinfo:
            login = base64.b64encode(f"{url.username}:{url.password}".encode())
            request.headers["Authorization"] = f"Basic {login.decode()}"
        try:
            response = await self._transport(url.scheme, proxy).handle_async_request(request)
            response.request = request
            async with contextlib.aclosing(response):
                yield response
        except (httpx.TransportError, ssl.SSLError, SOCKSError) as error:
            where = url.netloc.decode() + (" through the proxy" if proxy else "")
            raise WebError(_explain(error, where)) from None

    async def aclose(self) -> None:
        for transport in self._transports.values():
            await transport.aclose()

    def _transport(self, scheme: str, proxy: str | None) -> httpx.AsyncHTTPTransport:
        if (scheme, proxy) not in self._transports:
            # Loading the root certificates is slow, and plain http has no use for them.
            secure = scheme == "https"
            tls = httpx.create_ssl_context() if secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            self._transports[scheme, proxy] = (
                httpx.AsyncHTTPTransport(verify=tls, limits=LIMITS, proxy=parse_proxy(proxy))
                if proxy
                else GuardedTransport(self._guard, tls, LIMITS)
            )
        return self._transports[scheme, proxy]


def _explain(error: Exception, where: str) -> str:
    if isinstance(error, httpx.LocalProtocolError):  # its text quotes our headers
        return f"The request to {where} could not be written as valid HTTP."
    detail = str(error)[:200] or "the connection was reset"
    if isinstance(error, httpx.ConnectError | httpx.ProxyError | SOCKSError):
        return f"Could not connect to {where}: {detail}."
    return f"The reply from {where} was cut short or is not valid HTTP: {detail}."
