"""Opens a PDF and writes its pages, each under a heading so that it can be cited and jumped to."""

import re
from contextlib import closing

import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from quartet_web_tools.convert.documents import Document, Download, Heading
from quartet_web_tools.convert.pdf.annotations import add_annotations
from quartet_web_tools.convert.pdf.bookmarks import Bookmark, bookmarks_by_page, mark_headings
from quartet_web_tools.convert.pdf.rows import rows_of
from quartet_web_tools.convert.pdf.tables import written_lines
from quartet_web_tools.convert.pdf.words import PageText, read_string, well_formed
from quartet_web_tools.errors import WebError

_PAGE_FRAGMENT = re.compile(r"(?:^|[&#])page=(\d{1,9})", re.IGNORECASE)


def convert(download: Download) -> Document:
    try:
        with closing(pypdfium2.PdfDocument(download.body)) as pdf:
            pdf.init_forms()
            title = read_string(pdfium.FPDF_GetMetaText, pdf, b"Title")
            author = read_string(pdfium.FPDF_GetMetaText, pdf, b"Author")
            bookmarks = bookmarks_by_page(pdf)
            pages = [_lines_of(page, download.view.links) for page in pdf]
    except pypdfium2.PdfiumError as error:
        cause = "needs a password" if "password" in str(error).lower() else "is damaged"
        raise WebError(f"The PDF {cause}, so it cannot be read.") from None
    if not any(pages):
        raise WebError("The PDF has no text. It is probably a scan, which would need OCR.")

    document = Document(download.url, "", title, author=author)
    if empty := pages.count([]):
        document.notes = [f"no text on {empty} of {len(pages)} pages; scans are not read"]
    page_starts = _write_pages(document, pages, bookmarks)
    if asked := _PAGE_FRAGMENT.search(download.fragment):
        document.fragment_start = page_starts.get(int(asked[1]))
    return document


def _lines_of(page: pypdfium2.PdfPage, keep_links: bool) -> list[str]:
    with closing(page):
        text = PageText(page)
        lines = text.lines()
        add_annotations(lines, page, text, keep_links)
    return [well_formed(line) for line in written_lines(rows_of(lines))]


def _write_pages(
    document: Document, pages: list[list[str]], bookmarks: dict[int, list[Bookmark]]
) -> dict[int, int]:
    """Fill in the document's text and headings. Gives the offset of each page number."""
    # A long list of headings loses its deepest first, and bookmarks say more than page numbers.
    page_level = 6 if bookmarks else 2
    page_starts = {}
    written = []
    offset = 0
    for number, lines in enumerate(pages, start=1):
        page_starts[number] = offset
        document.headings.append(Heading(offset, page_level, f"Page {number}"))
        lines = lines or ["[No text on this page]"]
        marked = mark_headings(lines, bookmarks.get(number, []))
        written.append(f"## Page {number}\n\n")
        offset += len(written[-1])
        for index, line in enumerate([*lines, ""] if lines[-1] else lines):
            if bookmark := marked.get(index):
                level = min(bookmark.depth + 1, page_level - 1)
                document.headings.append(
                    Heading(offset, level, f"{bookmark.title} (page {number})")
                )
            written.append(f"{line}\n")
            offset += len(written[-1])
    document.text = "".join(written).rstrip()
    return page_starts
