"""One whole fetch: ask robots.txt, download, convert, and start again at each redirect."""

import asyncio
from contextlib import AsyncExitStack, aclosing, suppress

import httpx

from quartet_mcp.kit import bodies
from quartet_web_tools.arguments import View
from quartet_web_tools.convert import kinds
from quartet_web_tools.convert.documents import (
    MAX_MEDIA_BYTES,
    Converted,
    Document,
    Download,
    Kind,
    Media,
    Redirect,
)
from quartet_web_tools.convert.pool import LARGE_BYTES, Converters
from quartet_web_tools.errors import WebError
from quartet_web_tools.fetch.robots import Robots
from quartet_web_tools.net.network import MAX_BODY_BYTES, Network
from quartet_web_tools.net.urls import follow, fragment_of, shown

MAX_REDIRECTS = 20
MAX_LARGE_DOWNLOADS = 3
MAX_QUOTED_BYTES = 500
HEADERS = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}
_ADVICE = {
    401: "The page needs a login.",
    403: "The site refuses this reader, or the page needs a login.",
    429: "The site asks for fewer requests; try again later.",
}


class Fetcher:
    def __init__(self, network: Network, robots: Robots | None, converters: Converters) -> None:
        self._network = network
        self._robots = robots
        self._converters = converters
        self._large_downloads = asyncio.Semaphore(MAX_LARGE_DOWNLOADS)

    async def fetch(
        self, first_url: httpx.URL, view: View, fragment: str, deadline: float
    ) -> tuple[Document | Media, Download | None]:
        """What the URL holds, and the download that it was converted from."""
        await self._converters.warm_up()
        url = first_url
        cookies = httpx.Cookies()  # some sites set one and redirect to see whether it comes back
        for _ in range(MAX_REDIRECTS + 1):
            if self._robots:
                await self._robots.check(url)
            outcome, download = await self._visit(url, view, fragment, deadline, cookies)
            if not isinstance(outcome, Redirect):
                return outcome, download
            url = follow(url, outcome.location)
            fragment = fragment_of(outcome.location) or fragment  # as in a browser
        raise WebError(f"{shown(first_url)} redirects more than {MAX_REDIRECTS} times.")

    async def _visit(
        self, url: httpx.URL, view: View, fragment: str, deadline: float, cookies: httpx.Cookies
    ) -> tuple[Converted, Download | None]:
        async with AsyncExitStack() as until_converted:
            async with self._network.get(url, HEADERS, cookies) as response:
                if "set-cookie" in response.headers:
                    cookies.extract_cookies(response)
                if response.has_redirect_location:
                    return Redirect(response.headers["location"]), None
                if not response.is_success:
                    raise await _status_error(url, response)
                content_type = response.headers.get("content-type", "")
                kind, content = await self._download(response, content_type, until_converted)
            refresh = response.headers.get("refresh", "")
            if not content and not refresh:
                raise WebError(f"The site answered HTTP {response.status_code} with no content.")
            if kind == "audio":
                mime_type = kinds.audio_type(content_type, content) or ""
                return Media(shown(url), mime_type, content), None
            download = Download(
                shown(url), kind, content_type, content, view, fragment, refresh, deadline
            )
            converted = await self._converters.convert(download)
            if isinstance(converted, Document) and not converted.next_page:
                converted.next_page = _next_page_in_header(url, response)
            return converted, download

    async def _download(
        self, response: httpx.Response, content_type: str, until_converted: AsyncExitStack
    ) -> tuple[Kind, bytes]:
        """The body and its kind. One that we could not use is dropped as soon as that shows."""
        length = response.headers.get("content-length", "")
        if length.isdecimal() and int(length) > MAX_BODY_BYTES:
            raise bodies.TooLarge(MAX_BODY_BYTES)
        content = bytearray()
        kind = None
        async with aclosing(bodies.pieces(response, MAX_BODY_BYTES)) as pieces:
            async for piece in pieces:
                # Large bodies take turns, which bounds memory and leaves usual pages unhindered.
                if len(content) <= LARGE_BYTES < len(content) + len(piece):
                    await until_converted.enter_async_context(self._large_downloads)
                content += piece
                if kind is None and len(content) >= kinds.SNIFF_BYTES:
                    kind = kinds.kind_of(content_type, bytes(content[: kinds.SNIFF_BYTES]))
                if kind == "audio" and len(content) > MAX_MEDIA_BYTES:
                    raise WebError(
                        f"The audio is larger than {MAX_MEDIA_BYTES // 1000} kB, "
                        "the most that fits in a result."
                    )
        return kind or kinds.kind_of(content_type, bytes(content)), bytes(content)


def _next_page_in_header(url: httpx.URL, response: httpx.Response) -> str:
    """Many APIs give a list in parts, and name the next one only in their Link header."""
    if link := response.links.get("next"):
        with suppress(WebError):  # not a URL that could be fetched
            return shown(follow(url, link["url"]))
    return ""


async def _status_error(url: httpx.URL, response: httpx.Response) -> WebError:
    status = response.status_code
    name = f"HTTP {status} {httpx.codes.get_reason_phrase(status)}".strip()
    cause = _ADVICE.get(status, "")
    # An API names the cause in its reply, whereas an error page is mostly markup.
    if kinds.mime_type(response.headers.get("content-type", "")).endswith("json"):
        with suppress(bodies.BadBody, httpx.TransportError):
            start = await bodies.read_start(response, MAX_QUOTED_BYTES, MAX_BODY_BYTES)
            if words := start.decode("utf-8", "replace").split():
                cause = f"It said: {' '.join(words)}"
    return WebError(f"{shown(url)} answered {name}. {cause}".strip())
