"""Open-Meteo's place search, by the rules in its source (open-meteo/geocoding-api).

A place is found by its main name, an alias, a postcode, or its name in the language asked for.
Names match by prefix, and two characters only match whole. Case and accents are ignored, but not
hyphens, and not letters such as ø or ß. The text after a comma must name the place's region.
"""

import math
import unicodedata

from stand_ins.weather.gazetteer import PLACES


def search(query, places=PLACES):
    name, _, region = query["name"].partition(", ")
    language = query.get("language", "en")
    ranked = []
    for place in places:
        shown = _translated(place, language)
        names = [
            place["name"],
            shown["name"],
            *place.get("aliases", []),
            *place.get("postcodes", []),
        ]
        closeness = max(_closeness(_fold(name), _fold(known)) for known in names)
        if closeness and region in ("", shown.get("admin1"), shown.get("country")):
            size = 1 / (1 + 25 * math.exp(-place.get("population", 0) / 50_000))
            ranked.append((closeness + size, shown))
    ranked.sort(key=lambda entry: -entry[0])
    results = [shown for _, shown in ranked[: int(query.get("count", 10))]]
    return {"generationtime_ms": 0.5} | ({"results": results} if results else {})


def get(query, places=PLACES):
    for place in places:
        if place["id"] == int(query["id"]):
            return _translated(place, query.get("language", "en"))
    return {"error": True, "reason": "Location ID not found."}


def _translated(place, language):
    shown = place | place.get("translations", {}).get(language, {})
    return {key: value for key, value in shown.items() if key not in ("translations", "aliases")}


def _closeness(typed, known):
    is_found = known == typed or (len(typed) > 2 and known.startswith(typed))
    return 1.5 / (len(known) - len(typed) + 1) if is_found and len(typed) > 1 else 0


def _fold(text):
    letters = unicodedata.normalize("NFD", text.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
