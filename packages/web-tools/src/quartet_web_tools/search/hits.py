"""Makes any provider's results into plain text, and numbers their pages."""

import html
import re

from quartet_mcp.kit.text import without_controls
from quartet_web_tools.arguments import Search
from quartet_web_tools.results import Hit

LAST_PAGE = 10
MAX_SNIPPET_LENGTH = 1000  # some of SearXNG's engines send a paper's whole abstract, or more
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_HIGHLIGHT = re.compile(r"<(strong|b|em)>([^<]*)</\1>")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def clean_hit(rank: int, url: str, title: str | None, snippet: str | None) -> Hit:
    # A title is not HTML, so "Vec<T>" keeps its brackets.
    plain_title = one_line(html.unescape(_HIGHLIGHT.sub(r"\2", title or url)))
    return Hit(rank, plain_title, one_line(url), plain_snippet(snippet or ""))


def plain_snippet(snippet: str) -> str:
    """A snippet may be HTML. Tags go before entities are read, so "&lt;div&gt;" stays as text."""
    is_html = "</" in snippet  # most of SearXNG's are plain text, where "Vec<T>" holds no tag
    text = one_line(html.unescape(_TAG.sub("", snippet) if is_html else snippet))
    return text if len(text) <= MAX_SNIPPET_LENGTH else text[:MAX_SNIPPET_LENGTH] + "…"


def one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if line.isprintable() else without_controls(line)


def iso_day(timestamp: str | None) -> str | None:
    day = _ISO_DAY.match(timestamp or "")
    return day[0] if day else None


def skipped(search: Search) -> int:
    """How many results stand on the pages before the one that was asked for."""
    return (search.page - 1) * search.count


def next_page(search: Search) -> int | None:
    return search.page + 1 if search.page < LAST_PAGE else None
