"""The learned scorer: how likely each block is to be main content.

`model.json` holds the hints' weights and a few dozen small decision trees over the rows of
`features`. bench/extraction_train.py writes it.
"""

import functools
from importlib import resources
from typing import Any

import msgspec

from quartet_web_tools.extraction.blocks import Outline
from quartet_web_tools.extraction.features import Row, features_of, probability
from quartet_web_tools.extraction.hints import hints_of


class Model(msgspec.Struct):
    names: dict[str, float]
    words: dict[str, float]
    trees: list[Any]  # a tree is its log-odds, or [column, threshold, tree if at most, tree if not]

    def score(self, outline: Outline) -> list[float]:
        rows = features_of(outline, hints_of(outline, self.names, self.words))
        return [self.judge(row) for row in rows]

    def judge(self, row: Row) -> float:
        log_odds = 0.0
        for tree in self.trees:
            while type(tree) is list:
                column, threshold, at_most, above = tree
                tree = at_most if row[column] <= threshold else above
            log_odds += tree
        return probability(log_odds)


@functools.cache
def trained_model() -> Model:
    data = resources.files(__package__).joinpath("model.json").read_bytes()
    return msgspec.json.decode(data, type=Model)
