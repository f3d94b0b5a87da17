"""Read the JSON-LD in which a page describes itself with the terms of schema.org."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from selectolax.lexbor import LexborHTMLParser

Thing = dict[str, Any]
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")


def things_of(page: LexborHTMLParser) -> list[Thing]:
    """What the page is about. Reviews, comments and teasers lie deeper, and are not listed."""
    things = []
    for document in _documents(page):
        for root in objects(document):
            for thing in (root, *objects(root.get("@graph"))):
                things.append(thing)
                if isinstance(thing.get("mainEntity"), dict):
                    things.append(thing["mainEntity"])
    return things


def _documents(page: LexborHTMLParser) -> Iterator[Any]:
    for script in page.tags("script"):
        if "ld+json" in (script.attrs.get("type") or ""):
            try:
                yield json.loads(script.text(), strict=False)
            except (ValueError, RecursionError):
                continue


def of_type(things: list[Thing], types: re.Pattern[str]) -> list[Thing]:
    return [
        thing
        for thing in things
        if any(types.search(text_of(name)) for name in values(thing.get("@type")))
    ]


def values(value: Any) -> list[Any]:
    """Any property may have one value or a list of them."""
    return value if isinstance(value, list) else [value]


def objects(value: Any) -> list[Thing]:
    return [item for item in values(value) if isinstance(item, dict)]


def text_of(value: Any) -> str:
    """One line of plain text, from a string, a number or an object with a name."""
    if isinstance(value, dict):
        value = value.get("name")
    if not isinstance(value, str | int | float):
        return ""
    text = _TAG.sub(" ", html.unescape(str(value)))
    # JSON can spell a NUL or half of a surrogate pair, which HTML text cannot hold.
    return " ".join(text.replace("\0", "").encode(errors="replace").decode().split())
