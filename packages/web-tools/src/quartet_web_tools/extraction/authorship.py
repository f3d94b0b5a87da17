"""Who wrote a page and when it was published, as far as the page itself declares.

A page can declare these in JSON-LD, in meta tags and in microdata. They are tried in that
order. Nothing is guessed from visible text or from the address: a wrong date is worse than none.
"""

import datetime
import email.utils
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from quartet_web_tools.extraction.json_ld import Thing, of_type, text_of, values

_AUTHOR_TAGS = (
    *("citation_author", "author", "article:author", "dc.creator", "dcterms.creator"),
    "parsely-author",
)
_DATE_TAGS = (
    *("article:published_time", "og:article:published_time", "og:published_time"),
    *("citation_publication_date", "citation_date", "dcterms.issued", "dc.date.issued"),
    *("dcterms.created", "dc.date.created", "parsely-pub-date", "pubdate", "publishdate"),
    *("publish-date", "publish_date", "publication_date", "dcterms.date", "dc.date", "date"),
)
# The schema.org types that can stand for a whole page.
_WORK_TYPES = re.compile(r"Article|Posting|Report|Recipe|HowTo|Question|Episode|Book$")
_PAGE_TYPES = re.compile(r"Page$|CreativeWork")
_YEAR_FIRST = re.compile(r"(\d{4})[-/.]?(\d\d?)[-/.]?(\d\d?)(?!\d)")
_YEAR_OR_MONTH = re.compile(r"(?:1[5-9]|20)\d\d(?:-(?:0[1-9]|1[0-2]))?")
_EMPTY_DATES = {"0001-01-01", "1970-01-01"}  # what software writes when it has no date
_LONGEST_NAME = 200
_MOST_AUTHORS = 10
_MOST_MICRODATA = 50  # elements; a page with more is a list of works


class Authorship(NamedTuple):
    author: str
    published: str  # an ISO date


class _Declared(NamedTuple):
    """What one source says. Either list may be empty, or hold values of no use."""

    authors: list[str]
    dates: list[str]


def authorship_of(page: LexborHTMLParser, things: list[Thing]) -> Authorship:
    author = published = ""
    for declared in _declarations(page, things):
        author = author or _joined_names(declared.authors)
        published = published or next(filter(None, map(_iso_date, declared.dates)), "")
        if author and published:
            break
    return Authorship(author, published)


def _declarations(page: LexborHTMLParser, things: list[Thing]) -> Iterator[_Declared]:
    yield _from_json_ld(things, _WORK_TYPES)
    yield _from_meta_tags(page)
    yield _from_microdata(page)
    yield _from_json_ld(things, _PAGE_TYPES)


def _from_json_ld(things: list[Thing], types: re.Pattern[str]) -> _Declared:
    works = of_type(things, types)
    dates = [text_of(work["datePublished"]) for work in works if "datePublished" in work]
    if len(set(map(_iso_date, dates))) > 2:
        return _Declared([], [])  # a list of works; two dates may be one work in two time zones
    authors = next((values(work["author"]) for work in works if work.get("author")), [])
    by_id = {text_of(thing["@id"]): thing for thing in things if "@id" in thing}
    return _Declared([_name_of(author, by_id) for author in authors], dates)


def _name_of(author: Any, by_id: dict[str, Thing]) -> str:
    """An author is a name, an object with a name, or the `@id` of such an object."""
    if isinstance(author, dict) and "name" not in author:
        author = by_id.get(text_of(author.get("@id")))
    return text_of(author)


def _from_meta_tags(page: LexborHTMLParser) -> _Declared:
    contents: dict[str, list[str]] = {}
    for meta in page.tags("meta"):
        attributes = meta.attributes
        name = attributes.get("name") or attributes.get("property")
        if name and (content := attributes.get("content")):
            contents.setdefault(name.lower(), []).append(content)
    authors = (contents[name] for name in _AUTHOR_TAGS if name in contents)
    dates = [date for name in _DATE_TAGS for date in contents.get(name, ())]
    return _Declared(next(filter(_joined_names, authors), []), dates)


def _from_microdata(page: LexborHTMLParser) -> _Declared:
    """Teasers carry the same properties as the page's own text, so a value must be the only one."""
    nodes = page.css("[itemprop~=author], [itemprop~=datePublished], time.published, time[pubdate]")
    authors, dates = set(), set()
    for node in nodes if len(nodes) <= _MOST_MICRODATA else ():
        if not _describes_the_page(node):
            continue
        if "author" in (node.attributes.get("itemprop") or ""):
            authors.add(_value_of(node.css_first("[itemprop~=name]") or node))
        else:
            dates.add(_iso_date(_value_of(node)))
    return _Declared(_only_value(authors), _only_value(dates))


def _only_value(values: set[str]) -> list[str]:
    return list(values) if len(values - {""}) == 1 else []


def _describes_the_page(node: LexborNode) -> bool:
    """A property belongs to the nearest item around it, which may be a comment or a review."""
    around = node.parent
    while around is not None and around.is_element_node:
        if item_type := around.attrs.get("itemtype"):
            return bool(_WORK_TYPES.search(item_type) or _PAGE_TYPES.search(item_type))
        around = around.parent
    return True


def _value_of(node: LexborNode) -> str:
    attributes = node.attributes
    return " ".join(
        (attributes.get("content") or attributes.get("datetime") or node.text()).split()
    )


def _joined_names(authors: list[str]) -> str:
    names = dict.fromkeys(" ".join(author.split()) for author in authors)
    usable = [name for name in names if 0 < len(name) <= _LONGEST_NAME and "://" not in name]
    if len(usable) > _MOST_AUTHORS:
        usable[_MOST_AUTHORS:] = [f"and {len(usable) - _MOST_AUTHORS} more"]
    return ("; " if any("," in name for name in usable) else ", ").join(usable)


def _iso_date(text: str) -> str:
    """The day in the page's own time zone. A form such as 01/02/2024 is ambiguous, and gives ""."""
    text = text.strip()[:100]
    if _YEAR_OR_MONTH.fullmatch(text):
        return text
    date = _read_date(text)
    return date.isoformat() if date and date.isoformat() not in _EMPTY_DATES else ""


def _read_date(text: str) -> datetime.date | None:
    try:
        if match := _YEAR_FIRST.match(text):
            return datetime.date(*map(int, match.groups()))
        # This reads dates with an English month, such as "2 Mar 2014" and "March 2, 2014".
        parts = email.utils.parsedate(text) or email.utils.parsedate(f"{text} 00:00")
        return datetime.date(*parts[:3]) if parts else None
    except (ValueError, OverflowError):
        return None
