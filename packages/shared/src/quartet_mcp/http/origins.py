"""Keeping web pages out: checks on `Host` and `Origin`, and CORS for the origins let in.

Any page that the user visits can send requests to localhost, or point its own domain name
there (DNS rebinding). The first shows in `Origin`, and the second in `Host`.
"""

import functools
import ipaddress
from urllib.parse import urlsplit

from quartet_mcp.http.exchange import Exchange, Refusal
from quartet_mcp.settings import BadSetting, Serving

Origin = tuple[str, str, int]
_DEFAULT_PORTS = {"http": 80, "https": 443}


@functools.lru_cache(maxsize=64)
def parse_origin(url: str) -> Origin | None:
    try:
        parts = urlsplit(url)
        if parts.hostname and parts.scheme in _DEFAULT_PORTS and "@" not in parts.netloc:
            return parts.scheme, parts.hostname, parts.port or _DEFAULT_PORTS[parts.scheme]
    except ValueError:
        pass
    return None


def require_origin(url: str, flag: str) -> Origin:
    if origin := parse_origin(url):
        return origin
    raise BadSetting(f"{flag} takes a URL such as https://example.com, not {url!r}")


@functools.lru_cache(maxsize=64)
def is_loopback(host: str) -> bool:
    address = _as_address(host)
    return address.is_loopback if address else host == "localhost"


class OriginGuard:
    def __init__(self, serving: Serving) -> None:
        self._allowed = {require_origin(url, "--allow-origin") for url in serving.allow_origin}
        self._public_host = None
        if serving.public_url:
            self._public_host = require_origin(serving.public_url, "--public-url")[1]

    def check(self, exchange: Exchange) -> None:
        own = parse_origin("http://" + exchange.headers.get("host", ""))
        # A bare address cannot be rebound, so only names need to be known.
        if not own or not (own[1] in ("localhost", self._public_host) or _as_address(own[1])):
            raise Refusal(403, "This Host is not allowed. The server's --public-url can name it.")
        origin = exchange.headers.get("origin")
        if origin is None or parse_origin(origin) == own:
            return
        if parse_origin(origin) not in self._allowed:
            raise Refusal(403, "This Origin is not allowed. See the server's --allow-origin.")
        exchange.response_headers |= {
            "access-control-allow-origin": origin,
            "access-control-allow-methods": "GET, POST, DELETE",
            "access-control-allow-headers": exchange.headers.get(
                "access-control-request-headers", ""
            ),
            "access-control-expose-headers": "Mcp-Session-Id, WWW-Authenticate",
            "vary": "Origin",
        }


@functools.lru_cache(maxsize=64)
def _as_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
