"""Reading dice notation and rolling the dice. Nothing here knows of MCP."""

import random
import re

import msgspec


class DiceError(Exception):
    """The message says what to ask for instead."""


class Roll(msgspec.Struct):
    faces: list[int]
    total: int


class Cup:
    def __init__(self, seed: int | None) -> None:
        self._random = random.Random(seed)

    def roll(self, dice: str) -> Roll:
        found = re.fullmatch(r"([1-9][0-9]?)?d([1-9][0-9]{0,2})", dice.strip().lower())
        if not found:
            raise DiceError("Write dice as 2d6: up to 99 dice, with up to 999 sides.")
        count, sides = int(found[1] or 1), int(found[2])
        faces = [self._random.randint(1, sides) for _ in range(count)]
        return Roll(faces, sum(faces))
