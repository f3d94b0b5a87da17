"""What is shown of a name or a remark.

Privacy goes by column: one that holds addresses or phone numbers is never read. But people also
type those after a name, or into a remark. Such text is cut short, and … marks the cut.
"""

import re

_LETTER = r"[^\W\d_]"
# Digits that touch a word belong to it, as in the user name ann85, unless they run on.
_NUMBER_AFTER_A_WORD = re.compile(rf"(?<={_LETTER})(?:[\W_]+\d|\d[-\d]{{4}})")
_EMAIL = re.compile(r"[^\s<>(),;:\"/]{1,100}@[\w.-]+")
# 2026-09-14, or 14.09.26 unless further pairs follow, as they do in a French phone number.
_DATE = r"\d{4}-\d\d-\d\d|\d\d?[ .-]\d\d?[ .-](?:20)?\d\d(?!\d|[ .-]\d\d+(?!:))"
_NOT_INSIDE_A_WORD_OR_DATE = r"(?<!\w)(?<!\d[/.:-])"
_PHONE = re.compile(rf"{_NOT_INSIDE_A_WORD_OR_DATE}(?!{_DATE})[+(]*\d(?:[ ().-]{{0,2}}\d){{6,}}")
_DAY_OF_A_YEAR = (
    r"\d\d?[/.]\d\d?(?:[/.](?:20)?\d\d)?|\d{4}-\d\d-\d\d"
    r"|\d\d?[ -](?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
)
_WORDS_AND_A_DAY = re.compile(rf"\D+(?:{_DAY_OF_A_YEAR})\W*", re.I)


def before_a_number(name: str) -> str:
    """A name up to the first number that follows a word. "3 Little Lane Bakery" stays whole."""
    return _cut_at(_NUMBER_AFTER_A_WORD, name)


def without_contact_details(word: str) -> str:
    """A shop's word is cut like a name, but "Shipped 12/20" stays whole."""
    return word if _WORDS_AND_A_DAY.fullmatch(word) else before_a_number(word)


def before_a_phone_number(remark: str) -> str:
    """A remark up to the first run of seven digits or more that is not a date."""
    return _cut_at(_PHONE, remark)


def email_alone(cell: str) -> str:
    """The email address in a cell. Other text is treated as a name."""
    found = _EMAIL.search(cell)
    if not found:
        return before_a_number(before_a_phone_number(cell))
    return found[0] + ("…" if cell[found.end() :].strip("> ") else "")


def _cut_at(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.search(text)
    return text[: found.start()].rstrip(" ,;:/(-") + "…" if found else text
