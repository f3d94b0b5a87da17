"""From metric readings to the numbers and words that are shown."""

import functools
from collections.abc import Callable
from typing import NamedTuple

from quartet_weather.results import Units

COMPASS = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"]
# Sixteen days of hours hold 2,700 readings, and most are repeats. Looking one up takes a fifth
# of the time that rounding it does.
_remembered = functools.lru_cache(2048)

Decimal = Callable[[float | None], float | None]
Whole = Callable[[float | None], int | None]


def _decimal(factor: float = 1, offset: float = 0, digits: int = 1) -> Decimal:
    @_remembered
    def convert(value: float | None) -> float | None:
        if value is None:
            return None
        rounded = round(float(value * factor + offset), digits)
        # "0" costs fewer tokens than "0.0".
        return int(rounded) if rounded.is_integer() else rounded

    return convert


def _whole(factor: float = 1, offset: float = 0) -> Whole:
    @_remembered
    def convert(value: float | None) -> int | None:
        return None if value is None else round(value * factor + offset)

    return convert


@_remembered
def compass(degrees: float | None) -> str | None:
    return None if degrees is None else COMPASS[round(degrees / 45) % 8]


one_decimal = _decimal()
whole = _whole()


class System(NamedTuple):
    units: Units
    temperature: Decimal = one_decimal
    whole_degrees: Whole = whole
    wind: Whole = whole
    rain: Decimal = one_decimal
    snow: Decimal = one_decimal


SYSTEMS = {
    "metric": System(Units("°C", "km/h", "mm", "cm", "%")),
    "imperial": System(
        Units("°F", "mph", "in", "in", "%"),
        temperature=_decimal(9 / 5, offset=32),
        whole_degrees=_whole(9 / 5, offset=32),
        wind=_whole(1 / 1.609344),
        rain=_decimal(1 / 25.4, digits=3),  # 0.1 mm must not round to a dry hour
        snow=_decimal(1 / 2.54, digits=2),
    ),
}
