"""Train the model that scores a page's blocks, on the pages that are not held out.

uv run --with lightgbm --with scikit-learn python -m bench.extraction_train FOLDER
"""

import argparse
import json
import math
import re
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import lightgbm
import numpy as np
from selectolax.lexbor import LexborHTMLParser
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from bench.extraction_data import HELP, Page, load_pages
from quartet_web_tools import extraction
from quartet_web_tools.extraction.blocks import Outline
from quartet_web_tools.extraction.choose.features import features_of
from quartet_web_tools.extraction.choose.hints import INHERITED, hints_of, name_words, text_words
from quartet_web_tools.extraction.head import title_of
from quartet_web_tools.extraction.page import read_outline

FEWEST_SITES = 15  # a word that fewer sites use would be a rule for those sites
FOLDS = 8
TREES = 36
BOOSTING = {
    "objective": "cross_entropy",
    "boost_from_average": False,
    "learning_rate": 0.2,
    "num_leaves": 16,
    "max_depth": 4,
    "min_data_in_leaf": 200,
    "feature_fraction": 0.5,
    "lambda_l2": 100,
    "max_bin": 31,
    "deterministic": True,
    "num_threads": 1,
    "verbose": -1,
}
Weights = dict[str, float]


@dataclass
class Example:
    site: str
    outline: Outline
    labels: np.ndarray  # the share of each block that is in the truth
    stakes: np.ndarray  # about how far each block can move the page's F1


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def labels_of(blocks: list[list[str]], truth: str) -> list[float]:
    """Find blocks in the truth by runs of four words, or short ones as a whole line."""
    wanted = words_of(truth)
    runs = {tuple(wanted[i : i + 4]) for i in range(len(wanted))}
    lines = {tuple(words_of(line)) for line in truth.split("\n")} - {()}
    page = [word for block in blocks for word in block]
    found = np.zeros(len(page))
    for i in range(len(page)):
        if tuple(page[i : i + 4]) in runs:
            found[i : i + 4] = 1
    parts = np.split(found, np.cumsum([len(block) for block in blocks])[:-1])
    labels = [
        max(part.sum() / max(1, len(block)), 0.9 * (tuple(block) in lines))
        for block, part in zip(blocks, parts, strict=True)
    ]
    # Each word of the truth is spent once, so the second copy of a block is not content.
    unspent = Counter(wanted)
    for i in sorted(range(len(blocks)), key=lambda i: -labels[i]):
        if labels[i] > 0.5:
            spent = Counter(blocks[i]) & unspent
            unspent.subtract(spent)
            labels[i] = spent.total() / len(blocks[i])
    return labels


def example_of(page: Page) -> Example:
    tree = LexborHTMLParser(page.html)
    outline = read_outline(tree, title_of(tree))
    blocks = [words_of(block.text) for block in outline.blocks]
    sizes = np.array([len(block) for block in blocks])
    stakes = sizes / (len(words_of(page.truth)) + 0.15 * sizes.sum() + 50)
    labels = labels_of(blocks, page.truth) if blocks else []
    return Example(page.site, outline, np.array(labels), stakes)


def hint_counts(outline: Outline) -> list[Counter[str]]:
    """What `hints_of` multiplies the weights by, for each block. Names start with a dot."""
    paths: list[Counter[str]] = []
    for box in outline.boxes:
        inherited = paths[box.parent.number] if box.parent else {}
        paths.append(Counter({name: count * INHERITED for name, count in inherited.items()}))
        paths[-1].update(f".{word}" for word in name_words(box.tag, box.names))
    return [paths[block.box.number] + Counter(text_words(block)) for block in outline.blocks]


class HintTrainer:
    def __init__(self, examples: list[Example]) -> None:
        counts = [hint_counts(example.outline) for example in examples]
        sites = defaultdict(set)
        for example, rows in zip(examples, counts, strict=True):
            for word in set().union(*rows):
                sites[word].add(example.site)
        common = {word: 1 for word, users in sites.items() if len(users) >= FEWEST_SITES}
        self.vocabulary = DictVectorizer().fit([common])
        self.rows = self.vocabulary.transform(row for rows in counts for row in rows)
        self.labels = np.concatenate([example.labels for example in examples]) > 0.5
        weights = np.concatenate([e.stakes**0.5 / (e.stakes**0.5).sum() for e in examples])
        self.weights = weights / weights.mean()

    def fit(self, use: np.ndarray) -> tuple[Weights, Weights]:
        """The weights of names and of words, from the blocks that `use` marks."""
        regression = LogisticRegression(C=0.04, fit_intercept=False, max_iter=300)
        regression.fit(self.rows[use], self.labels[use], self.weights[use])
        pairs = zip(self.vocabulary.feature_names_, regression.coef_[0].tolist(), strict=True)
        weights = {word: round(weight, 2) for word, weight in pairs if abs(weight) >= 0.02}
        names = {word[1:]: weight for word, weight in weights.items() if word[0] == "."}
        return names, {word: weight for word, weight in weights.items() if word[0] != "."}


def train(pages: list[Page]) -> dict[str, object]:
    examples = [example for example in map(example_of, pages) if example.stakes.any()]
    trainer = HintTrainer(examples)
    folds = [zlib.adler32(example.site.encode()) % FOLDS for example in examples]
    block_folds = np.repeat(folds, [len(example.labels) for example in examples])
    # The trees must see hints as they are on new sites, so each site's come from the others.
    hints_without = [trainer.fit(block_folds != fold) for fold in range(FOLDS)]

    rows, labels, weights = [], [], []
    for example, fold in zip(examples, folds, strict=True):
        names, words = hints_without[fold]
        tags = {name: weight for name, weight in names.items() if name[0] == "<"}
        signs = {word: weight for word, weight in words.items() if not word.isalpha()}
        # Each page also stands for one in another language, and one with no telling names.
        for known, weight in (((names, words), 1), ((names, signs), 0.25), ((tags, words), 0.25)):
            rows.append(np.array(features_of(example.outline, hints_of(example.outline, *known))))
            labels.append(example.labels)
            weights.append(example.stakes * weight)
    weight = np.concatenate(weights)
    data = lightgbm.Dataset(np.vstack(rows), np.concatenate(labels), weight=weight / weight.mean())
    booster = lightgbm.train(BOOSTING, data, TREES)
    trees = [compact(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]

    names, words = trainer.fit(block_folds >= 0)
    return {"names": names, "words": words, "columns": booster.num_feature(), "trees": trees}


def compact(node: dict) -> object:
    if "leaf_value" in node:
        return round(float(node["leaf_value"]), 3)
    branches = compact(node["left_child"]), compact(node["right_child"])
    # Rounded down, since LightGBM splits zero from the negative numbers at -1e-35.
    return [node["split_feature"], math.floor(node["threshold"] * 10_000) / 10_000, *branches]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help=HELP)
    model = train([page for page in load_pages(parser.parse_args().folder) if not page.held_out])
    text = json.dumps(model, ensure_ascii=False, separators=(",", ":"))
    Path(extraction.__file__).with_name("choose").joinpath("model.json").write_text(
        text + "\n", encoding="utf-8"
    )


if __name__ == "__main__":
    main()
