"""Text, JSON, XML, Markdown and raw HTML: decoded as a browser would, and otherwise untouched."""

from urllib.parse import urlsplit

from w3lib.encoding import html_to_unicode

from quartet_web_tools.convert.documents import Document, Download
from quartet_web_tools.convert.outline import outlined

_MARKDOWN_FILES = (".md", ".mdx", ".markdown", "/llms.txt", "/llms-full.txt")


def decode(download: Download) -> str:
    return html_to_unicode(download.content_type, download.body, url=download.url)[1]


def convert(download: Download) -> Document:
    path = urlsplit(download.url).path.lower()
    # Elsewhere, a line that starts with "#" is more likely a comment than a heading.
    if "markdown" in download.content_type.lower() or path.endswith(_MARKDOWN_FILES):
        return outlined(download.url, decode(download))
    return Document(download.url, decode(download))
