"""What an edit does to a note's text. Every character outside the edit stays as it was."""

import re

from quartet_notes.errors import NoteError
from quartet_notes.markdown import lines, sections
from quartet_notes.requests import Edit


def edited_text(text: str, edit: Edit) -> str:
    start, end = 0, len(text)
    if edit.section:
        section = sections.find(text, edit.section)
        start, end = section.start, section.end
    part = text[start:end]
    if edit.old_text:
        new_text = lines.ended_like(text, edit.new_text or "")
        part = _replaced_once(part, edit.old_text, new_text, "section" if edit.section else "note")
    if edit.append:
        # The blank lines before the next heading stay before it.
        place = _end_of_last_line(part) if edit.section else len(part)
        text_follows = bool(part[place:] or text[end:])
        addition = lines.ended_like(text, edit.append)
        longer = _appended(part[:place], addition, lines.ending(text), must_end_line=text_follows)
        part = longer + part[place:]
    return text[:start] + part + text[end:]


def _end_of_last_line(text: str) -> int:
    """Of the last line that is not blank."""
    line_end = re.compile(r"\r\n?|\n").search(text, len(text.rstrip()))
    return line_end.end() if line_end else len(text)


def _appended(text: str, addition: str, line_end: str, must_end_line: bool) -> str:
    is_on_new_line = text[-1:] in ("", "\n", "\r") or addition.startswith(line_end)
    before = "" if is_on_new_line else line_end
    after = line_end if must_end_line and not addition.endswith(line_end) else ""
    return text + before + addition + after


def _replaced_once(text: str, old_text: str, new_text: str, where: str) -> str:
    """A model writes \\n, whatever the note has, so any line end matches any other."""
    unified, passage = lines.unified(text), lines.unified(old_text)
    start = unified.find(passage)
    if start < 0:
        raise NoteError(f"old_text is not in the {where}. Read it and copy the passage exactly.")
    if unified.find(passage, start + 1) >= 0:
        raise NoteError(f"old_text is in the {where} more than once. Include more of the passage.")
    end = start + len(passage)
    return text[: _position_in(text, start)] + new_text + text[_position_in(text, end) :]


def _position_in(text: str, unified_position: int) -> int:
    """Each \\r\\n before the position was counted as one character."""
    position = unified_position
    for pair in re.finditer("\r\n", text):
        if pair.start() >= position:
            break
        position += 1
    return position
