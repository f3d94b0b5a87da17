"""The one object that `server.py` calls. All heavy imports lie behind this file."""

import httpx

from quartet_web_tools.arguments import Fetch, Search
from quartet_web_tools.convert.pool import Converters
from quartet_web_tools.errors import WebError
from quartet_web_tools.fetch.fetcher import Fetcher
from quartet_web_tools.fetch.reader import Reader
from quartet_web_tools.fetch.robots import Robots
from quartet_web_tools.net.guard import Guard
from quartet_web_tools.net.network import Network
from quartet_web_tools.net.proxies import Proxies
from quartet_web_tools.net.urls import parse_url
from quartet_web_tools.results import Fetched, SearchResults
from quartet_web_tools.search.brave.provider import Brave
from quartet_web_tools.search.searcher import Provider, Searcher
from quartet_web_tools.search.searxng import SearXNG
from quartet_web_tools.settings import Settings


class WebTools:
    def __init__(self, settings: Settings) -> None:
        proxies = Proxies(settings.proxy_url)

        # The user chose the search endpoint, so it may be private. It has a network of its own,
        # so that allowing it opens nothing to web_fetch.
        endpoint = _search_endpoint(settings)
        only_endpoint = Guard([endpoint.netloc.decode()])
        self._search_network = Network(only_endpoint, proxies, settings.user_agent)
        provider = _provider(settings, self._search_network, endpoint)
        self._searcher = Searcher(provider, settings.timeout)

        self._network = Network(Guard(settings.allow_host), proxies, settings.user_agent)
        self._converters = Converters(settings.timeout)
        robots = None if settings.ignore_robots_txt else Robots(self._network, settings.user_agent)
        fetcher = Fetcher(self._network, robots, self._converters)
        self._reader = Reader(fetcher, self._converters, settings.timeout)

    async def search(self, search: Search) -> SearchResults:
        return await self._searcher.search(search)

    async def fetch(self, fetch: Fetch, caller: str) -> Fetched:
        return await self._reader.read(fetch, caller)

    async def close(self) -> None:
        await self._converters.close()
        await self._network.close()
        await self._search_network.close()


def _search_endpoint(settings: Settings) -> httpx.URL:
    try:
        return parse_url(settings.searxng_url or settings.brave_url)
    except WebError as error:
        flag = "--searxng-url" if settings.searxng_url else "--brave-url"
        raise WebError(f"This server's {flag} cannot be used. {error}") from None


def _provider(settings: Settings, network: Network, endpoint: httpx.URL) -> Provider:
    if settings.searxng_url:
        return SearXNG(network, endpoint)
    return Brave(network, endpoint, settings.brave_api_key)
