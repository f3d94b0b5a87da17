"""The learned scorer: how likely each block is to be main content.

`model.json` holds the hints' weights and a few dozen small decision trees over the rows of
`features`. bench/extraction_train.py writes it.
"""

import functools
import json
from collections.abc import Callable
from importlib import resources
from itertools import starmap
from typing import Any

from quartet_web_tools.extraction.blocks import Outline
from quartet_web_tools.extraction.choose.features import features_of, probability
from quartet_web_tools.extraction.choose.hints import hints_of

Tree = float | list[Any]  # log-odds, or [column, threshold, tree if at most, tree if above]


class Model:
    def __init__(
        self, names: dict[str, float], words: dict[str, float], columns: int, trees: list[Tree]
    ) -> None:
        self.names = names
        self.words = words
        # As one expression the trees run three times faster than a loop can walk them.
        # Only numbers from our own file go into it, and nothing from any page.
        row = ", ".join(f"x{column}" for column in range(columns))
        source = f"lambda {row}: " + " + ".join(map(_expression, trees))
        self.log_odds: Callable[..., float] = eval(source)

    def score(self, outline: Outline) -> list[float]:
        rows = features_of(outline, hints_of(outline, self.names, self.words))
        return [probability(odds) for odds in starmap(self.log_odds, rows)]


def _expression(tree: Tree) -> str:
    if not isinstance(tree, list):
        return f"{tree:f}"
    column, threshold, at_most, above = tree
    return f"({_expression(at_most)} if x{column:d} <= {threshold:f} else {_expression(above)})"


@functools.cache
def trained_model() -> Model:
    return Model(**json.loads(resources.files(__package__).joinpath("model.json").read_bytes()))
