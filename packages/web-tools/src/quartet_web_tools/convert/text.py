"""Text, JSON, XML, Markdown and raw HTML: decoded as a browser would, and otherwise untouched."""

import re
from urllib.parse import urlsplit

from w3lib.encoding import html_to_unicode

from quartet_web_tools.convert.documents import Document, Download
from quartet_web_tools.convert.kinds import SNIFF_BYTES, kind_of
from quartet_web_tools.convert.outline import outlined

_MARKDOWN_FILES = (".md", ".mdx", ".markdown", "/llms.txt", "/llms-full.txt")
_DECLARES_ITSELF = re.compile(rb"\s*<(!doctype html|html|\?xml[^>]*encoding)", re.IGNORECASE)
_META_CHARSET = re.compile(rb"<meta[^<>]{1,200}charset", re.IGNORECASE)


def decode(download: Download) -> str:
    return html_to_unicode(download.content_type, download.body, url=download.url)[1]


def convert(download: Download) -> Document:
    if _quotes_a_charset(download):
        download.content_type += "; charset=utf-8"  # one that the site named comes first, and wins
    path = urlsplit(download.url).path.lower()
    # Elsewhere, a line that starts with "#" is more likely a comment than a heading.
    if "markdown" in download.content_type.lower() or path.endswith(_MARKDOWN_FILES):
        return outlined(download.url, decode(download))
    return Document(download.url, decode(download))


def _quotes_a_charset(download: Download) -> bool:
    """JSON, a feed or a README may hold a page's <meta charset>, which the decoder would obey."""
    start = download.body[:SNIFF_BYTES]
    if _DECLARES_ITSELF.match(start) or kind_of(download.content_type, start) == "html":
        return False
    return _META_CHARSET.search(download.body) is not None
