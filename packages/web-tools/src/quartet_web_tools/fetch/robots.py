"""Asks a site's robots.txt whether a URL may be fetched, by the rules of RFC 9309."""

import asyncio
import re

import httpx
from protego import Protego

from quartet_mcp.kit import bodies
from quartet_web_tools.errors import Unreachable, WebError
from quartet_web_tools.fetch.cache import Cache
from quartet_web_tools.net.network import MAX_BODY_BYTES, Network
from quartet_web_tools.net.urls import follow, shown

MAX_BYTES = 512_000
MAX_REDIRECTS = 5
MAX_AGE_SECONDS = 3600
_OVERRIDE = "The user can override this by starting this server with --ignore-robots-txt."
_AGENT_LINE = re.compile(r"\s*user[-\s]*agent[\s:]*([\w-]+|\*|)", re.IGNORECASE)


class Robots:
    def __init__(self, network: Network, user_agent: str) -> None:
        self._network = network
        # The first word and each product: "Mozilla/5.0 (compatible; Foo/1)" is mozilla and foo.
        self._names = set(re.findall(r"^[\w-]+|[\w-]+(?=/\d)", user_agent.lower()))
        self._cache: Cache[Protego] = Cache(max_entries=256, max_bytes=4 * MAX_BYTES)

    async def check(self, url: httpx.URL) -> None:
        if url.raw_path == b"/robots.txt":
            return
        site = f"{url.scheme}://{url.netloc.decode()}"
        async with self._cache.lock(site):
            rules = self._cache.get(site, MAX_AGE_SECONDS)
            if rules is None:
                body = await self._rules_of(site)
                rules = await asyncio.to_thread(self._parse, body)
                self._cache.put(site, rules, len(body))
        if not rules.can_fetch(shown(url), "us"):
            raise WebError(f"{site}/robots.txt forbids fetching {shown(url)}. {_OVERRIDE}")

    async def _rules_of(self, site: str) -> bytes:
        """A site that has no rules allows everything; a failing site allows nothing."""
        try:
            return await self._download(httpx.URL(f"{site}/robots.txt"))
        except Unreachable:
            raise
        except WebError as error:
            raise WebError(
                f"The page was not fetched, because the site's robots.txt rules are unknown. "
                f"{error} {_OVERRIDE}"
            ) from None

    async def _download(self, url: httpx.URL) -> bytes:
        for _ in range(MAX_REDIRECTS + 1):
            async with self._network.get(url, {"Accept": "text/plain, */*"}) as response:
                if response.is_server_error or response.status_code == 429:
                    status = response.status_code
                    raise WebError(f"{shown(url)} answered HTTP {status}. Try again later.")
                # Read even a 404, so that its connection can be used for the page.
                body = await bodies.read_start(response, MAX_BYTES, MAX_BODY_BYTES)
            if not response.has_redirect_location:
                return body if response.is_success else b""
            url = follow(url, response.headers["location"])
        return b""

    def _parse(self, body: bytes) -> Protego:
        # Protego copies each rule for each robot of its group, which a large file could turn into
        # gigabytes. So every robot is first renamed to one of three: us, them or *.
        lines = body.decode("utf-8-sig", "replace").splitlines()
        for index, line in enumerate(lines):
            if agent := _AGENT_LINE.match(line):
                name = agent[1].lower()
                group = "*" if name == "*" else "us" if name in self._names else "them"
                lines[index] = f"User-agent: {group}"
        return Protego.parse("\n".join(lines))
