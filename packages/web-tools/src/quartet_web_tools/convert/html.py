"""A web page: its main content as Markdown, or the place that its meta refresh leads to."""

import re

from msgspec.structs import replace

from quartet_web_tools.convert.documents import Document, Download, Redirect
from quartet_web_tools.convert.outline import outlined
from quartet_web_tools.convert.text import decode_markup
from quartet_web_tools.errors import WebError
from quartet_web_tools.extraction import UnreadablePage, extract

# XHTML may close these so. An HTML parser would take the rest of the page for their text.
_SELF_CLOSED = re.compile(r"<(script|style|title|textarea|iframe)\b([^<>]*+)(?<=/)>")


def convert(download: Download) -> Document | Redirect:
    html = decode_markup(download)
    if "xhtml" in download.content_type.lower():
        html = _SELF_CLOSED.sub(r"<\1\2></\1>", html)
    view = download.view
    try:
        page = extract(
            html, download.url, whole=view.whole, links=view.links, fragment=download.fragment
        )
    except UnreadablePage as error:
        raise WebError(str(error)) from None
    if page.redirect:
        return Redirect(page.redirect)
    return replace(
        outlined(download.url, page.markdown, page.title),
        author=page.author,
        published=page.published,
        next_page=page.next_page,
        left_out=page.left_out,
        much_left_out=page.much_left_out,
        fragment_start=page.start,
    )
