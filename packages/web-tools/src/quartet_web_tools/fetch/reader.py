"""Answers one web_fetch: loads the page, from the site or from a recent copy, and cuts the reply.

A plain call always asks the site. A call that continues or searches reuses the copy, so that
offsets stay true. `find` also searches what the main content leaves out. Making that text would
double the work of every fetch, so the copy keeps its download, and it is made at the first `find`.
"""

import asyncio
import sys
import time
from dataclasses import dataclass
from typing import NamedTuple

import httpx
from msgspec.structs import replace

from quartet_web_tools.arguments import Fetch, View
from quartet_web_tools.convert.documents import Document, Download, Media
from quartet_web_tools.convert.pool import Converters
from quartet_web_tools.errors import WebError
from quartet_web_tools.fetch import replies
from quartet_web_tools.fetch.cache import Cache
from quartet_web_tools.fetch.fetcher import Fetcher
from quartet_web_tools.fetch.finding import find_sections
from quartet_web_tools.net.urls import fragment_of, parse_url, shown
from quartet_web_tools.results import Fetched

CACHED_PAGES = 64
CACHED_BYTES = 64_000_000
CONTINUE_SECONDS = 3600
FIND_SECONDS = 300
_BYTES_PER_LANDMARK = 200


class _Key(NamedTuple):
    url: str
    view: View
    caller: str  # people who share a server must not see, or replace, each other's pages


@dataclass
class _Copy:
    key: _Key
    page: Document
    download: Download | None = None
    """Kept until `whole` has been made from it."""
    whole: Document | None = None


class Reader:
    def __init__(self, fetcher: Fetcher, converters: Converters, timeout: float) -> None:
        self._fetcher = fetcher
        self._converters = converters
        self._timeout = timeout
        self._copies: Cache[_Copy] = Cache(CACHED_PAGES, CACHED_BYTES)
        # Copies are kept under their final URL, because a model may continue with either.
        self._final_keys: Cache[_Key] = Cache(4 * CACHED_PAGES, CACHED_BYTES)

    async def read(self, fetch: Fetch, caller: str) -> Fetched:
        url = parse_url(fetch.url)
        fetch = replace(fetch, find=fetch.find and fetch.find.strip())
        try:
            async with asyncio.timeout(self._timeout):
                return await self._read(url, _Key(str(url), fetch.view, caller), fetch)
        except TimeoutError:
            raise WebError(
                f"Fetching {shown(url)} timed out after {self._timeout:g} seconds. "
                "The site is too slow or the page too heavy."
            ) from None

    async def _read(self, url: httpx.URL, key: _Key, fetch: Fetch) -> Fetched:
        copy, is_new = await self._load(url, key, fetch)
        if isinstance(copy, Media):
            return replies.media(copy)
        offsets_may_differ = is_new and fetch.start_index
        notes = ["fetched anew, so earlier offsets may have moved"] if offsets_may_differ else []
        if not fetch.find:
            return replies.part(copy.page, fetch, notes)
        try:
            await self._make_whole(copy, key)
        except WebError as error:
            notes.append(f"only the main content was searched. {error}")
        summary, excerpts = await asyncio.to_thread(
            find_sections, copy.page, fetch.find, fetch.start_index, fetch.max_length, copy.whole
        )
        return replies.found(copy.page, summary, excerpts, notes)

    async def _load(self, url: httpx.URL, key: _Key, fetch: Fetch) -> tuple[_Copy | Media, bool]:
        """The page, and whether it was just fetched."""
        if not fetch.start_index and not fetch.find:
            return await self._fetch(url, key, fragment_of(fetch.url)), True
        max_age = CONTINUE_SECONDS if fetch.start_index else FIND_SECONDS
        async with self._copies.lock(key):
            final_key = self._final_keys.get(key, max_age) or key
            if copy := self._copies.get(final_key, max_age):
                return copy, False
            return await self._fetch(url, key, fragment=""), True

    async def _fetch(self, url: httpx.URL, key: _Key, fragment: str) -> _Copy | Media:
        deadline = time.time() + self._timeout
        page, download = await self._fetcher.fetch(url, key.view, fragment, deadline)
        if isinstance(page, Media):
            return page
        # What a password opened stays under the URL that holds the password.
        final_key = key if url.userinfo else key._replace(url=page.url)
        copy = _Copy(final_key, page)
        if download and download.whole_may_add_text:
            copy.download = download
        self._keep(copy, key)
        return copy

    async def _make_whole(self, copy: _Copy, asked_key: _Key) -> None:
        if not copy.download:
            return
        view = replace(copy.key.view, whole=True)
        whole = await self._converters.convert(replace(copy.download, view=view, fragment=""))
        if isinstance(whole, Document):
            whole.next_page = copy.page.next_page
            copy.whole, copy.download = whole, None
            # `find` gives offsets in this text, so a call with `whole` must get the same one.
            self._keep(_Copy(copy.key._replace(view=view), whole), asked_key._replace(view=view))

    def _keep(self, copy: _Copy, asked_key: _Key) -> None:
        page = copy.page
        landmarks = len(page.headings) + len(page.code_blocks)
        size = sys.getsizeof(page.text) + len(page.title) + landmarks * _BYTES_PER_LANDMARK
        if copy.download:
            size += len(copy.download.body)
        self._copies.put(copy.key, copy, size)
        self._final_keys.put(asked_key, copy.key, len(page.url))
