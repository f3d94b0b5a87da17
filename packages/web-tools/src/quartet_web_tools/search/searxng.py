"""Searches through the user's own SearXNG, which asks other search engines and merges the answers.

Three things differ from an ordinary API:

- Its pages have no fixed size, so we read them in order until the wanted results have come.
- Engines that fail still give HTTP 200. Only a list in the reply names them.
- A query can hold commands. `!!w tides` answers with a redirect to another site.
"""

import re
from datetime import date

import httpx
import msgspec

from quartet_mcp.kit import bodies
from quartet_web_tools.arguments import Search
from quartet_web_tools.errors import WebError
from quartet_web_tools.net.network import Network
from quartet_web_tools.results import Hit, SearchResults
from quartet_web_tools.search import hits, options
from quartet_web_tools.search.searcher import MAX_REPLY_BYTES

MAX_REQUESTS = 25
_CATEGORIES = {"web": "general", "news": "news"}
_TIME_RANGES = {"pd": "day", "pw": "week", "pm": "month", "py": "year"}
_LANGUAGE_TAGS = {"jp": "ja", "zh-hans": "zh-CN", "zh-hant": "zh-TW"}
# A word that starts with one of these signs picks an engine, a language or a time limit.
_COMMAND = re.compile(r"(?<!\S)[!:<]\S*")
_ADVICE = {
    403: "Its JSON format is probably off: add json to search.formats in its settings.yml.",
    404: "Check --searxng-url.",
    429: "Its limiter refuses programs: set server.limiter to false in its settings.yml.",
}


class _Result(msgspec.Struct, rename={"published": "publishedDate"}):
    url: str | None = None
    title: str | None = None
    content: str | None = None
    published: str | None = None


class _Reply(msgspec.Struct):
    results: list[_Result]
    unresponsive_engines: list[tuple[str, str]] = []


class SearXNG:
    why_slow = "SearXNG, or one of its engines, is slow."

    def __init__(self, network: Network, url: httpx.URL) -> None:
        self._network = network
        base = url.path.rstrip("/").removesuffix("/search")
        self._url = url.copy_with(path=f"{base}/search")

    async def search(self, search: Search) -> SearchResults:
        parameters = _parameters(search)
        first = hits.skipped(search)
        end = first + search.count
        results, failures = await self._collect(parameters, end)
        ranked = enumerate(results[first:end], start=first + 1)
        found = [_hit(rank, result) for rank, result in ranked]
        if failures and not found:
            raise WebError(f"The search failed, because SearXNG's engines did: {failures}.")
        next_page = hits.next_page(search) if len(results) >= end else None
        note = " ".join(_caveats(search, parameters, failures, found))
        return SearchResults(search.query, found, search.page, next_page, note=note or None)

    async def _collect(self, parameters: dict[str, str], wanted: int) -> tuple[list[_Result], str]:
        """The first results, each URL once, and a list in words of the engines that failed."""
        by_url: dict[str, _Result] = {}
        failures: dict[str, str] = {}
        for number in range(1, MAX_REQUESTS + 1):
            reply = await self._request({**parameters, "pageno": str(number)})
            failures.update(reply.unresponsive_engines)
            known = len(by_url)
            for result in reply.results:
                if result.url:
                    by_url.setdefault(result.url, result)
            if len(by_url) == known or len(by_url) >= wanted:
                break
        listed = ", ".join(f"{engine} ({reason})" for engine, reason in failures.items())
        return list(by_url.values()), hits.one_line(listed)[:1000]

    async def _request(self, parameters: dict[str, str]) -> _Reply:
        url = self._url.copy_merge_params(parameters)
        async with self._network.get(url, {"Accept": "application/json"}) as response:
            body = await bodies.read(response, MAX_REPLY_BYTES)
        if response.status_code != 200:
            cause = _cause(response, body)
            raise WebError(f"SearXNG answered HTTP {response.status_code}. {cause}".strip())
        try:
            return msgspec.json.decode(body, type=_Reply)
        except (msgspec.MsgspecError, ValueError, RecursionError):
            raise WebError("The reply is not a SearXNG result. Check --searxng-url.") from None


def _parameters(search: Search) -> dict[str, str]:
    parameters = {
        "q": _COMMAND.sub(r'"\g<0>"', search.query),  # in quotes it is only a word
        "format": "json",
        "categories": _CATEGORIES[search.kind],
        "time_range": search.freshness and _time_range(search.freshness),
        "language": search.language and _locale(search.language, search.country),
    }
    return {name: value for name, value in parameters.items() if value}


def _time_range(freshness: str) -> str | None:
    period = options.freshness(freshness, date.today())
    if period is None:
        return None
    if period not in _TIME_RANGES:
        raise WebError("With SearXNG, freshness can only be day, week, month or year.")
    return _TIME_RANGES[period]


def _locale(language: str, country: str | None) -> str:
    """A tag such as de or de-AT. SearXNG knows a country only as part of one."""
    code = options.language(language)
    language_code, _, region = _LANGUAGE_TAGS.get(code, code).partition("-")
    if country and (country_code := options.country(country)) != "ALL":
        region = country_code
    return f"{language_code}-{region.upper()}" if region else language_code


def _hit(rank: int, result: _Result) -> Hit:
    hit = hits.clean_hit(rank, result.url or "", result.title, result.content)
    hit.published = hits.iso_day(result.published)
    return hit


def _caveats(
    search: Search, parameters: dict[str, str], failures: str, found: list[Hit]
) -> list[str]:
    caveats = []
    if failures:
        caveats.append(f"Results may be missing, because these engines failed: {failures}.")
    if search.country and not search.language:
        caveats.append("country was not used: SearXNG needs language with it.")
    if "time_range" in parameters and not found:
        caveats.append("SearXNG skips engines that cannot filter by date; try without freshness.")
    return caveats


def _cause(response: httpx.Response, body: bytes) -> str:
    if response.has_redirect_location:
        return "Redirects are not followed. Give its final address as --searxng-url."
    if response.status_code == 400:  # the body is a short JSON message
        return f"It said: {hits.one_line(body[:300].decode('utf-8', 'replace'))}"
    return _ADVICE.get(response.status_code, "")
