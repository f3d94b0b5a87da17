"""Builds the searcher and the reader from the settings. All heavy imports lie behind this file."""

from quartet_web_tools.convert.pool import Converters
from quartet_web_tools.errors import WebError
from quartet_web_tools.fetch.fetcher import Fetcher
from quartet_web_tools.fetch.reader import Reader
from quartet_web_tools.fetch.robots import Robots
from quartet_web_tools.net.guard import Guard
from quartet_web_tools.net.network import Network
from quartet_web_tools.net.proxies import Proxies
from quartet_web_tools.net.urls import parse_url
from quartet_web_tools.search.brave import Brave
from quartet_web_tools.settings import Settings


class Web:
    def __init__(self, settings: Settings) -> None:
        proxies = Proxies(settings.proxy_url)

        # The user chose the search endpoint, so it may be private. It has a network of its own,
        # so that allowing it opens nothing to web_fetch.
        try:
            endpoint = parse_url(settings.brave_url)
        except WebError as error:
            raise WebError(f"This server's --brave-url cannot be used. {error}") from None
        only_brave = Guard([endpoint.netloc.decode()])
        self._search_network = Network(only_brave, proxies, settings.user_agent)
        self.brave = Brave(self._search_network, endpoint, settings.brave_api_key, settings.timeout)

        self._network = Network(Guard(settings.allow_host), proxies, settings.user_agent)
        self._converters = Converters(settings.timeout)
        robots = None if settings.ignore_robots_txt else Robots(self._network, settings.user_agent)
        self.reader = Reader(Fetcher(self._network, robots, self._converters), settings.timeout)

    async def aclose(self) -> None:
        await self._converters.aclose()
        await self._network.aclose()
        await self._search_network.aclose()
