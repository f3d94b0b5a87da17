"""What a page says about itself: its title, the base of its links and where it redirects."""

import re
from urllib.parse import urldefrag

from selectolax.lexbor import LexborHTMLParser

from quartet_web_tools.extraction.links import Links

_LONGEST_TITLE = 300
_LONGEST_DELAY = 10  # seconds; a page that waits longer is meant to be read first
_LARGEST_STUB = 20_000
_REFRESH = re.compile(r"\s*+(\d{1,9}+)[\d.]*+[\s;,]++(?>url\s*+=\s*+|)(.+)", re.I | re.S)


def title_of(page: LexborHTMLParser) -> str:
    for selector in ("title:not(svg *)", "meta[property='og:title']", "h1"):
        node = page.css_first(selector)
        if node and (words := (node.attributes.get("content") or node.text()).split()):
            return " ".join(words)[:_LONGEST_TITLE]
    return ""


def links_of(page: LexborHTMLParser, url: str) -> Links:
    links = Links(url)
    base = page.head.css_first("base[href]") if page.head else None
    try:
        return Links((base and links.absolute(base.attributes["href"])) or url)
    except ValueError:
        return links


def redirect_of(page: LexborHTMLParser, links: Links, url: str) -> tuple[str | None, bool]:
    """The target of a prompt meta refresh, and whether it is only for readers without scripts."""
    # Only a stub of a page is worth searching for one that is out of its place.
    scope = page.head if page.head and len(page.raw_html) > _LARGEST_STUB else page
    for meta in scope.css("meta[http-equiv=refresh i]"):
        match = _REFRESH.match(meta.attributes.get("content") or "")
        if match and int(match[1]) <= _LONGEST_DELAY:
            target = links.absolute(match[2].strip().strip("'\""))
            if target and target.partition("#")[0] != urldefrag(url).url:
                return target, meta.parent is not None and meta.parent.tag == "noscript"
    return None, False
