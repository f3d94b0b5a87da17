"""A page's title, the base of its links, and where it leads: a redirect or a next page."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from quartet_web_tools.extraction.addresses import Addresses

_LONGEST_TITLE = 300
_LONGEST_DELAY = 10  # seconds; a page that waits longer is meant to be read first
_LARGEST_STUB = 20_000  # bytes of HTML
_REFRESH = re.compile(r"\s*+(\d{1,9}+)[\d.]*+[\s;,]++(?>url\s*+=\s*+|)(.+)", re.I | re.S)


class Refresh(NamedTuple):
    target: str
    only_without_scripts: bool


def title_of(page: LexborHTMLParser) -> str:
    for selector in ("title:not(svg *)", "meta[property='og:title']", "h1"):
        node = page.css_first(selector)
        if node and (words := (node.attributes.get("content") or node.text()).split()):
            return " ".join(words)[:_LONGEST_TITLE]
    return ""


def addresses_of(page: LexborHTMLParser, url: str) -> Addresses:
    addresses = Addresses(url)
    base = page.head.css_first("base[href]") if page.head else None
    try:
        return Addresses((base and addresses.absolute(base.attributes["href"])) or url)
    except ValueError:
        return addresses


def refresh_target(value: str, url: str, base: str | None = None) -> str | None:
    """Where a Refresh header or meta tag leads, if it leads promptly to another page."""
    match = _REFRESH.match(value)
    if not match or int(match[1]) > _LONGEST_DELAY:
        return None
    target = Addresses(base or url).absolute(match[2].strip().strip("'\""))
    return target if target and _is_another_page(target, url) else None


def refresh_of(page: LexborHTMLParser, addresses: Addresses, url: str) -> Refresh | None:
    # Only a stub of a page is worth searching for a meta tag that is outside the head.
    scope = page.head if page.head and len(page.raw_html) > _LARGEST_STUB else page
    for meta in scope.css("meta[http-equiv=refresh i]"):
        if target := refresh_target(meta.attributes.get("content") or "", url, addresses.base):
            return Refresh(target, meta.parent is not None and meta.parent.tag == "noscript")
    return None


def next_page_of(page: LexborHTMLParser, addresses: Addresses, url: str) -> str:
    for link in page.css("[rel~=next i]"):
        target = addresses.target(link.attributes.get("href"))
        if target and target.lower().startswith("http") and _is_another_page(target, url):
            return target
    return ""


def _is_another_page(target: str, url: str) -> bool:
    return target.partition("#")[0] != url.partition("#")[0]
