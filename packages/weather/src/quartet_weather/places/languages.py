"""In which languages to search for a name.

The geocoder knows each place by its main name, and by one name in the language that is asked for.
The main name of most towns is the local one, but that of many large cities is English. So
"Warszawa" is found only in Polish, and in English it is a hamlet in Ohio.

Each language costs a request to a free service, so the searches come in two groups: a few likely
ones, and the rest for a name that those do not explain.
"""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from quartet_weather.places.names import respellings

MAX_LETTER_GUESSES = 8
LIKELY_LANGUAGES = 4


class Search(NamedTuple):
    text: str
    language: str = "en"


class Language(NamedTuple):
    letters: str  # beyond a to z
    countries: str


# Languages in Latin script, in the order in which they are tried. The first four have the most
# names of cities that are also names of small towns: Roma, Genova, Londres, Nova Iorque.
LANGUAGES = {
    "de": Language("äöüß", "DE AT CH LI LU"),
    "it": Language("àèéìòù", "IT CH SM"),
    "es": Language("áéíñóúü", "ES MX AR CO CL PE VE EC CU UY GT PA"),
    "pt": Language("áàâãçéêíóôõú", "PT BR"),
    "pl": Language("ąćęłńóśźż", "PL"),
    "fr": Language("àâçéèêëîïôœùûü", "FR BE CH LU MC"),
    "nl": Language("éëï", "NL BE"),
    "cs": Language("áčďéěíňóřšťúůýž", "CZ SK"),
    "sv": Language("åäö", "SE FI"),
    "da": Language("åæø", "DK NO"),
    "ro": Language("ăâîșțşţ", "RO MD"),
    "hr": Language("čćđšž", "HR RS BA ME"),
    "tr": Language("âçğıöşü", "TR"),
    "hu": Language("áéíóöőúüű", "HU"),
    "fi": Language("äö", "FI"),
    "vi": Language("àáâãèéêìíòóôõùúýăđĩũơưạảấầẩẫậắằẳẵặẹẻẽếềểễệỉịọỏốồổỗộớờởỡợụủứừửữựỳỵỷỹ", "VN"),
}

# For other scripts: a language, and the word for "city" that its names may end in.
_SEARCHES_BY_SCRIPT = {
    "ARABIC": [("ar", ""), ("fa", ""), ("ur", "")],
    "ARMENIAN": [("hy", "")],
    "BENGALI": [("bn", "")],
    "CJK": [("ja", ""), ("zh", ""), ("ja", "都"), ("ja", "市"), ("zh", "市")],
    "CYRILLIC": [("ru", ""), ("uk", ""), ("bg", ""), ("sr", "")],
    "DEVANAGARI": [("hi", "")],
    "GEORGIAN": [("ka", "")],
    "GREEK": [("el", "")],
    "HANGUL": [("ko", ""), ("ko", "특별시"), ("ko", "광역시"), ("ko", "시")],
    "HEBREW": [("he", "")],
    "HIRAGANA": [("ja", "")],
    "KATAKANA": [("ja", "")],
    "TAMIL": [("ta", "")],
    "THAI": [("th", "")],
}

_Letters = dict[str, dict[str, str]]
"""By language: what people type, and the letter that they may mean."""

# The geocoder ignores accents, but to it these are other letters: "Tromso" is not "Tromsø".
_TYPED_AS_PAIRS: _Letters = {
    "de": {"ss": "ß", "ue": "ü", "oe": "ö", "ae": "ä"},
    "da": {"oe": "ø", "ae": "æ"},
}
# Nearly every name has one of these, and nearly always it is meant as typed.
_TYPED_AS_ONE_LETTER: _Letters = {"da": {"o": "ø"}, "pl": {"l": "ł"}, "tr": {"i": "ı"}}


def first_search(name: str) -> Search:
    return (_by_script(name) or [Search(name)])[0]


def likely_searches(name: str) -> list[Search]:
    """The few searches that find most of what the first one misses."""
    if searches := _by_script(name):
        return searches
    spellings = [name, *respellings(name)]
    with_pairs = [search for each in spellings for search in _put_back(_TYPED_AS_PAIRS, each)]
    return _in_latin_languages(name)[:LIKELY_LANGUAGES] + with_pairs[:MAX_LETTER_GUESSES]


def unlikely_searches(name: str) -> list[Search]:
    """The other letters and languages. There are up to twenty, and most find nothing new."""
    with_letters = _put_back(_TYPED_AS_ONE_LETTER, name)[:MAX_LETTER_GUESSES]
    return with_letters + _in_latin_languages(name)[LIKELY_LANGUAGES:]


def _in_latin_languages(name: str) -> list[Search]:
    """The name in each language that has all of its letters."""
    special = {letter for letter in name.lower() if letter.isalpha() and not letter.isascii()}
    return [
        Search(name, code) for code, known in LANGUAGES.items() if special <= set(known.letters)
    ]


def _put_back(letters: _Letters, name: str) -> list[Search]:
    """For a name typed without special letters: all of them put back, and each one alone."""
    if not name.isascii():
        return []
    name = name.lower()
    guesses = []
    for language, meant in letters.items():
        with_all = name
        for typed, letter in meant.items():
            with_all = with_all.replace(typed, letter)
        with_one = [
            name[: found.start()] + meant[found[0]] + name[found.end() :]
            for found in re.finditer("|".join(meant), name)
        ]
        if with_one:
            guesses += [Search(spelling, language) for spelling in [with_all, *with_one]]
    return list(dict.fromkeys(guesses))


def of_scripts(texts: Iterable[str]) -> list[str]:
    """The main languages of the scripts that these texts are in. Latin adds none."""
    return list(dict.fromkeys(search.language for text in texts for search in _by_script(text)))


def spoken_in(country_code: str) -> list[str]:
    return [code for code, known in LANGUAGES.items() if country_code in known.countries.split()]


def is_foreign(language: str, country_code: str) -> bool:
    """False for English and for other scripts, for which we list no countries."""
    return language in LANGUAGES and language not in spoken_in(country_code)


def _by_script(name: str) -> list[Search]:
    script = unicodedata.name(name[:1] or " ", "").partition(" ")[0]
    searches = _SEARCHES_BY_SCRIPT.get(script, [])
    return [Search(name + suffix, language) for language, suffix in searches]
