"""Find the place in the Markdown that a URL's #fragment points to.

The page is written a second time, with a mark in front of the text at that place. The Markdown
that the caller gets has no mark, so it is the same with and without a fragment.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

_MARK = "\ufdd0\ufdd1"  # Unicode keeps these two for a program's internal use
_SANITIZED = "user-content-"  # Markdown renderers put this before each id
_MOST_TEXTS = 200


def texts_at(body: LexborNode, fragment: str) -> list[LexborNode]:
    """The first text nodes in the fragment's element or, if it is empty, the one after it."""
    target = _target(body, fragment.partition(":~:")[0])  # the rest is text to highlight
    if target is None:
        return []
    return list(islice(_texts_in(target), _MOST_TEXTS)) or list(islice(_texts_after(target), 1))


def offset_of(texts: list[LexborNode], write: Callable[[], str]) -> int | None:
    """Where the line starts that has the first of these text nodes, if any of them is written."""
    for text in texts:
        if text.parent is not None:
            text.insert_before(_MARK)
    marked = write() if texts else ""
    position = marked.find(_MARK)
    return None if position < 0 else marked.rfind("\n", 0, position) + 1


def _target(body: LexborNode, fragment: str) -> LexborNode | None:
    if not fragment:
        return None
    elements = {node.attrs.get("name"): node for node in reversed(body.css("a[name]"))}
    elements |= {node.id: node for node in reversed(body.css("[id]"))}
    names = (fragment, unquote(fragment), _SANITIZED + unquote(fragment))
    return next((elements[name] for name in names if name in elements), None)


def _texts_in(node: LexborNode) -> Iterator[LexborNode]:
    inside = [node] if node.is_text_node else node.traverse(include_text=True)
    return (each for each in inside if (each.text_content or "").strip())


def _texts_after(start: LexborNode) -> Iterator[LexborNode]:
    node: LexborNode | None = start
    while node is not None:
        following = node.next
        if following is not None:
            yield from _texts_in(following)
        node = following or node.parent
