"""Search options as people write them, turned into Brave's closed lists of codes.

SearXNG's provider starts from the same codes, so that both take the same spellings.
"""

import math
import re
from datetime import date, timedelta

from quartet_web_tools.errors import WebError

MAX_QUERY_CHARACTERS = 400
MAX_QUERY_WORDS = 50


def _spellings(table: str) -> dict[str, str]:
    """Each entry is Brave's code followed by the other ways to write it."""
    entries = [entry.split() for entry in table.split(",")]
    return {spelling.lower(): entry[0] for entry in entries for spelling in entry}


COUNTRIES = _spellings("""
    ALL any world worldwide global, AR argentina, AT austria, AU australia, BE belgium,
    BR brazil, CA canada, CH switzerland, CL chile, CN china, DE germany, DK denmark, ES spain,
    FI finland, FR france, GB uk united-kingdom great-britain britain england scotland wales,
    HK hong-kong, ID indonesia, IN india, IT italy, JP japan, KR korea south-korea, MX mexico,
    MY malaysia, NL netherlands holland, NO norway, NZ new-zealand, PH philippines, PL poland,
    PT portugal, RU russia, SA saudi-arabia, SE sweden, TR turkey türkiye, TW taiwan,
    US usa united-states united-states-of-america america, ZA south-africa
""")
LANGUAGES = _spellings("""
    ar arabic, bg bulgarian, bn bengali, ca catalan, cs czech, da danish, de german, en english,
    en-gb en-uk british-english, es spanish, et estonian, eu basque, fi finnish, fr french,
    gl galician, gu gujarati, he iw hebrew, hi hindi, hr croatian, hu hungarian, is icelandic,
    it italian, jp ja japanese, kn kannada, ko korean, lt lithuanian, lv latvian, ml malayalam,
    mr marathi, ms malay, nb no nn norwegian, nl dutch, pa punjabi, pl polish,
    pt-br pt portuguese brazilian-portuguese, pt-pt european-portuguese portuguese-portugal,
    ro romanian, ru russian, sk slovak, sl slovenian, sr serbian, sv swedish, ta tamil, te telugu,
    th thai, tr turkish, uk ukrainian, vi vietnamese,
    zh-hans zh chinese mandarin simplified-chinese,
    zh-hant zh-tw zh-hk zh-mo traditional-chinese chinese-traditional chinese-taiwan
""")
_PERIODS = {1: "pd", 7: "pw", 31: "pm", 365: "py"}
_DAYS = {"d": 1, "w": 7, "m": 31, "y": 365}
_SPAN = re.compile(
    r"(?:p|past|last|this)? ?(\d{1,4})? ?(h|d|w|m|y)(?:ours?|ays?|eeks?|onths?|ears?)?"
)
_DATE = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)")


def query(text: str) -> str:
    words = text.split()
    tidy = " ".join(words)
    if not words:
        raise WebError("The query is empty.")
    if len(tidy) > MAX_QUERY_CHARACTERS or len(words) > MAX_QUERY_WORDS:
        raise WebError(
            f"The query has {len(tidy)} characters and {len(words)} words; the limit is "
            f"{MAX_QUERY_CHARACTERS} characters and {MAX_QUERY_WORDS} words. Shorten it."
        )
    return tidy


def country(text: str) -> str:
    name = _hyphenated(text).removeprefix("the-")
    locale = re.fullmatch(r"[a-z]{2}-([a-z]{2})", name)
    if code := COUNTRIES.get(locale[1] if locale else name):
        return code
    raise _unknown("country", text, COUNTRIES)


def language(text: str) -> str:
    parts = _hyphenated(text).split("-")
    # Fall back from the most exact tag: zh-Hant-HK is zh-hant, and de-AT is de.
    for length in (2, 1):
        if code := LANGUAGES.get("-".join(parts[:length])):
            return code
    raise _unknown("language", text, LANGUAGES)


def freshness(text: str, today: date) -> str | None:
    """Brave's name for a period, or a range of dates. None stands for any time."""
    words = _hyphenated(text).replace("-", " ").replace("today", "day")
    if words in ("any", "all", "any time", "anytime", "all time"):
        return None
    try:
        if span := _SPAN.fullmatch(words):
            number = int(span[1] or 1)
            days = math.ceil(number / 24) if span[2] == "h" else number * _DAYS[span[2]]
            return _PERIODS.get(days) or f"{today - timedelta(days)}to{today}"
        if re.fullmatch(r"\d{4}", words):
            return f"{date(int(words), 1, 1)}to{date(int(words), 12, 31)}"
        dates = [date(*map(int, found)) for found in _DATE.findall(text)]
        if len(dates) == 1 and _DATE.sub("", text).strip().lower() in ("since", "after", "from"):
            dates.append(today)
        if len(dates) == 2 and dates[0] <= dates[1]:
            return f"{dates[0]}to{dates[1]}"
    except (ValueError, OverflowError):
        pass  # no such date; the message below covers it
    raise WebError(
        f"Cannot read freshness {text[:60]!r}. Use day, week, month, year, a span such as "
        "'3 days', 'since 2026-01-31', or two dates in order: '2026-01-01 to 2026-03-31'."
    )


def _hyphenated(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", text.replace(".", "").lower()))


def _unknown(option: str, text: str, spellings: dict[str, str]) -> WebError:
    codes = ", ".join(dict.fromkeys(spellings.values()))
    return WebError(
        f"Cannot search by {option} {text[:60]!r}. Leave it out, or use one of: {codes}."
    )
