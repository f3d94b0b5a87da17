"""One Brave search: build the request, wait for a turn, send it, and retry if it came too soon."""

import re
from datetime import date

import httpx

from quartet_mcp.kit import bodies
from quartet_web_tools.arguments import Search, SearchKind
from quartet_web_tools.errors import WebError
from quartet_web_tools.net.network import Network
from quartet_web_tools.results import SearchResults
from quartet_web_tools.search import options
from quartet_web_tools.search.brave import pacing, replies
from quartet_web_tools.search.searcher import MAX_REPLY_BYTES

ATTEMPTS = 4
MAX_RETRY_SECONDS = 10
NO_KEY = (
    f"web_search needs a Brave Search API key. The user can get one at {replies.KEYS_PAGE} and "
    "set it as BRAVE_API_KEY in this server's environment, or start this server with "
    "--searxng-url to use their own SearXNG. web_fetch works without either."
)


class Brave:
    why_slow = "Brave is slow, or more searches are waiting than the key's rate limit lets through."

    def __init__(self, network: Network, url: httpx.URL, key: str | None) -> None:
        self._network = network
        self._web_url = url
        self._key = (key or "").strip()
        self._pacer = pacing.Pacer()

    async def search(self, search: Search) -> SearchResults:
        if not self._key:
            raise WebError(NO_KEY)
        if not re.fullmatch(r"[!-~]+", self._key):  # it could not even be sent as a header
            raise WebError("BRAVE_API_KEY holds a space or another character that no key has.")
        url = self._endpoint(search.kind).copy_merge_params(_parameters(search))
        return replies.parse_results(await self._request(url), search)

    def _endpoint(self, kind: SearchKind) -> httpx.URL:
        """News lies beside the web endpoint, so that a user's own address serves both."""
        if kind == "web":
            return self._web_url
        path = self._web_url.path.rstrip("/")
        if not path.endswith("/web/search"):
            raise WebError("kind=news needs a --brave-url that ends in /web/search.")
        return self._web_url.copy_with(path=path.removesuffix("/web/search") + "/news/search")

    async def _request(self, url: httpx.URL) -> bytes:
        # Redirects are not followed: they would carry the key to another host.
        headers = {"Accept": "application/json", "X-Subscription-Token": self._key}
        for _ in range(ATTEMPTS):
            async with self._pacer.turn(), self._network.get(url, headers) as response:
                body = await bodies.read(response, MAX_REPLY_BYTES)
                self._pacer.learn(response.headers, response.is_success)
            if response.status_code == 200:
                return body
            problem = replies.parse_problem(body)
            if response.status_code != 429 or problem.code == "QUOTA_LIMITED":
                raise WebError(replies.explain(response.status_code, problem, self._key))
            if pacing.month_is_spent(response.headers):
                raise WebError(replies.QUOTA_SPENT)
            delay = pacing.retry_delay(response.headers)
            if delay > MAX_RETRY_SECONDS:
                break
            self._pacer.pause(max(delay, pacing.WINDOW_SECONDS))
        raise WebError(f"Brave's rate limit was reached. Try again in {max(delay, 1):.0f} s.")


def _parameters(search: Search) -> dict[str, str | int]:
    parameters: dict[str, str | int | None] = {
        "q": search.query,
        "count": search.count,
        "offset": search.page - 1,  # Brave counts pages here, not results
        "freshness": search.freshness and options.freshness(search.freshness, date.today()),
        "country": search.country and options.country(search.country),
        "search_lang": search.language and options.language(search.language),
    }
    if search.kind == "web":
        parameters |= {"result_filter": "web,query", "text_decorations": "false"}
    return {name: value for name, value in parameters.items() if value}
