"""JSON with comments and trailing commas, as editors write it: read it, or change one member.

A change is spliced into the text, so every other byte of the user's file stays as it was.

The standard parser does the parsing. It is given a copy of the text in which comments and
trailing commas have become spaces, so each position in the copy is also a position in the
original. Here `text` is the original, `code` is the copy without comments, and `plain` is the
copy without trailing commas too.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

# In each pattern, group 1 passes over text to keep, strings included, in long strides.
# An unclosed comment is kept too, for the parser to refuse.
# No group is possessive, because Python before 3.11.5 can match those wrongly.
_STRING = r'"(?>(?:[^"\\\n]++|\\.)*)"?'
_COMMENT = re.compile(rf'((?:[^"/]++|{_STRING}){{1,999}})|//[^\r\n]*|/\*(?s:.*?)(?:\*/|(\Z))')
_TRAILING_COMMA = re.compile(rf'((?:[^",]++|{_STRING}|,(?!\s*+[\]}}])){{1,999}})|,')
_SEPARATORS = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    name: str
    start: int
    value_start: int
    end: int


def loads(text: str) -> Any:
    """The value of a document. An empty file is an empty object."""
    plain = _blank(_TRAILING_COMMA, _blank(_COMMENT, text))
    return json.loads(plain) if plain.strip() else {}


def put(text: str, path: Sequence[str], value: object) -> str:
    """Set the member at `path`, making the objects above it where they are missing."""
    newline = "\r\n" if "\r\n" in text else "\n"
    if not _blank(_COMMENT, text).strip():
        text += (newline if text.strip() else "") + "{}" + newline
    code = _blank(_COMMENT, text)
    step = _indent_of(code)
    depth, members, closing = _descend(code, path)
    for name in reversed(path[depth + 1 :]):
        value = {name: value}
    margin = newline + step * (depth + 1)
    written = json.dumps(value, indent=step, ensure_ascii=False).replace("\n", margin)

    if old := _named(members, path[depth]):
        return text[: old.value_start] + written + text[old.end :]

    member = f"{margin}{json.dumps(path[depth], ensure_ascii=False)}: {written}"
    place = len(text[:closing].rstrip())  # after any comment that ends the object
    if not members:
        closing_margin = "" if "\n" in text[place:closing] else newline + step * depth
        return text[:place] + member + closing_margin + text[place:]
    last = members[-1].end
    if "," in code[last:closing]:
        return text[:place] + member + "," + text[place:]
    return text[:last] + "," + text[last:place] + member + text[place:]


def delete(text: str, path: Sequence[str]) -> str:
    """Remove the member at `path` with its comma. Comments around it stay."""
    code = _blank(_COMMENT, text)
    depth, members, closing = _descend(code, path)
    old = _named(members, path[-1])
    if old is None or depth < len(path) - 1:
        raise KeyError(path)
    index = members.index(old)
    following = members[index + 1].start if old != members[-1] else closing
    start, end = _span_to_cut(text, code, old, following, is_alone=len(members) == 1)
    comma = code.find(",", old.end, following)
    if comma < 0 and index > 0:  # the last member takes the comma before it
        comma = code.index(",", members[index - 1].end)
    if comma >= end:
        return text[:start] + text[end:comma] + text[comma + 1 :]
    if 0 <= comma < start:
        return text[:comma] + text[comma + 1 : start] + text[end:]
    return text[:start] + text[end:]


def _span_to_cut(
    text: str, code: str, member: _Member, following: int, *, is_alone: bool
) -> tuple[int, int]:
    """The member, and the white space around it that no comment needs."""
    space_start = len(text[: member.start].rstrip())
    comment_before = code[space_start - 1] == " "
    comment_after = text[member.end : following] != code[member.end : following]
    ends_its_line = code[member.end : following].lstrip(", \t")[:1] in ("\r", "\n")
    # The line break before the member may be what ends a comment, or what sets one apart.
    if comment_after or (comment_before and not ends_its_line):
        return member.start, member.end
    if is_alone and not comment_before:
        return space_start, following
    return space_start, member.end


def _indent_of(code: str) -> str:
    first_indented_name = re.search(r'^([ \t]+)"', code, re.MULTILINE)
    return first_indented_name[1] if first_indented_name else "  "


def _blank(pattern: re.Pattern[str], text: str) -> str:
    """Turn matches into spaces, so that offsets and the lines in error messages stay true."""

    def kept_or_blank(found: re.Match[str]) -> str:
        return found[0] if found.lastindex else re.sub(r"[^\r\n]", " ", found[0])

    return pattern.sub(kept_or_blank, text)


def _descend(code: str, path: Sequence[str]) -> tuple[int, list[_Member], int]:
    """The deepest object along `path`: its depth, its members and where it closes."""
    plain = _blank(_TRAILING_COMMA, code)
    depth = 0
    members, closing = _members(plain, plain.index("{"))
    while depth < len(path) - 1 and (parent := _named(members, path[depth])):
        depth += 1
        members, closing = _members(plain, parent.value_start)
    return depth, members, closing


def _members(plain: str, opening: int) -> tuple[list[_Member], int]:
    members = []
    start = _next_token(plain, opening + 1)
    while plain[start] != "}":
        name, name_end = _DECODER.raw_decode(plain, start)
        value_start = _next_token(plain, name_end)
        _, end = _DECODER.raw_decode(plain, value_start)
        members.append(_Member(name, start, value_start, end))
        start = _next_token(plain, end)
    return members, start


def _next_token(plain: str, position: int) -> int:
    separators = _SEPARATORS.match(plain, position)
    return separators.end() if separators else position


def _named(members: list[_Member], name: str) -> _Member | None:
    # Of two members with one name, parsers keep the last.
    return next((member for member in reversed(members) if member.name == name), None)
