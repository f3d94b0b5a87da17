"""Stems for languages other than English, so that лопата finds лопату and Haus finds Häuser.

Nobody says which language a note is in. Cyrillic, Greek and Arabic words show theirs by their
letters. Latin words are stemmed for each language whose commonest words the text uses, and for
all of them if the text is too short to tell. English is left to the main index, which has a stemmer
of its own, so English ranking does not depend on anything here.
"""

import functools
import re

import Stemmer  # type: ignore[import-not-found]

_COMMON_WORDS = {
    "english": "the and that with this what from are not you have which when where how about",
    "catalan": "els les amb per que del una als és però això aquest més",
    "czech": "je se na že pro jsem jako ale jsou nebo které také když",
    "danish": "og det til er på af med ikke som har jeg den skal",
    "dutch": "het een van en dat niet voor met zijn op ook naar ik",
    "finnish": "ja ei että oli ovat mutta kun myös tai jos voit kanssa on",
    "french": "le la les des et est une dans pour que pas du vous avec",
    "german": "der die das und ist nicht mit ein eine den für auf ich zu",
    "hungarian": "az és hogy nem egy van meg vagy csak már ez ha",
    "italian": "il la di che per non una con del della sono gli è le",
    "norwegian": "og det til er på av med ikke som har jeg den skal",
    "polish": "się nie na jest że do jak ale dla lub oraz przez aby",
    "portuguese": "os que não uma para com do da em um por é no",
    "romanian": "și în la cu pentru nu este care pe din sau un",
    "spanish": "el la los las que del una por con para es en un",
    "swedish": "och det att är på av med inte som har jag för till",
    "turkish": "ve bir bu için ile değil çok daha olarak veya gibi ama",
}
_MARKERS = {language: frozenset(words.split()) for language, words in _COMMON_WORDS.items()}
_ENOUGH_MARKERS = 4
_ACCENTED = "\u00df-\u00f6\u00f8-\u024f"
_LATIN_WORD = f"[a-z{_ACCENTED}]+"
_OTHER_SCRIPTS = {
    "russian": "[\u0430-\u045f\u0491]{3,}",
    "greek": "[\u0390-\u03ce]{3,}",
    "arabic": "[\u0621-\u064a\u066e-\u06d3]{3,}",
}
# Ukrainian has no stemmer, but in Russian letters most of its endings are Russian ones.
_AS_RUSSIAN = str.maketrans("іїєё", "ииее")
# The Arabic stemmer expects exact spelling, which we have folded away. It then gives a noun one
# stem with its article and another without. So each word is also cut by this simpler rule.
_ARABIC_ARTICLE = "(?:[وبكف]?ال|لل)"
_ARABIC_ENDING = "(?:ها|ان|ات|ون|ين|يه|ه|ي)"
_ARABIC_AFFIXES = f"^{_ARABIC_ARTICLE}?(.{{3,}}?){_ARABIC_ENDING}?$"
_SHORTEST_STEM = 3


def languages_of(text: str) -> list[str]:
    """The languages other than English that the Latin words in lower-case text may be in."""
    words = set(text.split())
    hits = {language: len(markers & words) for language, markers in _MARKERS.items()}
    most = max(hits.values())
    english = hits.pop("english")
    if most >= _ENOUGH_MARKERS:
        return [language for language, count in hits.items() if count >= max(3, most / 3)]
    is_plain_english = english > max(hits.values()) and not re.search(f"[{_ACCENTED}]", text)
    return [] if is_plain_english else list(hits)


def of(text: str, languages: list[str]) -> tuple[set[str], int]:
    """The stems in lower-case text, and how many different words they came from."""
    latin = set(re.findall(_LATIN_WORD, text)) if languages else set()
    words_by_language = dict.fromkeys(languages, latin)
    if not text.isascii():
        text = text.translate(_AS_RUSSIAN)
        for language, word in _OTHER_SCRIPTS.items():
            words_by_language[language] = set(re.findall(word, text))
    stems: set[str] = set()
    stemmed: set[str] = set()
    for language, words in words_by_language.items():
        if words:
            stems.update(_stemmer(language).stemWords(words))
            stemmed |= words
    for word in words_by_language.get("arabic", ()):
        stems.add(re.sub(_ARABIC_AFFIXES, r"\1", word))
    return {stem for stem in stems if len(stem) >= _SHORTEST_STEM}, len(stemmed)


@functools.cache
def _stemmer(language: str) -> Stemmer.Stemmer:
    return Stemmer.Stemmer(language, 0)  # its own cache is slower than stemming again
