"""Word F1 and CPU time of page extraction, beside trafilatura's on the same pages.

python -m bench.extraction FOLDER
"""

import argparse
import time
from collections.abc import Callable
from itertools import compress
from pathlib import Path
from statistics import fmean

import trafilatura

from bench.driver import print_table
from bench.extraction_data import HELP, Page, load_pages, load_scorer
from quartet_web_tools.extraction import UnreadablePage, extract

TURN = 25  # pages; the extractors take turns, so that a change in load falls on both


def with_quartet(page: Page) -> str:
    try:
        return extract(page.html, page.url).markdown
    except UnreadablePage:
        return ""


def with_trafilatura(page: Page) -> str:
    return trafilatura.extract(page.html, url=page.url, output_format="markdown") or ""


EXTRACTORS: dict[str, Callable[[Page], str]] = {
    "Quartet": with_quartet,
    "trafilatura": with_trafilatura,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help=HELP)
    folder = parser.parse_args().folder
    pages, word_f1 = load_pages(folder), load_scorer(folder)

    scores: dict[str, list[float]] = {name: [] for name in EXTRACTORS}
    seconds = dict.fromkeys(EXTRACTORS, 0.0)
    for first in range(0, len(pages), TURN):
        turn = pages[first : first + TURN]
        for name, extractor in EXTRACTORS.items():
            start = time.process_time()
            texts = [extractor(page) for page in turn]
            seconds[name] += time.process_time() - start
            scores[name] += map(word_f1, texts, (page.truth for page in turn))

    groups = {
        "held out": [page.held_out for page in pages],
        "trained on": [not page.held_out for page in pages],
        "all": [True] * len(pages),
    }
    for kind in sorted({page.kind for page in pages}):
        groups[f"held out: {kind}"] = [page.held_out and page.kind == kind for page in pages]
    rows = [
        [group, sum(chosen), *(f"{fmean(compress(f1, chosen)):.3f}" for f1 in scores.values())]
        for group, chosen in groups.items()
    ]
    print_table("Extraction: word F1", ["Pages", "Count", *EXTRACTORS], rows)
    rows = [
        [name, f"{spent / len(pages) * 1000:.1f}", f"{spent / seconds['Quartet']:.1f}x"]
        for name, spent in seconds.items()
    ]
    print_table("Extraction: CPU", ["Extractor", "ms a page", "Against Quartet"], rows)


if __name__ == "__main__":
    main()
