"""Turn each data set's truth into training labels for a page's passages."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from bench.extraction_data import Page, letters_of, words_of
from quartet_web_tools.extraction.blocks import Block
from quartet_web_tools.extraction.choose.passages import Layout, layout_of
from quartet_web_tools.extraction.head import title_of
from quartet_web_tools.extraction.page import visible_outline
from quartet_web_tools.extraction.rendering import render

SNIPPETS_A_PAGE = 6


@dataclass
class Example:
    site: str
    kind: str
    layout: Layout
    labels: np.ndarray  # the share of each passage that is content
    stakes: np.ndarray  # about how far each passage can move the page's score


def example_of(page: Page) -> Example | None:
    tree = LexborHTMLParser(page.html)
    if tree.body is None:
        return None
    title = title_of(tree)
    render(tree.body)
    outline, _ = visible_outline(tree.body)
    if not outline.blocks:
        return None
    if page.kind == "multilingual":
        labels, stakes = _from_snippets(outline.blocks, page)
    else:
        labels, stakes = _from_words(outline.blocks, page, tree)

    layout = layout_of(outline, title)
    places = [passage.places for passage in layout.passages]
    at_stake = np.array([stakes[each].sum() for each in places])
    content = np.array([(stakes[each] * labels[each]).sum() for each in places])
    _forget_nodes(layout)
    shares = (content / np.maximum(at_stake, 1e-12)).clip(0, 1)
    if not at_stake.any():
        return None
    if page.kind != "multilingual":  # a short passage matters more than its size says
        at_stake = at_stake**0.8 / (at_stake**0.8).sum() * at_stake.sum()
    return Example(page.site, page.kind, layout, shares, at_stake)


def _forget_nodes(layout: Layout) -> None:
    """Thousands of parsed pages would not fit in memory."""
    for box in layout.outline.boxes:
        box.node = None
    for block in layout.outline.blocks:
        block.nodes = []


def _from_words(
    blocks: list[Block], page: Page, tree: LexborHTMLParser
) -> tuple[np.ndarray, np.ndarray]:
    words = [words_of(block.text) for block in blocks]
    sizes = np.array([len(each) for each in words])
    if page.main_region:
        regions = tree.css(page.main_region)
        inside = {node.mem_id for main in regions for node in main.traverse(include_text=True)}
        labels = np.array([float(block.nodes[0].mem_id in inside) for block in blocks])
        content_size = (labels * sizes).sum()
    else:
        labels = np.array(_shares_in_truth(words, page.truth))
        content_size = len(words_of(page.truth))
    return labels, sizes / (content_size + 0.15 * sizes.sum() + 50)


def _shares_in_truth(blocks: list[list[str]], truth: str) -> list[float]:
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


def _from_snippets(blocks: list[Block], page: Page) -> tuple[np.ndarray, np.ndarray]:
    """Only the blocks that hold a snippet are labelled. The others have nothing at stake."""
    texts = [letters_of(block.text) for block in blocks]
    wanted, unwanted = _hits(texts, page.wanted), _hits(texts, page.unwanted)
    hits = wanted + unwanted
    return wanted / np.maximum(hits, 1e-12), hits / SNIPPETS_A_PAGE


def _hits(texts: list[str], snippets: list[str]) -> np.ndarray:
    """Each snippet counts once, shared among the blocks in which it is found."""
    hits = np.zeros(len(texts))
    page, ends = "".join(texts), list(accumulate(map(len, texts)))
    for snippet in filter(None, map(letters_of, snippets)):
        matches = list(re.finditer(re.escape(snippet), page))
        for match in matches:
            first, last = bisect_right(ends, match.start()), bisect_right(ends, match.end() - 1)
            hits[first : last + 1] += 1 / len(matches) / (last + 1 - first)
    return hits
