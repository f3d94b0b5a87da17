"""Keeping phone numbers and street addresses out of the cells that answers show.

Their own columns are never read. But people also type them after a name, or into a remark.
"""

import re

_STREETS = "st|street|rd|road|ave|avenue|lane|ln|drive|dr|way|close|court|ct|blvd|place|terrace"
# 2026-09-14, or 14.09.26 unless further pairs follow, as they do in a French phone number.
_DATE = r"\d{4}-\d\d-\d\d|\d\d?[ .-]\d\d?[ .-](?:20)?\d\d(?!\d|[ .-]\d\d+(?!:))"
_DETAILS = (
    rf"(?!{_DATE})[+(]*\d(?:[ ().-]{{0,2}}\d){{6,}}(?![\w.+-]*@)",  # 7 digits or more, in no email
    rf"\d+[a-z]?,? (?:[\w.']+ ){{1,3}}(?:{_STREETS})\b",  # 12 High Street
    r"[\w-]*(?:stra(?:ß|ss)e|str\.|weg|platz|allee) ?\d",  # Hauptstraße 5
    r"(?:flat|apt|apartment|suite|p\.? ?o\.? box)[ .#]+\d",
)
# None starts inside a word, a date or a time.
_CONTACT = re.compile(rf"(?<!\w)(?<!\d[/.:-])(?:{'|'.join(_DETAILS)})", re.I)
_AFTER_A_NAME = re.compile(r"[,;].*\d.*")


def screened(text: str) -> str:
    """The text up to the first thing that looks like a phone number or a street address."""
    found = _CONTACT.search(text)
    if not found:
        return text
    kept = text[: found.start()].rstrip(" ,;:/(-")
    return kept and f"{kept}…"


def screened_name(name: str) -> str:
    """Stricter, for a name: what follows a comma and holds a digit is no part of it."""
    return screened(_AFTER_A_NAME.sub("…", name))
