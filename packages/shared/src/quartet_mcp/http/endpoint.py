"""Sending HTTP requests to one server's URL, with the user's headers."""

import contextlib
import re
from collections.abc import AsyncIterator, Mapping

import httpx

from quartet_mcp import __version__
from quartet_mcp.kit.outbound import Outbound, Unreachable

_OWN_HEADERS = {
    "accept": "application/json, text/event-stream",
    "accept-encoding": "identity",
    "content-type": "application/json",
}
_HEADER_VALUE = re.compile(r"[\t -~]*")
_REDIRECTS_THAT_KEEP_THE_BODY = (307, 308)
_MAX_REDIRECTS = 3
# Only connecting has a limit. The client times each request, and a stream may be silent for hours.
_TIME_LIMITS = {"timeout": httpx.Timeout(None, connect=10).as_dict()}


class Endpoint:
    def __init__(self, url: str, headers: Mapping[str, str]) -> None:
        if not all(map(_HEADER_VALUE.fullmatch, [*headers, *headers.values()])):
            raise ConnectionError("A configured header holds a character not allowed")
        try:
            self._url = httpx.URL(url)
        except httpx.InvalidURL as error:
            raise ConnectionError(f"The server's URL is not valid: {error}") from None
        self._headers = httpx.Headers({"user-agent": f"quartet/{__version__}"})
        self._headers.update(headers)
        self._headers.update(_OWN_HEADERS)
        self._cookies = httpx.Cookies()  # a load balancer may tie a session to one
        self._outbound = Outbound()

    @contextlib.asynccontextmanager
    async def request(
        self, verb: str, extra_headers: Mapping[str, str], body: bytes | None = None
    ) -> AsyncIterator[httpx.Response]:
        """The response with its body unread. Leaving the block early hangs up."""
        try:
            for _ in range(_MAX_REDIRECTS + 1):
                async with self._outbound.stream(
                    self._build(verb, extra_headers, body)
                ) as response:
                    self._cookies.extract_cookies(response)
                    if not response.has_redirect_location:
                        yield response
                        return
                    self._follow(response)
        except Unreachable as error:
            # The text of a failure to connect names the cause, and quotes no header.
            is_safe_to_quote = isinstance(error.__context__, httpx.ConnectError)
            cause = f"{error} {error.__context__}" if is_safe_to_quote else str(error)
            raise ConnectionError(f"Cannot reach the server: {cause}") from None
        raise ConnectionError("The server redirects in a circle")

    async def close(self) -> None:
        await self._outbound.close()

    def _build(self, verb: str, extra: Mapping[str, str], body: bytes | None) -> httpx.Request:
        headers = self._headers.copy()
        headers.update(extra)
        return httpx.Request(
            verb,
            self._url,
            headers=headers,
            cookies=self._cookies,
            content=body,
            extensions=_TIME_LIMITS,
        )

    def _follow(self, redirect: httpx.Response) -> None:
        """Only within the origin, because our headers hold keys that are for no other."""
        target = self._url.join(redirect.headers["location"])
        is_same_origin = (target.scheme, target.netloc) == (self._url.scheme, self._url.netloc)
        if not is_same_origin or redirect.status_code not in _REDIRECTS_THAT_KEEP_THE_BODY:
            raise ConnectionError(f"The server has moved to {redirect.headers['location']}")
        self._url = self._url.copy_with(raw_path=target.raw_path)
