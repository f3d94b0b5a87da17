"""What the tools are asked. `server.py` says what each argument means."""

from typing import Literal

import msgspec

SearchKind = Literal["web", "news"]


class Search(msgspec.Struct, frozen=True):
    query: str
    count: int = 5
    page: int = 1
    freshness: str | None = None
    country: str | None = None
    language: str | None = None
    kind: SearchKind = "web"


class View(msgspec.Struct, frozen=True):
    """Which text to make of a URL. Each view has offsets of its own."""

    raw: bool = False
    whole: bool = False
    links: bool = True


class Fetch(msgspec.Struct, frozen=True):
    url: str
    max_length: int
    start_index: int = 0
    find: str | None = None
    view: View = View()
