"""Which proxy, if any, a request goes through."""

import contextlib
import urllib.request

import httpx

from quartet_web_tools.errors import Unreachable
from quartet_web_tools.net.guard import literal_address


class Proxies:
    """`--proxy-url` carries everything. Without it, the system's settings apply."""

    def __init__(self, proxy_url: str | None) -> None:
        self._chosen = proxy_url
        self._system = urllib.request.getproxies()

    def for_url(self, url: httpx.URL) -> str | None:
        if self._chosen:
            return self._chosen
        proxy = self._system.get(url.scheme) or self._system.get("all")
        if not proxy or _is_loopback(url.raw_host.decode()):  # a proxy's loopback is not ours
            return None
        return None if urllib.request.proxy_bypass(url.netloc.decode()) else proxy


def parse_proxy(text: str) -> httpx.Proxy:
    scheme, _, address = text.strip().rpartition("://")
    scheme = {"": "http", "socks": "socks5"}.get(scheme.lower(), scheme)  # as desktops write them
    with contextlib.suppress(httpx.InvalidURL, ValueError):
        proxy = httpx.Proxy(f"{scheme}://{address}")
        if proxy.url.host:
            return proxy
    # The text is left out of the message because it may hold a password.
    raise Unreachable(
        "The proxy setting is not an http://, https:// or socks5:// URL. "
        "Check --proxy-url, HTTPS_PROXY, HTTP_PROXY and ALL_PROXY."
    )


def _is_loopback(host: str) -> bool:
    address = literal_address(host)
    return address.is_loopback if address else host == "localhost"
