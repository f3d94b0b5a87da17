"""Train the model that scores a page's passages, on the pages that are not held out.

uv run --with lightgbm --with scikit-learn python -m bench.extraction_train FOLDER
"""

import argparse
import json
import math
import zlib
from collections import Counter, defaultdict
from pathlib import Path

import lightgbm
import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from bench.extraction_data import HELP, MANUALS, Page, load_manual, load_multilingual, load_pages
from bench.extraction_labels import Example, example_of
from quartet_web_tools.extraction import choose
from quartet_web_tools.extraction.choose.features import features_of
from quartet_web_tools.extraction.choose.hints import INHERITED, hints_of, name_clues, text_clues
from quartet_web_tools.extraction.choose.passages import Layout

FEWEST_SITES = 15  # a word that fewer sites use would be a rule for those sites
FOLDS = 5
MANUAL_SAMPLE = 4  # one page in this many
WEIGHTS = {"multilingual": 2, **dict.fromkeys(MANUALS, 0.4)}  # of a page, where WCXB's is 1
TREES = 50
BOOSTING = {
    "objective": "cross_entropy",
    "boost_from_average": False,
    "learning_rate": 0.16,
    "num_leaves": 20,
    "max_depth": 5,
    "min_data_in_leaf": 100,
    "feature_fraction": 0.5,
    "lambda_l2": 100,
    "max_bin": 31,
    "deterministic": True,
    "num_threads": 1,
    "verbose": -1,
}
Weights = dict[str, float]


def clue_counts(layout: Layout) -> list[dict[str, float]]:
    """What `hints_of` multiplies the weights by, for each passage. Names start with a space."""
    paths: list[Counter[str]] = []
    for template in layout.templates:
        inherited = paths[template.parent.number] if template.parent else {}
        paths.append(Counter({name: count * INHERITED for name, count in inherited.items()}))
        paths[-1].update(f" {word}" for word in name_clues(template.box))
    return [
        {**paths[passage.template.number], **dict.fromkeys(text_clues(passage), 1)}
        for passage in layout.passages
    ]


class HintTrainer:
    def __init__(self, examples: list[Example]) -> None:
        counts = [clue_counts(example.layout) for example in examples]
        sites = defaultdict(set)
        for example, rows in zip(examples, counts, strict=True):
            for clue in set().union(*rows):
                sites[clue].add(example.site)
        common = {clue: 1 for clue, users in sites.items() if len(users) >= FEWEST_SITES}
        self.vocabulary = DictVectorizer().fit([common])
        self.rows = self.vocabulary.transform(row for rows in counts for row in rows)
        self.labels = np.concatenate([example.labels for example in examples]) > 0.5
        self.folds = np.concatenate([[fold_of(e)] * len(e.labels) for e in examples])
        weights = np.concatenate([e.stakes**0.5 / (e.stakes**0.5).sum() for e in examples])
        self.weights = weights / weights[weights > 0].mean()

    def fit(self, without_fold: int | None = None) -> tuple[Weights, Weights]:
        """The weights of names and of words."""
        use = (self.folds != without_fold) & (self.weights > 0)
        regression = LogisticRegression(C=0.1, fit_intercept=False, max_iter=300)
        regression.fit(self.rows[use], self.labels[use], self.weights[use])
        pairs = zip(self.vocabulary.feature_names_, regression.coef_[0].tolist(), strict=True)
        weights = {clue: round(weight, 2) for clue, weight in pairs if abs(weight) >= 0.02}
        names = {clue[1:]: weight for clue, weight in weights.items() if clue[0] == " "}
        return names, {clue: weight for clue, weight in weights.items() if clue[0] != " "}


def fold_of(example: Example) -> int:
    return zlib.adler32(example.site.encode()) % FOLDS


def views_of(names: Weights, words: Weights) -> list[tuple[Weights, Weights, float]]:
    """Each page also stands for one in another language, and one with no telling names."""
    tags = {name: weight for name, weight in names.items() if name[0] == "<"}
    signs = {word: weight for word, weight in words.items() if not word.isalpha()}
    return [(names, words, 1), (names, signs, 0.25), (tags, words, 0.25)]


def train(examples: list[Example]) -> dict[str, object]:
    # The manuals are only two sites, so they teach the trees their structure and no words.
    trainer = HintTrainer([example for example in examples if example.kind not in MANUALS])
    # The trees must see hints as they are on new sites, so each site's come from the others.
    views = [views_of(*trainer.fit(without_fold=fold)) for fold in range(FOLDS)]

    rows, labels, weights = [], [], []
    for example in examples:
        for names, words, weight in views[fold_of(example)]:
            described = features_of(example.layout, hints_of(example.layout, names, words))
            numbers = [number for number in described if example.stakes[number]]
            rows += [described[number] for number in numbers]
            labels.append(example.labels[numbers])
            weights.append(example.stakes[numbers] * weight * WEIGHTS.get(example.kind, 1))
    weight = np.concatenate(weights)
    data = lightgbm.Dataset(np.array(rows), np.concatenate(labels), weight=weight / weight.mean())
    booster = lightgbm.train(BOOSTING, data, TREES)
    trees = [compact(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
    names, words = trainer.fit()
    return {"names": names, "words": words, "trees": trees}


def compact(node: dict) -> object:
    if "leaf_value" in node:
        return round(float(node["leaf_value"]), 3)
    branches = compact(node["left_child"]), compact(node["right_child"])
    # Rounded down, since LightGBM splits zero from the negative numbers at -1e-35.
    return [node["split_feature"], math.floor(node["threshold"] * 10_000) / 10_000, *branches]


def training_pages(folder: Path) -> list[Page]:
    pages = [page for page in load_pages(folder) + load_multilingual(folder) if not page.held_out]
    for name, (path, main_region) in MANUALS.items():
        if not (sample := load_manual(name, path, main_region, MANUAL_SAMPLE)):
            raise SystemExit(f"Install the Debian package {name} first.")
        pages += sample
    return pages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help=HELP)
    model = train(list(filter(None, map(example_of, training_pages(parser.parse_args().folder)))))
    text = json.dumps(model, ensure_ascii=False, separators=(",", ":"))
    Path(choose.__file__).with_name("model.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
