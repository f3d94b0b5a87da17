"""JSON with comments and trailing commas, as editors write it: read it, or change one member.

A change is spliced into the text, so every other byte of the user's file stays as it was.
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
    step = found[1] if (found := re.search(r'^([ \t]+)"', code, re.MULTILINE)) else "  "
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
    comma = code.find(",", old.end, following)
    if comma < 0 and index > 0:
        comma = code.index(",", members[index - 1].end)

    # A member on lines of its own takes them along. Otherwise the line break must stay:
    # it may be what ends a comment.
    ends_its_line = code[old.end : following].lstrip(", \t")[:1] in ("\r", "\n")
    has_comment = text[old.end : following] != code[old.end : following]
    start = len(text[: old.start].rstrip())
    follows_comment = code[start - 1] == " "
    if (has_comment or follows_comment) and not (ends_its_line and not has_comment):
        start = old.start
    cuts = [(start, old.end)] if comma < 0 else [(start, old.end), (comma, comma + 1)]
    if len(members) == 1 and not has_comment and not follows_comment:
        cuts = [(start, closing)]
    for begin, end in sorted(cuts, reverse=True):
        text = text[:begin] + text[end:]
    return text


def _blank(pattern: re.Pattern[str], text: str) -> str:
    """Turn matches into spaces, so that offsets and the lines in error messages stay true."""
    return pattern.sub(lambda m: m[0] if m.lastindex else re.sub(r"[^\r\n]", " ", m[0]), text)


def _descend(code: str, path: Sequence[str]) -> tuple[int, list[_Member], int]:
    """The deepest object along `path`: its depth, its members and where it closes."""
    plain = _blank(_TRAILING_COMMA, code)
    depth, (members, closing) = 0, _members(plain, plain.index("{"))
    while depth < len(path) - 1 and (parent := _named(members, path[depth])):
        depth, (members, closing) = depth + 1, _members(plain, parent.value_start)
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
