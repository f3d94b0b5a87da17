"""Find the content's core, the passages that score well, and the region of the page around it."""

from quartet_web_tools.extraction.blocks import Box
from quartet_web_tools.extraction.choose.passages import Layout
from quartet_web_tools.extraction.tags import HEADING_LEVELS, PROSE_TAGS


class Region:
    def __init__(self, layout: Layout, scores: list[float]) -> None:
        self.outline = outline = layout.outline
        self.headline = layout.headline
        self.in_core = _core(layout, scores)  # for each block
        self._core_places = [place for place, is_in in enumerate(self.in_core) if is_in]
        self.core_sizes = outline.sizes_of(self.in_core)  # for each box
        self.box = self._smallest_box()
        self.boxes = self._boxes_inside()
        self._first_core = self._first_in_each_box(self._core_places)
        self._last_core = self._first_in_each_box(self._core_places[::-1])
        self._with_running_text = self._boxes_with_running_text()

    def is_between_core(self, place: int, box: Box) -> bool:
        """Whether `box` has core text both before and after the block at `place`."""
        return self._first_core[box] < place < self._last_core[box]

    def has_running_text(self, box: Box) -> bool:
        """Whether the core's paragraphs stand directly in this box, and not in boxes of theirs."""
        return box in self._with_running_text or box.tag == "section"

    def _smallest_box(self) -> Box:
        """The one that holds the core and the headline above it."""
        blocks = self.outline.blocks
        first, last = self._core_places[0], self._core_places[-1]
        if blocks[self.headline].is_heading:
            first = min(first, self.headline)
        around_last = set(blocks[last].box.lineage())
        return next(
            box
            for box in blocks[first].box.lineage()
            if box in around_last and box.tag not in PROSE_TAGS and box.tag not in HEADING_LEVELS
        )

    def _boxes_inside(self) -> list[Box]:
        inside = {self.box: None}  # a set that keeps its order
        for box in self.outline.boxes[self.box.number + 1 :]:
            if box.parent not in inside:
                break
            inside[box] = None
        return list(inside)

    def _first_in_each_box(self, places: list[int]) -> dict[Box, int]:
        first: dict[Box, int] = {}
        for place in places:
            box: Box | None = self.outline.blocks[place].box
            while box and box not in first:
                first[box] = place
                box = box.parent
        return first

    def _boxes_with_running_text(self) -> set[Box | None]:
        found: set[Box | None] = set()
        for place in self._core_places:
            block = self.outline.blocks[place]
            if not block.is_links and not block.is_heading:
                found.add(block.box)
                if block.box.tag in PROSE_TAGS:
                    found.add(block.box.parent)
        return found


def _core(layout: Layout, scores: list[float]) -> list[bool]:
    threshold = _best_threshold(scores, [passage.size for passage in layout.passages])
    in_core = [False] * len(layout.outline.blocks)
    for passage, score in zip(layout.passages, scores, strict=True):
        if score >= threshold:
            for place in passage.places:
                in_core[place] = True
    return in_core


def _best_threshold(scores: list[float], sizes: list[int]) -> float:
    """The lowest score in the core, chosen so that the core's expected F1 is highest.

    On a page where nothing scores well, the core is still the best that there is.
    """
    ranked = sorted(zip(scores, sizes, strict=True), reverse=True)
    content = sum(score * size for score, size in ranked)
    found = taken = best = threshold = 0.0
    for score, size in ranked:
        found += score * size
        taken += size
        if found / (taken + content) > best:
            best, threshold = found / (taken + content), score
    return threshold
