"""Hiding code, in which # starts no tag or heading and [[ starts no link.

Each character of code becomes an asterisk. The result is as long as the text, so a position found
in one is right in the other.
"""

import re
from collections.abc import Iterator

from quartet_notes.markdown import lines

_LIST_MARK = r"(?:[-*+]|\d{1,9}[.)])[ \t]"
_FENCE = re.compile(rf"[ \t>]*(?:{_LIST_MARK}[ \t]*)?(`{{3,}}(?=[^`]*$)|~{{3,}})(.*)")
_LIST_ITEM = re.compile(rf"[ \t]*{_LIST_MARK}|\[\^")  # a footnote is indented as a list is
_WRAP = rf"\n(?![ \t]*+(?:[\r\n#>|*]|{_LIST_MARK}))"  # a line end inside a paragraph
_SPAN = re.compile(rf"`(?<![`\\]`)(`{{0,4}})(?!`)(?:[^\n]|{_WRAP}){{1,1000}}?(?<!`)`\1(?!`)")
_HEADING = re.compile(r"#+ ")
_HIDDEN = "*"
_INDENTS = ("    ", "\t")


def hide(text: str, body_start: int) -> str:
    """The front matter stays as it is: its indented lines are not code."""
    text = lines.for_patterns(text)
    body = text[body_start:]
    if any(sign in body for sign in ("```", "~~~", *_INDENTS)):
        body = "\n".join(_hide_blocks(body.split("\n")))
    return text[:body_start] + _SPAN.sub(_hide_span, body)


def _hide_span(span: re.Match[str]) -> str:
    return "\n".join(_HIDDEN * len(line) for line in span[0].split("\n"))


def _hide_blocks(body_lines: list[str]) -> Iterator[str]:
    """An indented line is code only where it continues neither a list nor a paragraph."""
    fence = ""
    in_list = in_paragraph = False
    for line in body_lines:
        if fence:
            is_code = True
            fence = "" if fence in line and _closes(fence, line) else fence
        elif line.startswith(_INDENTS) and not in_list and not in_paragraph:
            is_code = not _LIST_ITEM.match(line)  # outliners indent a list's first level too
        else:
            opening = ("```" in line or "~~~" in line) and _FENCE.match(line)
            fence, is_code = (opening[1], True) if opening else ("", False)
        is_prose = not is_code and bool(line.strip())
        if is_prose:
            continues_list = in_list and (in_paragraph or line[0] in " \t")
            in_list = continues_list or _LIST_ITEM.match(line) is not None
        in_paragraph = is_prose and not (line[0] == "#" and _HEADING.match(line))
        yield _HIDDEN * len(line) if is_code else line


def _closes(fence: str, line: str) -> bool:
    closing = _FENCE.match(line)
    return closing is not None and closing[1].startswith(fence) and not closing[2].strip()
