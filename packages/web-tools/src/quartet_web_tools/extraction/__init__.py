"""An HTML page's main content as Markdown."""

from dataclasses import dataclass
from urllib.parse import urljoin

from html_to_markdown import convert
from selectolax.lexbor import LexborHTMLParser


class UnreadablePage(Exception):
    """The page has nothing that can be read. The message says why."""


@dataclass(frozen=True)
class Extracted:
    title: str
    markdown: str
    redirect: str | None = None


def extract(html: str, url: str) -> Extracted:
    page = LexborHTMLParser(html)
    title = page.css_first("title")
    name = title.text().strip() if title else ""
    if refresh := page.css_first("meta[http-equiv=refresh i][content*='url=' i]"):
        target = (refresh.attributes["content"] or "").split("=", 1)[1]
        return Extracted(name, "", urljoin(url, target.strip("'\" ")))
    page.strip_tags(["script", "style", "nav", "footer"])
    main = page.css_first("main") or page.body
    markdown = (convert(main.html or "").content or "").strip() if main else ""
    if not markdown:
        raise UnreadablePage("The page has no text.")
    return Extracted(name, markdown)
