"""Write a picture, or an embedded video or chart, as a link to it."""

import re

from selectolax.lexbor import LexborNode

from quartet_web_tools.extraction.addresses import Addresses
from quartet_web_tools.extraction.write.pieces import bracketed

Attributes = dict[str, str | None]
_DECORATION = re.compile(r"\b(?:logo|avatar)\b", re.IGNORECASE)
# A script copies one of these to `src` when the picture comes into view.
_LATE_SOURCE = re.compile(r"data-(?:[\w-]+-)?(?:src|original|lazy|lazyload|echo)")
_SOURCE_LISTS = ("data-srcset", "data-lazy-srcset", "srcset")
_PLACEHOLDER = re.compile(r"^data:|(?:blank|spacer|placeholder|pixel|transparent|1x1)\.\w+$")
_SMALLEST = 100  # pixels; anything smaller is an icon or a tracker


def write_image(node: LexborNode, links: Addresses | None, in_table: bool, in_link: bool) -> str:
    attributes = node.attributes
    if attributes.get("aria-hidden") == "true":
        return ""
    description = " ".join((attributes.get("alt") or "").split())
    if not description:
        if in_link or not links or not _is_illustration(attributes):
            return ""
    elif len(description) <= 2 or "emoji" in (attributes.get("class") or ""):
        return description
    elif not in_table and _DECORATION.search(description):
        return ""
    if not links:
        return f"!{bracketed(description)}"
    target = links.target(_source_of(attributes))
    return f"!{bracketed(description)}({target})" if target else ""


def write_player(node: LexborNode, links: Addresses | None) -> str:
    """An <iframe>, a <video> or an <audio>."""
    attributes = node.attributes
    source = node.css_first("source[src]")
    address = _source_of(attributes) or (source.attrs.get("src") if source else "")
    if not address or address.startswith("about:") or _is_small(attributes):
        return ""
    kind = "Embedded page" if node.tag == "iframe" else (node.tag or "").capitalize()
    title = " ".join((attributes.get("title") or attributes.get("aria-label") or "").split())
    label = bracketed(f"{kind}: {title}" if title else kind)
    if not links:
        return label
    target = links.target(address)
    return f"{label}({target})" if target else ""


def _is_illustration(attributes: Attributes) -> bool:
    """An empty `alt` declares a decoration, but editors also write it when left to themselves."""
    if _is_small(attributes):
        return False
    return "alt" not in attributes or (attributes.get("width") or "").isdecimal()


def _is_small(attributes: Attributes) -> bool:
    sides = ((attributes.get(side) or "").removesuffix("px") for side in ("width", "height"))
    return any(side.isdecimal() and int(side[:6]) < _SMALLEST for side in sides)


def _source_of(attributes: Attributes) -> str:
    late = [value for name, value in attributes.items() if _LATE_SOURCE.fullmatch(name)]
    listed = [(attributes.get(name) or "").strip().partition(" ")[0] for name in _SOURCE_LISTS]
    for address in (*late, attributes.get("src"), *listed):
        if address and address not in ("true", "false", "1") and not _PLACEHOLDER.search(address):
            return address
    return ""
