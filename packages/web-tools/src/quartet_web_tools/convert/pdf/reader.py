"""Opens a PDF and writes its pages, each under a heading so that it can be cited and jumped to."""

import re
from contextlib import closing

import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from quartet_web_tools.convert.documents import Document, Download, Heading
from quartet_web_tools.convert.pdf.annotations import add_annotations
from quartet_web_tools.convert.pdf.bookmarks import Bookmark, bookmarks_by_page, mark_headings
from quartet_web_tools.convert.pdf.pace import Pace
from quartet_web_tools.convert.pdf.rows import rows_of
from quartet_web_tools.convert.pdf.tables import Column, write_page
from quartet_web_tools.convert.pdf.words import PageText, read_string, well_formed
from quartet_web_tools.errors import WebError

NO_TEXT = "[No text on this page]"
# Ten dots or more that lead the eye to a page number or to the next cell.
_LEADER_DOTS = re.compile(r"\.(?<!\.\.)(?<!\. \.) ?(?:\. ?){9,}(?=\||\w+\|?$)", re.MULTILINE)
_PAGE_FRAGMENT = re.compile(r"(?:^|[&#])page=(\d{1,9})", re.IGNORECASE)


def convert(download: Download) -> Document:
    try:
        with closing(pypdfium2.PdfDocument(download.body)) as pdf:
            pdf.init_forms()
            title = read_string(pdfium.FPDF_GetMetaText, pdf, b"Title")
            author = read_string(pdfium.FPDF_GetMetaText, pdf, b"Author")
            pages, arranged_count = _read_pages(pdf, download)
            bookmarks = bookmarks_by_page(pdf)  # much quicker once PDFium has seen every page
    except pypdfium2.PdfiumError as error:
        cause = "needs a password" if "password" in str(error).lower() else "is damaged"
        raise WebError(f"The PDF {cause}, so it cannot be read.") from None
    if all(lines == [NO_TEXT] for lines in pages):
        raise WebError("The PDF has no text. It is probably a scan, which would need OCR.")

    document = Document(download.url, "", title, author=author)
    document.notes = _notes(pages, arranged_count)
    page_starts = _write_pages(document, pages, bookmarks)
    if asked := _PAGE_FRAGMENT.search(download.fragment):
        document.fragment_start = page_starts.get(int(asked[1]))
    return document


def _read_pages(pdf: pypdfium2.PdfDocument, download: Download) -> tuple[list[list[str]], int]:
    """The lines of each page, and how many of the first pages have their tables and annotations."""
    pace = Pace(download.deadline, len(pdf))
    columns: list[Column] = []
    pages = []
    arranged_count = 0
    for index in range(len(pdf)):
        with pace.reading_a_page():
            page = pdf[index]
            text = PageText(page)
        with closing(page):
            if arranged_count == index and pace.has_time_to_arrange():
                placed_lines = text.lines()
                add_annotations(placed_lines, page, text, download.view.links)
                lines, columns = write_page(rows_of(placed_lines), columns)
                arranged_count += 1
            else:
                lines = text.plain_lines()
        if text.is_empty or not lines:  # a scan can still have form values on top of it
            lines.insert(0, NO_TEXT)
        pages.append(_tidied(lines))
    return pages, arranged_count


def _tidied(lines: list[str]) -> list[str]:
    text = well_formed("\n".join(lines))
    return _LEADER_DOTS.sub("... ", text).split("\n")


def _notes(pages: list[list[str]], arranged_count: int) -> list[str]:
    notes = []
    if empty := sum(lines[0] == NO_TEXT for lines in pages):
        notes.append(f"no text on {empty} of {len(pages)} pages (scans are not read)")
    if arranged_count < len(pages):
        notes.append(
            f"time was short, so from page {arranged_count + 1} on this is plain text, without "
            "table columns, links and form values (the server's --timeout allows more time)"
        )
    return notes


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
