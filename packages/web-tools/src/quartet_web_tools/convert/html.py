"""A web page: its main content as Markdown, or the place that its meta refresh leads to."""

from quartet_web_tools.convert.documents import Document, Download, Redirect
from quartet_web_tools.convert.outline import outlined
from quartet_web_tools.convert.text import decode
from quartet_web_tools.errors import WebError
from quartet_web_tools.extraction import UnreadablePage, extract


def convert(download: Download) -> Document | Redirect:
    try:
        page = extract(decode(download), download.url)
    except UnreadablePage as error:
        raise WebError(str(error)) from None
    if page.redirect:
        return Redirect(page.redirect)
    return outlined(download.url, page.markdown, page.title)
