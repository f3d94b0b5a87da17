"""Dates in any spelling as ISO text, a whole column at a time.

03/04/26 cannot be read alone, but a 25/04/26 anywhere in its column settles it. Times stay as
the shop's clock showed them, so that an order keeps the day that its customer knows.
"""

import functools
import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from quartet_mcp.kit.text import fold


class AsWritten(str):
    """A date that could not be read with certainty, so it is shown but never compared."""

    __slots__ = ()


class NotADate(AsWritten):
    """A remark or a slip in a date column."""

    __slots__ = ()


Evidence = set[tuple[str, bool]]
"""Pairs of a spelling, such as "/yy", and whether a date so spelt had its day first."""

_NUMERIC = re.compile(r"(?<![\d./-])(\d\d?)[./ -] ?(\d\d?)[./ -] ?(\d{4}|\d\d)(?![\d:])")
_CLOCK = re.compile(
    r"(?:T|,? (?:at |um |à )?)(\d\d?)([:h]\d\d|(?= ?[ap]m\b))(:\d\d)?(?:\.\d+)?(?: ?([ap])\.?m\.?)?"
    r"(?: ?(?:Z|UTC|Uhr|[A-Z]{2,3}T))?(?: ?[+-]\d\d(?::?\d\d)?)?",
    re.I | re.A,
)
_ISO_START = re.compile(r"\d{4}-\d\d-\d\d(?:[ T]\d\d:)?", re.A)
_ISO_DAY = re.compile(r"(?:19|20)\d\d-?\d\d-?\d\d")
_YEAR_FIRST = re.compile(r"\d{4}[./-]\d\d?[./-]\d\d?")
_NAMED_MONTH = re.compile(
    r"(?:[a-z]{3,9},? )?"  # the weekday
    r"(?:\d\d?(?:st|nd|rd|th)?(?: of)?[ ./-]*[a-z]{3,9}[ .,/-]*(?:\d{4}|\d\d)"  # 10-Dez-25
    r"|[a-z]{3,9}[ ./-]+\d\d?(?:st|nd|rd|th)?[ .,/-]+\d{4}"  # Sep 8, 2026
    r"|[a-z]{3}-\d\d-\d\d)"  # Sep-08-26
)
_SERIAL = re.compile(r"[3-6]\d{4}(?:[.,]\d+)?")  # spreadsheets' days since 1900: 1982 to 2091
_JAPANESE = re.compile(r"(\d{4})年 ?(\d\d?)月 ?(\d\d?)日(?: ?\(.\))?")
# In German, French, Spanish, Italian, Portuguese and Dutch, without accents.
_MONTH_NAMES = {
    "jan": "januar janvier janv enero ene gennaio gen janeiro januari",
    "feb": "februar fevrier fevr fev febrero febbraio fevereiro februari",
    "mar": "marz mrz mars marzo marco maart mrt",
    "apr": "avril avr abril abr aprile",
    "may": "mai mayo maggio mag maio mei",
    "jun": "juni juin junio giugno giu junho",
    "jul": "juli juillet juil julio luglio lug julho",
    "aug": "aout agosto ago augustus",
    "sep": "septembre septiembre settembre set setembro",
    "oct": "oktober okt octobre octubre ottobre ott outubro out",
    "nov": "novembre noviembre novembro",
    "dec": "dezember dez decembre diciembre dic dicembre dezembro",
}
# In English and the same six languages. "Mar" is a Tuesday only if a day and a month follow it.
_WEEKDAY = re.compile(
    r"^(?:mo|di|mi|do|fr|sa|so|ma|wo|vr|za|zo"
    r"|(?:mon|tue|wed|thu|fri|sat|sun|die|mit|don|fre|sam|son|lun|mar|mer|jeu|ven|dim|mie|jue|vie"
    r"|sab|dom|gio|seg|ter|qua|qui|sex|maa|din|woe|vri|zat|zon)[a-z]*(?:-feira)?)[., ]+"
    r"(?=\d\d?(?:er)?[ ./-]+(?:[a-z]|\d\d?[ ./-]+\d))"
)
_IN_ENGLISH = {name: month for month, names in _MONTH_NAMES.items() for name in names.split()}


def day_of(date: str) -> str:
    """The ISO day of a date that was read, or "" if it has none that can be compared."""
    return "" if isinstance(date, AsWritten) else date[:10]


def moment_of(date: str) -> str:
    """Like `day_of`, with the time if there is one."""
    return "" if isinstance(date, AsWritten) else date[:19].replace("T", " ")


def shown_date(date: str) -> str | None:
    return day_of(date) or str(date) or None


@functools.lru_cache(maxsize=1024)
def is_a_date(cell: str) -> bool:
    return not isinstance(_read_day(_split(cell)[0], None), NotADate)


def is_iso(cells: list[str]) -> bool:
    """Whether dates need no reading, as is usual. Only their distinct hours are looked at."""
    if max(map(len, cells), default=0) > len("2026-09-01T10:15:00.123456+02:00"):
        return False
    starts = {cell[:14] for cell in cells if cell}  # as far as "2026-09-01 10:"
    if not all(map(_ISO_START.fullmatch, starts)):
        return False
    days = {start[:10] for start in starts}
    return not any(isinstance(_read_day(day, None), AsWritten) for day in days)


def evidence_in(cells: Iterable[str]) -> Evidence:
    """What a column's telling dates, such as 25/04/26, show of each spelling in it."""
    evidence = set()
    for found in filter(None, map(_NUMERIC.search, set(cells))):
        a, b = int(found[1]), int(found[2])
        if 0 < min(a, b) <= 12 < max(a, b) <= 31:
            evidence.add((_spelling(found), a > b))
    return evidence


def read_dates(
    cells: list[str], in_column: Evidence, in_file: Evidence, otherwise: bool | None
) -> list[str]:
    def day_first(spelling: str) -> bool | None:
        # A spreadsheet rewrites only the dates that it understood, so a column can hold two
        # spellings with different orders. The closest evidence decides, if it agrees.
        seen = (
            {order for each, order in in_column if each == spelling}
            or {order for each, order in in_file if each == spelling}
            or {order for _, order in in_file}
        )
        return seen.pop() if len(seen) == 1 else otherwise

    @functools.cache
    def read_day(text: str) -> str:
        numeric = _NUMERIC.search(text)
        return _read_day(text, day_first(_spelling(numeric)) if numeric else None)

    @functools.lru_cache(maxsize=256)
    def read(cell: str) -> str:
        text, clock = _split(cell)
        day = read_day(text)
        return type(day)(cell) if isinstance(day, AsWritten) else day + clock

    return [cell and read(cell) for cell in cells]


def _spelling(numeric: re.Match[str]) -> str:
    return numeric.string[numeric.end(1)] + "y" * len(numeric[3])


def _split(cell: str) -> tuple[str, str]:
    """A cell's date, and its time as " HH:MM:SS" if it has one."""
    if not (clock := _CLOCK.search(cell)):
        return cell, ""
    hour = int(clock[1])
    if clock[4]:
        hour = hour % 12 + (12 if clock[4] in "pP" else 0)
    time = f" {hour:02}:{clock[2][1:] or '00'}{clock[3] or ':00'}"
    return cell[: clock.start()] + cell[clock.end() :], time


def _read_day(text: str, day_first: bool | None) -> str:
    try:
        if _SERIAL.fullmatch(text):
            return str(date(1899, 12, 30) + timedelta(int(text[:5])))
        if numeric := _NUMERIC.search(text):
            return _read_numeric(text, numeric, day_first)
        return str(date.fromisoformat(text) if _ISO_DAY.fullmatch(text) else _read_spelt(text))
    except (ValueError, ArithmeticError):
        return NotADate(text)


def _read_numeric(text: str, numeric: re.Match[str], day_first: bool | None) -> str:
    if _without_weekday(text).strip(" ,.") != numeric[0]:
        raise ValueError("a remark that holds a date")
    a, b, year = map(int, numeric.groups())
    if max(a, b) > 12 or a == b:
        day_first = a > b
    month, day = (b, a) if day_first else (a, b)
    found = date(year + 2000 if year < 100 else year, month, day)
    return AsWritten(text) if day_first is None else str(found)


def _without_weekday(text: str) -> str:
    return _WEEKDAY.sub("", fold(text))


def _read_spelt(text: str) -> date:
    """A date with its month in letters or its year first."""
    from dateutil import parser  # type: ignore[import-untyped]  # slow to import, and rarely needed

    plain = _JAPANESE.sub(r"\1/\2/\3", _without_weekday(text))
    plain = plain.replace(" de ", " ").replace("1er ", "1 ")
    english = re.sub("[a-z]+", lambda word: _IN_ENGLISH.get(word[0], word[0]), plain)
    # dateutil would make a date of a range such as "3-5 Oct", so only clear shapes reach it.
    if not _YEAR_FIRST.fullmatch(english) and not _NAMED_MONTH.fullmatch(english):
        raise ValueError("not one whole date")
    found: datetime = parser.parse(english, default=datetime(1, 1, 1), ignoretz=True)
    if found.year < 1900:
        raise ValueError("no year")
    return found.date()
