"""What every search shares: a tidy query, one time limit, and a provider that does the rest."""

import asyncio
from typing import Protocol

from msgspec.structs import replace

from quartet_web_tools.arguments import Search
from quartet_web_tools.errors import WebError
from quartet_web_tools.results import SearchResults
from quartet_web_tools.search import options

MAX_REPLY_BYTES = 2_000_000


class Provider(Protocol):
    why_slow: str
    """A sentence for the message about a time-out."""

    async def search(self, search: Search) -> SearchResults:
        """Raises WebError if the search failed. A failure must never read as "no results"."""


class Searcher:
    def __init__(self, provider: Provider, timeout: float) -> None:
        self._provider = provider
        self._timeout = timeout

    async def search(self, search: Search) -> SearchResults:
        tidy = replace(
            search,
            query=options.query(search.query),
            freshness=search.freshness and search.freshness.strip(),
            country=search.country and search.country.strip(),
            language=search.language and search.language.strip(),
        )
        try:
            async with asyncio.timeout(self._timeout):
                return await self._provider.search(tidy)
        except TimeoutError:
            raise WebError(
                f"The search timed out after {self._timeout:g} seconds. {self._provider.why_slow}"
            ) from None
