"""Word, PowerPoint, Excel, OpenDocument, RTF and EPUB files as Markdown, through anydoc.

anydoc limits how far a zip file may unfold. It can also send a scanned PDF to its makers for OCR.
We never give it a PDF, and we turn that off as well.
"""

import re

from quartet_web_tools.convert.documents import Document, Download
from quartet_web_tools.convert.outline import outlined
from quartet_web_tools.errors import WebError

try:
    import anydoc
except ImportError:
    raise WebError(
        "Office files and EPUB need the package firecrawl-anydoc, which is not installed. "
        "It has no build for Windows on Arm; there, run this server with an x64 Python."
    ) from None

_SHEET_NOTE = (
    "any hidden cells, charts, comments, link addresses, and formulas with no saved result are "
    "left out; numbers are as displayed, so they may be rounded, or lack a minus shown by colour"
)
_RAISED_NOTE = "raised text is not marked, so 10³ may read 103"
_TEXT_NOTE = f"any pictures, comments, and page headers and footers are left out; {_RAISED_NOTE}"
_SLIDE_NOTE = f"any pictures and comments are left out; speaker notes are quotes; {_RAISED_NOTE}"
_NOTES = {
    **dict.fromkeys(["xlsx", "ods"], _SHEET_NOTE),
    **dict.fromkeys(["doc", "docx", "odt", "rtf"], _TEXT_NOTE),
    **dict.fromkeys(["ppt", "pptx", "odp"], _SLIDE_NOTE),
    "epub": "",
}
_CODE = r"(?P<code>^ *```.*?^ *```|`[^`\n]+`)"
_ANCHOR = r'<a id="[^"]*"></a>(?:\n\n)?'
_LINK = r"!?\[(?P<label>(?:\\.|[^\[\]\\\n])*)\]\((?P<target><[^<>\n]*>|[^()\s]*)\)"
_CODE_ANCHOR_OR_LINK = re.compile(rf"{_CODE}|{_ANCHOR}|(?<!\\){_LINK}", re.DOTALL | re.MULTILINE)


def convert(download: Download) -> Document:
    file_format = anydoc.format_from_bytes(download.body)
    if file_format is None or file_format not in _NOTES:
        raise WebError(
            "The file is damaged, needs a password, or is not a text document, spreadsheet, "
            "presentation or EPUB."
        )
    try:
        markdown = anydoc.to_markdown_bytes(download.body, file_format, ocr="reject")
    except anydoc.EncryptedError:
        raise WebError("The file needs a password, so it cannot be read.") from None
    except anydoc.ResourceLimitError as error:
        raise WebError(f"The file unfolds to more than can be read ({error.limit}).") from None
    except anydoc.ConvertError as error:
        raise WebError(f"The file is damaged or cannot be read: {str(error)[:200]}") from None

    markdown = _without_needless_targets(markdown, download.view.links).strip()
    if not markdown:
        raise WebError("The file has no text. It may hold only pictures.")
    document = outlined(download.url, markdown)
    document.notes = [_NOTES[file_format]]
    return document


def _without_needless_targets(markdown: str, keep_links: bool) -> str:
    """Anchors, and links to them, lead nowhere outside the file and are much of a book's text."""

    def shortened(found: re.Match[str]) -> str:
        is_wanted_link = keep_links and found["target"] and not found["target"].startswith("#")
        if found["code"] or is_wanted_link:
            return found[0]
        return found["label"] or ""

    return _CODE_ANCHOR_OR_LINK.sub(shortened, markdown)
