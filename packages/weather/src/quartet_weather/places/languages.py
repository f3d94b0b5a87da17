"""In which languages to search for a name.

The geocoder knows each place by its main name, and by one name in the language that is asked for.
The main name of most towns is the local one, but that of many large cities is English. So
"Warszawa" is found only in Polish, and in English it is a hamlet in Ohio.
"""

import re
import unicodedata
from typing import NamedTuple

MAX_LETTER_GUESSES = 8


class Search(NamedTuple):
    text: str
    language: str = "en"


class Language(NamedTuple):
    letters: str  # beyond a to z
    countries: str


# Languages in Latin script, in the order in which they are tried.
LANGUAGES = {
    "de": Language("äöüß", "DE AT CH LI LU"),
    "it": Language("àèéìòù", "IT CH SM"),
    "es": Language("áéíñóúü", "ES MX AR CO CL PE VE EC CU UY GT PA"),
    "pl": Language("ąćęłńóśźż", "PL"),
    "fr": Language("àâçéèêëîïôœùûü", "FR BE CH LU MC"),
    "pt": Language("áàâãçéêíóôõú", "PT BR"),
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

# The geocoder ignores accents, but to it these are other letters: "Tromso" is not "Tromsø".
# Each row is what people type, the letter that they may mean, and a language that has it.
_TYPED_FOR = [
    ("ss", "ß", "de"),
    ("ue", "ü", "de"),
    ("oe", "ö", "de"),
    ("ae", "ä", "de"),
    ("oe", "ø", "da"),
    ("ae", "æ", "da"),
    ("o", "ø", "da"),
    ("l", "ł", "pl"),
    ("i", "ı", "tr"),
]


def first_search(name: str) -> Search:
    return (_by_script(name) or [Search(name)])[0]


def in_other_languages(name: str) -> list[Search]:
    """The name in each language that has all of its letters."""
    if searches := _by_script(name):
        return searches
    special = {letter for letter in name.lower() if letter.isalpha() and not letter.isascii()}
    return [
        Search(name, code) for code, known in LANGUAGES.items() if special <= set(known.letters)
    ]


def with_other_letters(name: str) -> list[Search]:
    """For a name typed without special letters, the name with such a letter put back."""
    if not name.isascii():
        return []
    name = name.lower()
    guesses = []
    for typed, letter, language in _TYPED_FOR:
        spellings = [
            name[: found.start()] + letter + name[found.end() :]
            for found in re.finditer(typed, name)
        ]
        if len(spellings) > 1:
            spellings.append(name.replace(typed, letter))
        guesses += [Search(spelling, language) for spelling in spellings]
    return guesses[:MAX_LETTER_GUESSES]


def spoken_in(country_code: str) -> list[str]:
    return [code for code, known in LANGUAGES.items() if country_code in known.countries.split()]


def is_foreign(language: str, country_code: str) -> bool:
    """False for English and for other scripts, for which we list no countries."""
    return language in LANGUAGES and language not in spoken_in(country_code)


def _by_script(name: str) -> list[Search]:
    script = unicodedata.name(name[:1] or " ", "").partition(" ")[0]
    searches = _SEARCHES_BY_SCRIPT.get(script, [])
    return [Search(name + suffix, language) for language, suffix in searches]
