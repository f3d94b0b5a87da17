"""One GET request, sent directly or through a proxy, with its failures put into words.

Redirects and cookies are left to the caller, so that every hop is checked and nothing carries
over from one fetch to the next. So are time limits: callers put one around the whole job.
"""

import base64
import contextlib
import functools
import ssl
from collections.abc import AsyncIterator, Mapping

import httpx
from socksio import SOCKSError

from quartet_mcp.kit import bodies, outbound
from quartet_web_tools.errors import Unreachable, WebError
from quartet_web_tools.net.guard import Guard
from quartet_web_tools.net.proxies import Proxies, parse_proxy
from quartet_web_tools.net.transport import GuardedTransport
from quartet_web_tools.net.urls import host_and_port

MAX_BODY_BYTES = 25_000_000


class Network:
    def __init__(self, guard: Guard, proxies: Proxies, user_agent: str) -> None:
        self._guard = guard
        self._proxies = proxies
        self._headers = {"User-Agent": user_agent.strip(), "Accept-Encoding": "gzip"}
        self._connections = outbound.Connections[httpx.AsyncHTTPTransport]()

    @contextlib.asynccontextmanager
    async def get(
        self, url: httpx.URL, headers: Mapping[str, str], cookies: httpx.Cookies | None = None
    ) -> AsyncIterator[httpx.Response]:
        """The response, its body still unread. Leaving the block early drops the connection."""
        proxy = self._proxies.for_url(url)
        if proxy:
            await self._guard.check_for_proxy(*host_and_port(url))
        request = _request(url, {**self._headers, **headers}, cookies)
        route = url.scheme, url.netloc, proxy
        create = functools.partial(self._create_transport, url.scheme, proxy)
        try:
            async with self._connections.lend(route, create) as transport:
                response = await _send(transport, request)
                response.request = request
                async with contextlib.aclosing(response):
                    yield response
        except (httpx.TransportError, ssl.SSLError, SOCKSError) as error:
            where = url.netloc.decode() + (" through the proxy" if proxy else "")
            raise _explained(error, where) from None
        except bodies.BadBody as error:
            raise WebError(str(error)) from None
        except outbound.Unreachable as error:
            raise Unreachable(f"{error}.") from None

    async def close(self) -> None:
        await self._connections.close()

    def _create_transport(self, scheme: str, proxy: str | None) -> httpx.AsyncHTTPTransport:
        tls = outbound.tls_context(scheme)
        if not proxy:
            return GuardedTransport(self._guard, tls, outbound.KEEP_ALIVE_SECONDS)
        limits = httpx.Limits(keepalive_expiry=outbound.KEEP_ALIVE_SECONDS)
        return httpx.AsyncHTTPTransport(verify=tls, limits=limits, proxy=parse_proxy(proxy))


def _request(
    url: httpx.URL, headers: Mapping[str, str], cookies: httpx.Cookies | None
) -> httpx.Request:
    request = httpx.Request("GET", url, headers=headers)
    if cookies:
        request.headers.encoding = "utf-8"  # a site's cookie need not be ASCII
        cookies.set_cookie_header(request)
    if url.userinfo:
        login = base64.b64encode(f"{url.username}:{url.password}".encode())
        request.headers["Authorization"] = f"Basic {login.decode()}"
    return request


async def _send(transport: httpx.AsyncHTTPTransport, request: httpx.Request) -> httpx.Response:
    # A server may close a kept connection just as we reuse it. Browsers try once more, too.
    with contextlib.suppress(httpx.RemoteProtocolError, httpx.ReadError):
        return await transport.handle_async_request(request)
    return await transport.handle_async_request(request)


def _explained(error: Exception, where: str) -> WebError:
    if isinstance(error, httpx.LocalProtocolError):  # its text quotes our headers
        return WebError(f"The request to {where} could not be written as valid HTTP.")
    detail = str(error)[:200].rstrip(".") or "the connection was reset"
    if "WRONG_VERSION_NUMBER" in detail or "RECORD_LAYER_FAILURE" in detail:  # OpenSSL's names
        detail = "it does not speak https there. Try http:// in its place"
    if isinstance(error, httpx.ConnectError | httpx.ProxyError | SOCKSError):
        return Unreachable(f"Could not connect to {where}: {detail}.")
    return WebError(f"The reply from {where} was cut short or is not valid HTTP: {detail}.")
