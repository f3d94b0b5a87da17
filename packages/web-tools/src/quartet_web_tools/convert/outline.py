"""Finds the headings and code blocks of Markdown, by which a long page is cut and searched."""

import re
from itertools import islice
from urllib.parse import unquote

from quartet_mcp.kit.text import fold
from quartet_web_tools.convert.documents import Document, Heading

MAX_TITLE_LENGTH = 200
MAX_LANDMARKS = 100_000  # text past them is still read, only without an outline
_LANDMARK = re.compile(r"\n(?:(#{1,6})[ \t]+(.*)|[ \t]*(`{3,}|~{3,})(.*))")
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()\s]*\)")


def outlined(url: str, markdown: str, title: str = "") -> Document:
    document = Document(url, markdown, title)
    fence, fence_start = "", 0
    # Searching for a newline is much faster than for "^". The one put in front also makes each
    # match start at the offset that its line has in `markdown`.
    for line in islice(_LANDMARK.finditer("\n" + markdown), MAX_LANDMARKS):
        hashes, heading, marks, after_marks = line.groups()
        if fence:
            if marks and marks.startswith(fence) and not after_marks.strip():
                document.code_blocks.append((fence_start, line.end() - 1))
                fence = ""
        elif marks:
            if "`" not in after_marks:  # else it is ```inline code```
                fence, fence_start = marks, line.start()
        elif name := _LINK.sub(r"\1", heading).strip()[:MAX_TITLE_LENGTH]:
            document.headings.append(Heading(line.start(), len(hashes), name))
    return document


def heading_named(document: Document, fragment: str) -> int | None:
    """The offset of the heading that a fragment spells, as #first-steps spells "First steps"."""
    wanted = letters_of(unquote(fragment))
    named = (heading for heading in document.headings if letters_of(heading.title) == wanted)
    return next((heading.offset for heading in named), None) if wanted else None


def letters_of(title: str) -> str:
    """A title without case, spaces and punctuation, to compare it with another spelling."""
    return "".join(filter(str.isalnum, fold(title)))
