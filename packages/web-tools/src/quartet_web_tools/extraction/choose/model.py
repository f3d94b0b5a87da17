"""The learned scorer: how likely each passage is to be main content.

`model.json` holds the hints' weights and fifty small decision trees over the rows of
`features`. bench/extraction_train.py writes it.
"""

import functools
import json
from dataclasses import dataclass
from importlib import resources
from typing import Any

from quartet_web_tools.extraction.choose.features import Row, features_of, probability
from quartet_web_tools.extraction.choose.hints import hints_of
from quartet_web_tools.extraction.choose.passages import Layout

Tree = float | list[Any]  # log-odds, or [column, threshold, tree if at most, tree if above]


@dataclass(frozen=True)
class Model:
    names: dict[str, float]
    words: dict[str, float]
    trees: list[Tree]

    def score(self, layout: Layout) -> list[float]:
        rows = features_of(layout, hints_of(layout, self.names, self.words))
        scores = [0.0] * len(layout.passages)
        for number, row in rows.items():
            scores[number] = probability(self._log_odds(row))
        return scores

    def _log_odds(self, row: Row) -> float:
        total = 0.0
        for tree in self.trees:
            while isinstance(tree, list):
                column, threshold, at_most, above = tree
                tree = at_most if row[column] <= threshold else above
            total += tree
        return total


@functools.cache
def trained_model() -> Model:
    return Model(**json.loads(resources.files(__package__).joinpath("model.json").read_bytes()))
