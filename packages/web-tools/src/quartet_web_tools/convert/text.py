"""Text, JSON, XML, Markdown and a page's source: decoded, and otherwise untouched."""

import re
from urllib.parse import urlsplit

from frostwork.encoding import autodetect_encoding
from w3lib.encoding import html_to_unicode

from quartet_web_tools.convert.documents import Document, Download
from quartet_web_tools.convert.kinds import mime_type
from quartet_web_tools.convert.outline import outlined
from quartet_web_tools.errors import WebError

_MARKDOWN_FILES = (".md", ".mdx", ".markdown", "/llms.txt", "/llms-full.txt")
_XML_WITH_ENCODING = re.compile(rb"<\?xml[^>]*encoding")


def convert(download: Download) -> Document:
    if not download.body:
        raise WebError("It has no content.")
    is_markup = download.kind == "html" or _XML_WITH_ENCODING.match(download.body)
    text = decode_markup(download) if is_markup else _decode_plain(download)
    label = mime_type(download.content_type)
    # Elsewhere, a line that starts with "#" is more likely a comment than a heading.
    if "markdown" in label or urlsplit(download.url).path.lower().endswith(_MARKDOWN_FILES):
        return outlined(download.url, text)
    return Document(download.url, text)


def decode_markup(download: Download) -> str:
    """HTML and XML may name their own encoding."""
    return html_to_unicode(download.content_type, download.body, url=download.url)[1]


def _decode_plain(download: Download) -> str:
    """Other text only quotes a <meta charset>. A charset from the site comes first, and wins."""
    content_type = f"{download.content_type}; charset={autodetect_encoding(download.body)}"
    return html_to_unicode(content_type, download.body)[1]
