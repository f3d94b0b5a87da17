"""Keep the author and date of each post in a thread.

They are short links in a post's margin and score like any menu, but without them a reader
cannot tell who answered whom.
"""

import re

from quartet_web_tools.extraction.blocks import Block, Outline

_POST = re.compile(r"(?<![a-z])(?:post|message|comment|reply|answer)(?![a-z])", re.IGNORECASE)
_AUTHOR = re.compile(r"author|user-?_?name|creator|poster|(?<![a-z])h?n?user(?!\S)", re.IGNORECASE)
_LONGEST = 120  # bytes


def keep_bylines(outline: Outline, kept_sizes: list[float], keep: list[bool]) -> None:
    """In each post that has kept text, keep the first author and the first time."""
    alike: dict[tuple[str, str], list[int]] = {}
    for box in outline.boxes:
        if box.names and kept_sizes[box.number]:
            alike.setdefault((box.tag, box.names.partition(" ")[0]), []).append(box.number)
    posts = {
        number
        for (tag, name), numbers in alike.items()
        if len(numbers) > 1 and (tag == "article" or _POST.search(name))
        for number in numbers
    }
    if not posts:
        return
    post_of: list[int | None] = []
    for box in outline.boxes:
        around = post_of[box.parent.number] if box.parent else None
        post_of.append(box.number if box.number in posts else around)
    found = set()
    for index, block in enumerate(outline.blocks):
        post = post_of[block.box.number]
        role = _role(block) if post is not None and block.size <= _LONGEST else None
        if role and (post, role) not in found:
            found.add((post, role))
            keep[index] = True


def _role(block: Block) -> str | None:
    for text in block.nodes[:3]:
        inner = text.parent
        for element in (inner, inner and inner.parent):
            if element and element.tag == "time":
                return "time"
            if element and _AUTHOR.search(element.attrs.get("class") or ""):
                return "author"
    return None
