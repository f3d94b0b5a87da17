"""Text from a shop's API. Customers and plugins write it, so it can hold anything."""

import re
from decimal import Decimal

from quartet_mcp.kit.text import without_controls

MAX_CHARACTERS = 500
MAX_DIGITS = 15


def one_line(text: str | None) -> str | None:
    """None for text that is empty."""
    line = " ".join(without_controls(text or "").split())
    if len(line) > MAX_CHARACTERS:
        return line[: MAX_CHARACTERS - 1] + "…"
    return line or None


def web_link(text: str | None) -> str | None:
    link = (text or "").strip()
    is_link = re.fullmatch(r"https?://\S{1,2000}", link, re.IGNORECASE) and link.isprintable()
    return link if is_link else None


def is_money(amount: Decimal) -> bool:
    """False for NaN, and for a number such as 1e999999 that would take a million digits."""
    return amount.is_finite() and abs(amount.adjusted()) < MAX_DIGITS
