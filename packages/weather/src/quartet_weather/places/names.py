"""When two spellings are the same name: accents, hyphens and short forms do not count."""

import functools
import re
import unicodedata

from quartet_mcp.kit.text import fold

_SHORT_WORDS = {"saint": "st", "sainte": "ste", "mount": "mt", "fort": "ft"}
_REGION_WORDS = {"the", "of", "and", "state", "province", "region", "county", "prefecture"}


def tidy(text: str) -> str:
    """Undo what keyboards and copying add: wide commas, odd spaces, quotes, control codes."""
    letters = unicodedata.normalize("NFKC", text)
    words = "".join(c for c in letters if c.isprintable() or c.isspace()).split()
    return " ".join(words).strip('"“”?! ')


@functools.lru_cache(4096)
def name_key(name: str) -> str:
    """The same text for "St. Étienne" and "saint-etienne", and for "Köln" and "Koeln"."""
    letters = re.sub("[.']|(?<=[aou])e", "", fold(name))
    return " ".join(_SHORT_WORDS.get(word, word) for word in re.findall(r"\w+", letters))


@functools.lru_cache(4096)
def region_key(name: str) -> str:
    """The same text for "County Cork" and "cork". A code keeps every letter: "AE" is not "A"."""
    if len(name) <= 3:
        return "" if name.lower() in _REGION_WORDS else fold(name).replace(".", "")
    return " ".join(word for word in name_key(name).split() if word not in _REGION_WORDS)


def respellings(name: str) -> list[str]:
    """Other ways to join and shorten a name's words, which the geocoder tells apart."""
    full_words = {short: full for full, short in _SHORT_WORDS.items()}
    typed_words = re.split("[ -]+", name.replace("’", "'"))
    words = [full_words.get(word.lower().rstrip("."), word) for word in typed_words]
    spellings = [" ".join(words), "-".join(words)]
    spellings.append(name.replace("'", "’"))  # GeoNames has both apostrophes
    if len(words) > 2:
        spellings.append(f"{words[0]} {'-'.join(words[1:])}")  # La Roche-sur-Yon
    if words[0].lower() == "saint":
        spellings += [" ".join([short, *words[1:]]) for short in ("St.", "St", "Sankt")]
    return [spelling for spelling in dict.fromkeys(spellings) if spelling != name]
