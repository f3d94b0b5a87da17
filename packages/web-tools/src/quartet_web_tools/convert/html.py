"""A web page: its main content as Markdown, or the place that its meta refresh leads to."""

import re

from quartet_web_tools.convert.documents import Document, Download, Redirect
from quartet_web_tools.convert.outline import outlined
from quartet_web_tools.convert.text import decode
from quartet_web_tools.errors import WebError
from quartet_web_tools.extraction import UnreadablePage, extract

# XHTML may close these so. An HTML parser would take the rest of the page for their text.
_SELF_CLOSED = re.compile(r"<(script|style|title|textarea|iframe)\b([^<>]*+)(?<=/)>")


def convert(download: Download) -> Document | Redirect:
    html = decode(download)
    if "xhtml" in download.content_type.lower():
        html = _SELF_CLOSED.sub(r"<\1\2></\1>", html)
    try:
        page = extract(html, download.url)
    except UnreadablePage as error:
        raise WebError(str(error)) from None
    if page.redirect:
        return Redirect(page.redirect)
    return outlined(download.url, page.markdown, page.title)
