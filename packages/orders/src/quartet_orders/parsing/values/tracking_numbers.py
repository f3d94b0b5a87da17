"""Tracking numbers: finding them in a cell, and spotting those that a spreadsheet ruined."""

import re

# A spreadsheet shows a long number as 9.40011E+21, or keeps 15 digits and zeroes the rest.
_DAMAGED = re.compile(r"\d(?:[.,]\d+E\+?|E\+)\d+|[1-9]\d{14}0{4,}(?:[.,]0+)?", re.I)
# With so few zeros the number may also be whole: one in ten of 16 digits ends in 0.
_MAYBE_ROUNDED = re.compile(r"[1-9]\d{14}0{1,3}")
_IN_THOUSANDS = re.compile(r"\d{1,3}(?:[,.]\d{3}){2,}")
_LINK = re.compile(r"(?:https?://|www\.)[^\s,;|]+", re.I)
_NUMBER_IN_LINK = re.compile(r"[=/]([A-Z]*\d[A-Z\d]{7,})\b")
_PHONE_REMARK = re.compile(r"\b(?:call|ring|phone|tel|mobile|text|whatsapp)\b.*", re.I)
# Two letters, as in AB 1234 5678 9GB, and DHL's and Amazon's prefixes are part of a number.
_WORD = re.compile(
    r"(?<![\w-])(?!JJD|JVGL|TBA)(?:[^\W\d]{3,}|on|to|by|at|no|in|is|or|of)(?![\w-])[.:# ]*", re.I
)
# But before a number that has letters of its own, as in RM AB123456789GB, they name the carrier.
_INITIALS = re.compile(r"\b[A-Z]{2} (?=[A-Z]\w{9})", re.I)
_SEPARATOR = re.compile(r"[,;|()]|(?<!\S)[/&+-](?!\S)|(?<=\w{10})/(?=\w{10})")


def is_damaged(number: str) -> bool:
    return _DAMAGED.fullmatch(number) is not None


def may_be_rounded(number: str) -> bool:
    return _MAYBE_ROUNDED.fullmatch(number) is not None


def tracking_numbers(cell: str) -> list[str]:
    """The numbers in one cell, which may also hold a carrier's name, a remark or a link."""
    if _IN_THOUSANDS.fullmatch(cell):
        cell = re.sub("[,.]", "", cell)
    if cell.isalnum() or is_damaged(cell):  # as nearly every cell is
        return [cell] if _could_be_a_number(cell) else []
    if links := _LINK.findall(cell):  # one that shows no number is still of use whole
        linked = [(_NUMBER_IN_LINK.findall(link) or [link])[-1] for link in links]
        return list(dict.fromkeys([*tracking_numbers(_LINK.sub(",", cell)), *linked]))
    cell, words = _WORD.subn(",", _INITIALS.sub("", _PHONE_REMARK.sub("", cell)))
    numbers: list[str] = []
    for part in _SEPARATOR.split(cell):
        groups = part.split()  # short groups, as in 9400 1000 0000, are one number
        numbers += groups if all(len(group) >= 10 for group in groups) else ["".join(groups)]
    if words:  # the 2 of "2 boxes" is no tracking number
        numbers = [number for number in numbers if _stands_out(number)]
    return [number.removesuffix(".0") for number in numbers if _could_be_a_number(number)]


def _could_be_a_number(text: str) -> bool:
    return any(digit in text for digit in "123456789")


def _stands_out(number: str) -> bool:
    """Whether text among words is surely a tracking number, and not a count or a date."""
    return is_damaged(number) or bool(re.search(r"\w{8}|[A-Z]-?\d{5}", number))
