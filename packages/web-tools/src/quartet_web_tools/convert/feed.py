"""An RSS or Atom feed as a dated list of its entries, each with the start of its text."""

import io
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import urljoin
from xml.sax import SAXException

import feedparser  # type: ignore[import-untyped]
from selectolax.lexbor import LexborHTMLParser

from quartet_web_tools.arguments import View
from quartet_web_tools.convert import text
from quartet_web_tools.convert.documents import Document, Download
from quartet_web_tools.convert.outline import outlined
from quartet_web_tools.extraction import UnreadablePage, extract

MAX_FEED_BYTES = 8_000_000  # feedparser would need most of the time limit for more
SUMMARY_LENGTH = 500
_BLOCKS = "p, div, br, li, td, th, dt, dd, pre, blockquote, h1, h2, h3, h4, h5, h6"

Record = Any
"""feedparser's dictionary for a feed, an entry or a piece of text."""


def convert(download: Download) -> Document:
    if len(download.body) > MAX_FEED_BYTES:
        return _as_xml(download, f"the feed is over {MAX_FEED_BYTES // 1_000_000} MB")
    try:
        parsed = _parse(download)
    except (ValueError, OverflowError):  # such as for &#xD800;, which is no character
        return _as_xml(download, "the feed is not valid")
    if not parsed.entries:
        return _as_xml(download, "no feed entries were found")

    blocks = [_plain(parsed.feed.get("subtitle_detail"))]
    left_out = 0
    for entry in parsed.entries:
        body, omitted = _body(entry, download)
        blocks += [_head(entry, download), body]
        left_out += omitted
    markdown = "\n\n".join(block for block in blocks if block)
    document = outlined(download.url, markdown, _plain(parsed.feed.get("title_detail")))
    document.next_page = next(iter(_addresses(parsed.feed, "next", download.url)), "")
    document.left_out, document.much_left_out = left_out, left_out > 0
    if isinstance(parsed.get("bozo_exception"), SAXException):
        document.notes = ["the feed is not valid XML, so entries may be missing; raw=true shows it"]
    return document


def _parse(download: Download) -> Record:
    # It must get a stream. It would take bytes for the name of a file, and open that.
    return feedparser.parse(
        io.BytesIO(download.body.lstrip()),
        response_headers={"content-location": download.url, "content-type": download.content_type},
        # Nothing here runs HTML, and these two steps would take most of the time.
        sanitize_html=False,
        resolve_relative_uris=False,
    )


def _as_xml(download: Download, reason: str) -> Document:
    document = text.convert(download)
    document.notes = [f"{reason}, so this is its XML"]
    return document


def _head(entry: Record, download: Download) -> str:
    title = _plain(entry.get("title_detail")) or "(no title)"
    facts = [_date(entry), " ".join(entry.get("author", "").split())]
    lines = [f"## {title}", ", ".join(fact for fact in facts if fact)]
    if download.view.links:
        lines.append(entry.get("link", ""))
        attachments = _addresses(entry, "enclosure", download.url)
        lines += [f"Attached: {address}" for address in attachments]
    return "\n".join(" ".join(line.split()) for line in lines if line)


def _date(entry: Record) -> str:
    for name, label in (("published", ""), ("updated", "updated ")):
        if name in entry:
            return label + (_in_utc(entry[name]) or str(entry[name]))
    return ""


def _in_utc(written: str) -> str | None:
    """None unless the date has a known time zone. feedparser would take any other for UTC."""
    written = written.replace(" -0000", " +0000")  # it means UTC, and Python reads it as no zone
    for parse in (datetime.fromisoformat, parsedate_to_datetime):  # Atom's form, then RSS's
        with suppress(ValueError, OverflowError):
            if (moment := parse(written)).tzinfo:
                return moment.astimezone(UTC).strftime("%Y-%m-%d %H:%M UTC")
    return None


def _addresses(record: Record, relation: str, feed_url: str) -> list[str]:
    addresses = []
    for link in record.get("links", []):
        if link.get("rel") == relation and link.get("href"):
            with suppress(ValueError):  # not a URL
                addresses.append(urljoin(feed_url, link["href"]))
    return addresses


def _body(entry: Record, download: Download) -> tuple[str, int]:
    """The entry's text, and how many characters of it are left out."""
    versions = [each for each in [entry.get("summary_detail"), *entry.get("content", [])] if each]
    texts = [_plain(version) for version in versions]
    summary = next((each for each in texts if each), "")
    if download.view.whole:
        return _in_full(versions, texts, entry.get("link") or download.url, download.view), 0
    length = max(map(len, texts), default=0)
    if len(summary) > SUMMARY_LENGTH:
        return summary[:SUMMARY_LENGTH] + "…", length - SUMMARY_LENGTH
    return summary, length - len(summary)


def _in_full(versions: list[Record], texts: list[str], url: str, view: View) -> str:
    """The summary and the content, unless one only repeats the start of another."""
    blocks: list[str] = []
    shown = ""
    longest_first = sorted(zip(texts, versions, strict=True), key=lambda pair: -len(pair[0]))
    for plain, version in longest_first:
        if not blocks or plain.rstrip(".…[] ") not in shown:
            blocks.insert(0, _markdown(version, url, view) or plain)
            shown += plain
    return "\n\n".join(blocks)


def _markdown(version: Record, url: str, view: View) -> str:
    if "html" not in version["type"]:
        return str(version["value"])
    try:
        return extract(version["value"], url, whole=True, links=view.links).markdown
    except UnreadablePage:
        return ""


def _plain(version: Record | None) -> str:
    """A title or a text as one line without markup."""
    if not version:
        return ""
    value: str = version["value"]
    if "html" in version["type"]:
        tree = LexborHTMLParser(value)
        tree.strip_tags(["script", "style"])
        for block in tree.css(_BLOCKS):
            block.insert_before(" ")
            block.insert_after(" ")
        value = tree.text()
    return " ".join(value.split())
