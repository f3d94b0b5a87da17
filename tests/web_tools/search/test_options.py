"""The spellings of query, country, language and freshness that people use."""

import random
import re
from datetime import date

import pytest

from quartet_web_tools.errors import WebError
from quartet_web_tools.search import options
from tests.support import fuzz_count

TODAY = date(2026, 3, 15)


def test_countries():
    expected = {"UK": "GB", "u.k.": "GB", "gb": "GB", "en-GB": "GB", "The Netherlands": "NL"}
    expected |= {"USA": "US", " United States ": "US", "de_AT": "AT", "all": "ALL"}
    assert {typed: options.country(typed) for typed in expected} == expected
    with pytest.raises(WebError, match=r"by country 'Atlantis'.*ALL, AR"):
        options.country("Atlantis")


def test_languages():
    expected = {"ja": "jp", "ja-JP": "jp", "Japanese": "jp", "zh": "zh-hans", "zh_TW": "zh-hant"}
    expected |= {"zh-Hant-HK": "zh-hant", "zh-CN": "zh-hans", "pt": "pt-br", "pt-PT": "pt-pt"}
    expected |= {"en-US": "en", "en_GB": "en-gb", "no": "nb", "uk": "uk"}
    expected |= {"Chinese (Traditional)": "zh-hant", "Chinese (Taiwan)": "zh-hant"}
    expected |= {"Portuguese (Portugal)": "pt-pt"}
    assert {typed: options.language(typed) for typed in expected} == expected
    with pytest.raises(WebError, match="by language 'Klingon'"):
        options.language("Klingon")


@pytest.mark.parametrize(
    ("spellings", "meant"),
    [
        (["day", "pd", "Today", "24h", "past 24 hours"], "pd"),
        (["week", "pw", "past_week", "last week", "7d", "7 days"], "pw"),
        (["month", "pm", "this month"], "pm"),
        (["YEAR", "py"], "py"),
        (["3 days", "72h", "since 2026-03-12"], "2026-03-12to2026-03-15"),
        (["2025", "2025-01-01to2025-12-31", "2025/1/1 - 2025/12/31"], "2025-01-01to2025-12-31"),
        (["any", "all time"], None),
    ],
)
def test_freshness(spellings, meant):
    assert {options.freshness(typed, TODAY) for typed in spellings} == {meant}


@pytest.mark.parametrize(
    "typed",
    ["soon", "01/02/2026", "before 2026-01-01", "2026-02-30to2026-03-01", "2026-03-01to2026-01-01"],
)
def test_unclear_freshness_is_not_guessed(typed):
    with pytest.raises(WebError, match="Use day, week"):
        options.freshness(typed, TODAY)


def test_the_query_limits():
    assert options.query("x" * 400) == "x" * 400
    assert options.query(" x\n" * 50) == " ".join("x" * 50)
    for typed, cause in [("x" * 401, "401 characters"), ("x " * 51, "51 words"), (" ", "empty")]:
        with pytest.raises(WebError, match=cause):
            options.query(typed)


def test_fuzz_freshness_is_one_that_brave_takes_or_a_clear_error():
    rng = random.Random(7)
    bits = [*" -/.pdwmyh0٣", "to", "since ", "2026", "9999", "2026-01-31", "0001-1-1", "years"]
    for _ in range(fuzz_count(3000)):
        try:
            sent = options.freshness("".join(rng.choices(bits, k=rng.randrange(5))), TODAY)
        except WebError:
            continue
        assert re.fullmatch(r"p[dwmy]|\d{4}-\d\d-\d\dto\d{4}-\d\d-\d\d", sent, re.ASCII)
