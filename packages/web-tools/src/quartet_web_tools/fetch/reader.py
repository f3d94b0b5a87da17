"""Answers `web_fetch`: gets the document, from the cache when continuing, and lays out a part."""

import asyncio
import sys
from typing import NamedTuple

import httpx

from quartet_web_tools.convert.documents import Document, Media
from quartet_web_tools.errors import WebError
from quartet_web_tools.fetch.cache import Cache
from quartet_web_tools.fetch.fetcher import Fetcher
from quartet_web_tools.fetch.finding import find_sections
from quartet_web_tools.fetch.parts import part_end, truncation_notice
from quartet_web_tools.net.urls import parse_url, shown
from quartet_web_tools.results import Fetched

CACHED_PAGES = 64
CACHED_BYTES = 64_000_000
CONTINUE_SECONDS = 3600
FIND_SECONDS = 300
MAX_TITLE_LENGTH = 300
_BYTES_PER_LANDMARK = 200


class _Key(NamedTuple):
    url: str
    raw: bool
    caller: str  # people who share a server must not see, or replace, each other's pages


class Reader:
    def __init__(self, fetcher: Fetcher, timeout: float) -> None:
        self._fetcher = fetcher
        self._timeout = timeout
        self._pages: Cache[Document] = Cache(CACHED_PAGES, CACHED_BYTES)
        # Pages are kept under their final URL, because a model may continue with either.
        self._final_keys: Cache[_Key] = Cache(4 * CACHED_PAGES, CACHED_BYTES)

    async def read(
        self, address: str, max_length: int, start: int, raw: bool, find: str | None, caller: str
    ) -> Fetched:
        url = parse_url(address)
        key = _Key(str(url), raw, caller)
        try:
            async with asyncio.timeout(self._timeout):
                return await self._read(url, key, max_length, start, (find or "").strip())
        except TimeoutError:
            raise WebError(
                f"Fetching {shown(url)} timed out after {self._timeout:g} seconds. "
                "The site is too slow or the page too heavy."
            ) from None

    async def _read(
        self, url: httpx.URL, key: _Key, max_length: int, start: int, find: str
    ) -> Fetched:
        page, is_new = await self._load(url, key, start, find)
        if isinstance(page, Media):
            header = _header(URL=page.url, Type=page.mime_type, Note=page.note)
            return Fetched(header, page.data, page.mime_type)

        length = len(page.text)
        if start and start >= length:
            raise WebError(
                f"start_index {start} is past the end: the page has {length} characters."
            )
        if find:
            found, text = await asyncio.to_thread(find_sections, page, find, start, max_length)
            extent = {"Found": found}
        else:
            end = part_end(page, start, max_length)
            text = page.text[start:end]
            if end < length:
                text += "\n\n" + truncation_notice(page, end)
            extent = {"Characters": f"{start}-{end} of {length}"} if end - start < length else {}
        note = "fetched anew, so earlier offsets may have moved" if start and is_new else ""
        header = _header(Title=page.title[:MAX_TITLE_LENGTH], URL=page.url, **extent, Note=note)
        return Fetched(f"{header}\n\n{text}")

    async def _load(
        self, url: httpx.URL, key: _Key, start: int, find: str
    ) -> tuple[Document | Media, bool]:
        """The page, and whether it was just fetched. A plain first read always asks the site."""
        if not start and not find:
            return await self._fetch(url, key), True
        max_age = CONTINUE_SECONDS if start else FIND_SECONDS
        async with self._pages.lock(key):
            if page := self._pages.get(self._final_keys.get(key, max_age) or key, max_age):
                return page, False
            return await self._fetch(url, key), True

    async def _fetch(self, url: httpx.URL, key: _Key) -> Document | Media:
        page = await self._fetcher.fetch(url, key.raw)
        if isinstance(page, Document):
            # What a password opened stays under the URL that holds the password.
            final_key = key if url.userinfo else key._replace(url=page.url)
            landmarks = len(page.headings) + len(page.code_blocks)
            size = sys.getsizeof(page.text) + len(page.title) + landmarks * _BYTES_PER_LANDMARK
            self._pages.put(final_key, page, size)
            self._final_keys.put(key, final_key, len(page.url))
        return page


def _header(**fields: str) -> str:
    """`Name: value` lines. Each stays one line, so that a page's title cannot forge another."""
    lines = {name: " ".join(value.split()) for name, value in fields.items()}
    return "\n".join(f"{name}: {value}" for name, value in lines.items() if value)
