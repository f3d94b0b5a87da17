"""Accuracy and CPU time of page extraction, beside trafilatura's on the same pages.

python -m bench.extraction FOLDER [--all]
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

import trafilatura
from selectolax.lexbor import LexborHTMLParser

from bench.driver import print_table
from bench.extraction_data import (
    HELP,
    MANUALS,
    Page,
    letters_of,
    load_manual,
    load_multilingual,
    load_pages,
    load_plain_text,
    words_of,
)
from quartet_web_tools.extraction import Extracted, UnreadablePage, extract

TURN = 25  # pages; the extractors take turns, so that a change in load falls on both
MANUAL_SAMPLE = 8  # one page in this many, without --all
Texts = dict[str, list[str]]  # for each extractor, the plain text of each page


def extracted(page: Page) -> Extracted:
    try:
        return extract(page.html, page.url)
    except UnreadablePage:
        return Extracted("", "")


def with_trafilatura(page: Page) -> str:
    return trafilatura.extract(page.html, url=page.url, output_format="markdown") or ""


EXTRACTORS: dict[str, Callable[[Page], str]] = {
    "Quartet": lambda page: extracted(page).markdown,
    "trafilatura": with_trafilatura,
}


def run_extractors(pages: list[Page], plain_text: Callable[[str], str]) -> tuple[Texts, list[str]]:
    """The texts, and a row for the table of CPU times."""
    texts: Texts = {name: [] for name in EXTRACTORS}
    seconds = dict.fromkeys(EXTRACTORS, 0.0)
    for first in range(0, len(pages), TURN):
        for name, extractor in EXTRACTORS.items():
            start = time.process_time()
            markdowns = [extractor(page) for page in pages[first : first + TURN]]
            seconds[name] += time.process_time() - start
            texts[name] += map(plain_text, markdowns)
    times = [f"{spent / len(pages) * 1000:.1f}" for spent in seconds.values()]
    return texts, [*times, f"{seconds['trafilatura'] / seconds['Quartet']:.1f}x"]


def word_f1(text: str, truth: str) -> float:
    got, wanted = Counter(words_of(text)), Counter(words_of(truth))
    return 2 * (got & wanted).total() / (got.total() + wanted.total())


def snippet_scores(pairs: list[tuple[Page, str]]) -> list[str]:
    """Precision, recall and F1, with snippets counted over all pages."""
    found = wanted = stray = 0
    for page, text in pairs:
        letters = letters_of(text)
        found += sum(letters_of(snippet) in letters for snippet in page.wanted)
        stray += sum(letters_of(snippet) in letters for snippet in page.unwanted)
        wanted += len(page.wanted)
    scores = found / (found + stray), found / wanted, 2 * found / (found + stray + wanted)
    return [f"{score:.3f}" for score in scores]


def share_kept(page: Page, text: str) -> float | None:
    """Of the letters in the main region's paragraphs, code and terms. None if it has none.

    An element counts only if all of its text is found, in one piece.
    """
    letters = letters_of(text)
    tree = LexborHTMLParser(page.html)
    tree.strip_tags(["script", "style"])
    elements = [node for main in tree.css(page.main_region) for node in main.css("p, pre, dt")]
    wanted = [letters_of(node.text()) for node in elements]
    total = sum(map(len, wanted))
    return sum(len(each) for each in wanted if each in letters) / total if total else None


def groups_of(pages: list[Page]) -> dict[str, Callable[[Page], bool]]:
    groups = {"held out": lambda page: page.held_out}
    if not all(page.held_out for page in pages):
        groups["all, with those trained on"] = lambda page: True
    return groups


def report_wcxb(pages: list[Page], texts: Texts) -> None:
    groups = groups_of(pages)
    for kind in sorted({page.kind for page in pages}):
        groups[f"held out: {kind}"] = lambda page, kind=kind: page.held_out and page.kind == kind
    rows = []
    for group, is_in in groups.items():
        places = [place for place, page in enumerate(pages) if is_in(page)]
        means = [fmean(word_f1(each[n], pages[n].truth) for n in places) for each in texts.values()]
        rows.append([group, len(places), *(f"{mean:.3f}" for mean in means)])
    print_table("Extraction: word F1 on WCXB", ["Pages", "Count", *EXTRACTORS], rows)


def report_multilingual(pages: list[Page], texts: Texts) -> None:
    rows = []
    for group, is_in in groups_of(pages).items():
        for name, each in texts.items():
            pairs = [(page, text) for page, text in zip(pages, each, strict=True) if is_in(page)]
            rows.append([group, len(pairs), name, *snippet_scores(pairs)])
    header = ["Pages", "Count", "Extractor", "Precision", "Recall", "F1"]
    print_table("Extraction: snippets of multilingual pages", header, rows)

    dates = [(extracted(page).published, page.date) for page in pages if page.date]
    right = sum(given == truth for given, truth in dates)
    missing = sum(not given for given, _ in dates)
    row = [len(dates), right, len(dates) - right - missing, missing]
    print_table("Extraction: dates", ["Pages", "Same day", "Another day", "None given"], [row])


def report_manuals(every: int, plain_text: Callable[[str], str]) -> None:
    rows = []
    for name, (folder, main_region) in MANUALS.items():
        pages = load_manual(name, folder, main_region, every)
        markdowns = [extracted(page).markdown for page in pages]
        # The scorer also takes "1)" and "&gt;" out of the text, so look in the Markdown as well.
        measured = map(share_kept, pages, (plain_text(each) + each for each in markdowns))
        if shares := [share for share in measured if share is not None]:
            whole = fmean(share >= 0.98 for share in shares)
            rows.append([name, len(shares), f"{min(shares):.1%}", f"{whole:.1%}"])
        else:
            rows.append([name, "not installed", "", ""])
    header = ["Manual", "Pages", "Least kept", "Pages that keep 98%"]
    print_table("Extraction: text kept of manuals", header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help=HELP)
    parser.add_argument("--all", action="store_true", help="every page, which takes minutes")
    options = parser.parse_args()
    plain_text = load_plain_text(options.folder)

    cpu_rows = []
    for name, load, report in (
        ("WCXB", load_pages, report_wcxb),
        ("multilingual", load_multilingual, report_multilingual),
    ):
        pages = [page for page in load(options.folder) if options.all or page.held_out]
        texts, times = run_extractors(pages, plain_text)
        report(pages, texts)
        cpu_rows.append([name, *times])
    report_manuals(1 if options.all else MANUAL_SAMPLE, plain_text)
    print_table("Extraction: CPU ms a page", ["Pages", *EXTRACTORS, "Ratio"], cpu_rows)


if __name__ == "__main__":
    main()
