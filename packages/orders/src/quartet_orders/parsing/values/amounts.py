"""Money and quantities in any spelling as plain decimal text.

1.234 cannot be read alone, but a 12,50 anywhere among the file's amounts settles it.
"""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

_PLAIN = re.compile(r"-?[0-9]{1,15}\.[0-9]{2}")
_WHOLE_NUMBER = re.compile(r"[1-9][0-9]{0,8}")
_EXPONENT = re.compile(r"-?[0-9](?:[.,][0-9]{1,14})?E[+-]?0?[0-9]", re.I)
_DECIMALS = re.compile(r"([.,])(?:\d\d?|\d{4,})\D*$")
_WELL_FORMED = {
    ".": re.compile(r"(\d{0,15}|[1-9]\d{0,2}([, ]\d{2,3}){0,3}[, ]\d{3})(\.\d{1,15})?"),
    ",": re.compile(r"(\d{0,15}|[1-9]\d{0,2}([. ]\d{3}){1,4})(,\d{1,15})?"),
}
_THREE_DIGITS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
# A bare $ is left as it is: it could be any of twenty currencies.
_CURRENCIES = {
    "€": "EUR",
    "EURO": "EUR",
    "EUROS": "EUR",
    "£": "GBP",
    "円": "JPY",
    "R$": "BRL",
    "₹": "INR",
    "US$": "USD",
    "C$": "CAD",
    "CA$": "CAD",
    "A$": "AUD",
    "AU$": "AUD",
}
_NO_CENTS = re.compile(r"(?<=\d)[.,][-–]+")  # 12,- €
CURRENCY_IN_HEADER = re.compile(
    r"[ _(（\[]+([$€£¥円]|USD|EUR|GBP|CAD|AUD|NZD|CHF|JPY|INR|BRL)[)）\] ]*$", re.I
)


class Amount(NamedTuple):
    value: str
    currency: str = ""


def are_plain(cells: Iterable[str]) -> bool:
    """Whether these amounts need no reading, as is usual."""
    return all(map(_PLAIN.fullmatch, filter(None, cells)))


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that these amounts show to be the decimal one, if they agree."""
    marks = {found[1] for found in map(_DECIMALS.search, cells) if found}
    return marks.pop() if len(marks) == 1 else None


def currency_code(text: str) -> str:
    text = "".join(unicodedata.normalize("NFKC", text).split()).rstrip(".")
    if len(code := text.strip("$€£")) == 3 and code.isalpha():  # $12.00 USD
        return code.upper()
    return _CURRENCIES.get(text.upper(), text)


def read_amount(cell: str, mark: str | None) -> Amount:
    """Raises ValueError, with a reason that can follow the column's name."""
    if _PLAIN.fullmatch(cell):
        return Amount(cell)
    from price_parser import Price  # slow to import, and most exports have only plain amounts

    text = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("’", "'")
    text = _NO_CENTS.sub("", text).replace("\\", "¥")  # Japanese Windows stores ¥ as a backslash
    if _EXPONENT.fullmatch(text):
        return Amount(_with_cents(Decimal(text.replace(",", "."))))
    price = Price.fromstring(text)
    digits = price.amount_text or ""
    # price_parser finds a number in any text, so check that nothing else was in the cell.
    before, _, after = text.replace("'", "").partition(digits or " ")
    sign = "-" if "-" in before or "(" in before else ""
    symbol = re.sub(r"[-+( ]", "", before) + re.sub(r"[) ]", "", after)
    if not digits or not (symbol in ("", price.currency) or _is_currency(symbol, price.currency)):
        raise ValueError("is not an amount")
    return Amount(sign + _with_cents(_number(digits, mark, symbol)), currency_code(symbol))


def _is_currency(symbol: str, recognised: str | None) -> bool:
    if symbol.upper() in _CURRENCIES:
        return True
    return recognised is not None and symbol.strip("$€£.") == recognised.strip(".")


def _number(digits: str, mark: str | None, symbol: str) -> Decimal:
    if not _THREE_DIGITS.fullmatch(digits):
        marks = ".,"  # whichever way it is well formed
    elif "," in digits and symbol.endswith(("$", "£", "¥", "円")):
        marks = "."
    elif mark:
        marks = mark
    else:
        raise ValueError(f"has {digits}, whose mark could set off thousands or decimals")
    for each in marks:
        if _WELL_FORMED[each].fullmatch(digits):
            return Decimal(re.sub(rf"[^\d{each}]", "", digits).replace(each, "."))
    raise ValueError("is not an amount")


def _with_cents(number: Decimal) -> str:
    # Six places keep every real amount, and drop the error in a program's 4529.160000000001.
    whole, _, fraction = f"{number:.6f}".partition(".")
    return f"{whole}.{fraction.rstrip('0'):0<2}"


def read_quantity(cell: str, mark: str | None) -> str:
    if _WHOLE_NUMBER.fullmatch(cell):
        return cell
    try:
        amount = read_amount(re.sub(r"(?i) ?(x|pcs?\.?|units?)$", "", cell), mark)
    except ValueError:
        amount = None
    if amount is None or amount.currency:
        raise ValueError("is not a clear number")
    return amount.value.rstrip("0").rstrip(".")
