"""One search: build the request, wait for a turn, send it, and retry if it came too soon."""

import asyncio
import re
from datetime import date

import httpx

from quartet_web_tools.errors import WebError
from quartet_web_tools.net.body import read_start
from quartet_web_tools.net.network import Network
from quartet_web_tools.results import SearchResults
from quartet_web_tools.search import options, pacing, replies

ATTEMPTS = 4
MAX_RETRY_SECONDS = 10
MAX_REPLY_BYTES = 2_000_000
NO_KEY = (
    f"web_search needs a Brave Search API key. The user can get one at {replies.KEYS_PAGE} and "
    "set it as BRAVE_API_KEY in this server's environment. web_fetch works without one."
)


class Brave:
    def __init__(self, network: Network, url: httpx.URL, key: str | None, timeout: float) -> None:
        self._network = network
        self._url = url
        self._key = (key or "").strip()
        self._timeout = timeout
        self._pacer = pacing.Pacer()

    async def search(
        self,
        query: str,
        count: int,
        page: int,
        freshness: str | None,
        country: str | None,
        language: str | None,
    ) -> SearchResults:
        if not self._key:
            raise WebError(NO_KEY)
        if not re.fullmatch(r"[!-~]+", self._key):  # it could not even be sent as a header
            raise WebError("BRAVE_API_KEY holds a space or another character that no key has.")
        query = options.query(query)
        freshness, country, language = (
            option and option.strip() for option in (freshness, country, language)
        )
        params: dict[str, str | int | None] = {
            "q": query,
            "count": count,
            "offset": page - 1,  # Brave counts pages here, not results
            "result_filter": "web,query",
            "text_decorations": "false",
            "freshness": freshness and options.freshness(freshness, date.today()),
            "country": country and options.country(country),
            "search_lang": language and options.language(language),
        }
        url = self._url.copy_merge_params({name: value for name, value in params.items() if value})
        try:
            async with asyncio.timeout(self._timeout):
                body = await self._request(url)
        except TimeoutError:
            raise WebError(
                f"The search timed out after {self._timeout:g} seconds. Brave is slow, or more "
                "searches are waiting than the key's rate limit lets through."
            ) from None
        return replies.parse_results(body, query, count, page)

    async def _request(self, url: httpx.URL) -> bytes:
        # Redirects are not followed: they would carry the key to another host.
        headers = {"Accept": "application/json", "X-Subscription-Token": self._key}
        for _ in range(ATTEMPTS):
            async with self._pacer.turn(), self._network.get(url, headers) as response:
                body = await read_start(response, MAX_REPLY_BYTES)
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
