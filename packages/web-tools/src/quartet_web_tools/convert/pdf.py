"""A PDF's text, with a heading for each page so that it can be cited and jumped to."""

from contextlib import closing

import pypdfium2  # type: ignore[import-untyped]

from quartet_web_tools.convert.documents import Document, Download, Heading
from quartet_web_tools.errors import WebError


def convert(download: Download) -> Document:
    try:
        with closing(pypdfium2.PdfDocument(download.body)) as pdf:
            title = pdf.get_metadata_value("Title")
            pages = [_text_of(page) for page in pdf]
    except pypdfium2.PdfiumError as error:
        cause = "needs a password" if "password" in str(error).lower() else "is damaged"
        raise WebError(f"The PDF {cause}, so it cannot be read.") from None
    if not any(pages):
        raise WebError("The PDF has no text. It is probably a scan, which would need OCR.")

    blocks, headings, offset = [], [], 0
    for number, text in enumerate(pages, start=1):
        headings.append(Heading(offset, 2, f"Page {number}"))
        blocks.append(f"## Page {number}\n\n{text or '[No text on this page]'}\n\n")
        offset += len(blocks[-1])
    return Document(download.url, "".join(blocks).rstrip(), title, headings)


def _text_of(page: pypdfium2.PdfPage) -> str:
    with closing(page):
        text: str = page.get_textpage().get_text_bounded()
    # PDFium marks a hyphen at the end of a line with \x02. It may belong to the word, so it stays.
    return text.replace("\r\n", "\n").replace("\x02", "-").strip()
