"""Say who wrote each post of a thread, and in reply to whom.

An author's name is a short link beside a post, and scores like any menu. That one post answers
another shows only in how far it is indented. Without the two, a reader cannot follow a thread.
"""

import re
from itertools import pairwise

from selectolax.lexbor import LexborNode

from quartet_web_tools.extraction.blocks import Block

_MAYBE_AUTHORS = "[class*=author], [class*=user], [class*=creator], .poster, .fn"
_AUTHOR = re.compile(r"author|user-?_?name|creator|poster|user(?!\S)|^fn$", re.IGNORECASE)
_DEPTH_ATTRIBUTES = ("aria-level", "data-depth", "data-level", "depth", "indent")
_DECLARES_DEPTH = ", ".join(f"[{name}]" for name in _DEPTH_ATTRIBUTES)
_LONGEST_NAME = 60  # characters
_LONGEST_BYLINE = 200  # bytes
_HIGHEST_POST = 10  # elements above the author's name
_NEAR = 5  # blocks


def find_authors(body: LexborNode) -> list[LexborNode]:
    """The text of each name, from the largest set of them that are marked up alike."""
    alike: dict[object, dict[int, LexborNode]] = {}
    for node in body.css(_MAYBE_AUTHORS):
        classes = node.attrs.get("class") or ""
        if _AUTHOR.search(classes) and (name := _first_text(node)):
            kind = node.tag, classes.split()[0], name.parent and name.parent.tag
            alike.setdefault(kind, {})[name.mem_id] = name
    # Of two sets that are as large, the later is the inner one.
    names = max(reversed(alike.values()), key=len, default={})
    return list(names.values()) if len(names) > 1 else []


def _first_text(node: LexborNode) -> LexborNode | None:
    for count, inner in enumerate(node.traverse(include_text=True, skip_empty=True)):
        if text := (inner.text_content or "").strip():
            return inner if len(text) <= _LONGEST_NAME else None
        if count > _HIGHEST_POST:
            break
    return None


def keep_bylines(authors: list[LexborNode], blocks: list[Block], keep: list[bool]) -> None:
    """If most of the posts are kept, keep the author and the time of each of those."""
    identities = {name.mem_id for name in authors}
    bylines = [
        place
        for place, block in enumerate(blocks if authors else ())
        if block.size <= _LONGEST_BYLINE and any(n.mem_id in identities for n in block.nodes)
    ]
    gaps = list(pairwise(bylines))
    kept_gaps = [(start, end) for start, end in gaps if any(keep[start + 1 : end])]
    if len(kept_gaps) <= len(gaps) / 2:
        return
    for byline in {place for gap in kept_gaps for place in gap}:
        keep[byline] = True
        near = range(byline, min(byline + _NEAR, len(blocks)))
        keep[next((place for place in near if _is_time(blocks[place])), byline)] = True


def _is_time(block: Block) -> bool:
    elements = (node.parent for node in block.nodes)
    return block.size <= _LONGEST_BYLINE and any(each and each.tag == "time" for each in elements)


def find_replies(authors: list[LexborNode]) -> list[tuple[LexborNode, str]]:
    """The name on each post that is a reply, with the name on the post that it answers."""
    posts = _posts_of(authors)
    depths = _nested_depths(posts)
    if not any(depths):
        depths = list(map(_declared_depth, posts))
    replies = []
    chain: list[tuple[int, LexborNode]] = []  # the posts above this one, and their depths
    for name, depth in zip(authors, depths, strict=False):
        while chain and chain[-1][0] >= depth:
            chain.pop()
        if chain and chain[-1][0] == depth - 1:
            replies.append((name, (chain[-1][1].text_content or "").strip()))
        chain.append((depth, name))
    return replies


def mark_replies(replies: list[tuple[LexborNode, str]]) -> None:
    for name, answered in replies:
        element = name.parent  # None if the name was cut out of the page
        if element is not None:
            (element if element.tag == "a" else name).insert_after(f" (in reply to {answered}) ")


def _posts_of(authors: list[LexborNode]) -> list[LexborNode]:
    """Climb from all the names in step, for as long as each has a like element of its own."""
    posts: list[LexborNode] = []
    for _ in range(_HIGHEST_POST):
        parents = [node.parent for node in posts or authors if node.parent is not None]
        are_distinct = len({parent.mem_id for parent in parents}) == len(authors)
        if not are_distinct or len({parent.tag for parent in parents}) != 1:
            break
        posts = parents
    return posts


def _nested_depths(posts: list[LexborNode]) -> list[int]:
    """A reply is inside the post that it answers, a few wrappers down."""
    depths: dict[int, int] = {}
    for post in posts:
        around = post.parent
        for _ in range(_HIGHEST_POST):
            if around is not None and around.mem_id not in depths:
                around = around.parent
        depths[post.mem_id] = depths.get(around.mem_id, -1) + 1 if around else 0
    return list(depths.values())


def _declared_depth(post: LexborNode) -> int:
    marked = post.css_first(_DECLARES_DEPTH)
    values = map(marked.attrs.get, _DEPTH_ATTRIBUTES) if marked else ()
    return next((int(value[:4]) for value in values if value and value.isdecimal()), 0)
