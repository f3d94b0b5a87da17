"""Comparing order numbers as people type them."""

import re
import unicodedata

_BEFORE_A_NUMBER = re.compile(r"^(?:order(?: no\.?| number| id)?[ :#]+|n[or](?:\.| ))?[#' ]*")
_THOUSANDS_MARK = re.compile(r"(?<=\d)[, ](?=\d{3}\b)")
_IDLE_SPACE = re.compile(r"(?<!\d) | (?!\d)")  # but orders "12 3" and "1 23" are two orders


def order_key(typed: str) -> str:
    """One spelling for `1042`, `#1042`, `Order 1,042` and `1042.0`. Leading zeros count."""
    bare = typed.lstrip("#")
    if bare.isdigit() and bare.isascii():
        return bare
    text = unicodedata.normalize("NFKC", typed.replace("№", "#")).casefold().strip()
    text = " ".join(re.sub("[‐-―−]", "-", text).split())  # mail programs turn hyphens into dashes
    text = _BEFORE_A_NUMBER.sub("", text).removesuffix(".0")
    return _IDLE_SPACE.sub("", _THOUSANDS_MARK.sub("", text))
