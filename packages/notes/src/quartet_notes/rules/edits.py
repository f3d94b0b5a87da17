"""What an edit does to a note's text. Every character outside the edit stays as it was."""

from quartet_notes.errors import NoteError
from quartet_notes.markdown import lines, sections
from quartet_notes.requests import Edit


def edited_text(text: str, edit: Edit) -> str:
    start, end = 0, len(text)
    if edit.section:
        section = sections.find(text, edit.section)
        # The blank lines before the next heading stay before it.
        start, end = section.start, _end_of_last_line(text, section.start, section.end)
    part = text[start:end]
    if edit.old_text:
        where = "section" if edit.section else "note"
        part = _replaced_once(
            part, edit.old_text, lines.ended_like(text, edit.new_text or ""), where
        )
    if edit.append:
        addition = lines.ended_like(text, edit.append)
        part = _appended(part, addition, lines.ending(text), must_end_line=end < len(text))
    return text[:start] + part + text[end:]


def _end_of_last_line(text: str, start: int, end: int) -> int:
    line_end = lines.ending(text)
    found = text.find(line_end, start + len(text[start:end].rstrip()), end)
    return end if found < 0 else found + len(line_end)


def _appended(text: str, addition: str, line_end: str, must_end_line: bool) -> str:
    is_on_new_line = text[-1:] in ("", "\n", "\r") or addition.startswith(line_end)
    before = "" if is_on_new_line else line_end
    after = line_end if must_end_line and not addition.endswith(line_end) else ""
    return text + before + addition + after


def _replaced_once(text: str, old_text: str, new_text: str, where: str) -> str:
    # A model writes \n, whatever the note has.
    if (in_its_line_ends := lines.ended_like(text, old_text)) in text:
        old_text = in_its_line_ends
    start = text.find(old_text)
    if start < 0:
        raise NoteError(f"old_text is not in the {where}. Read it and copy the passage exactly.")
    if text.find(old_text, start + 1) >= 0:
        raise NoteError(f"old_text is in the {where} more than once. Include more of the passage.")
    return text[:start] + new_text + text[start + len(old_text) :]
