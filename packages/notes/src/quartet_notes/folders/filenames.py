"""File names that are safe on Windows, macOS and Linux alike, whatever a title holds."""

import itertools
import re
from collections.abc import Iterator

_FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f]')
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³]) *(\.|$)")
_LONGEST_BYTES = 150  # of the usual 255, leaving room for a number and a suffix


def safe_name(name: str) -> str:
    name = name.encode(errors="replace")[:_LONGEST_BYTES].decode(errors="ignore")
    name = _FORBIDDEN.sub("-", name)
    name = name.strip(". ") or "untitled"  # a first dot hides a file; Windows drops a last one
    return f"_{name}" if _DEVICE.match(name) else name


def choices(folder: str, stem: str, suffix: str) -> Iterator[str]:
    """Relative paths to try in turn: Work/Plan.md, Work/Plan (2).md and so on."""
    base = "/".join(map(safe_name, [*filter(None, folder.split("/")), stem]))
    yield base + suffix
    for number in itertools.count(2):
        yield f"{base} ({number}){suffix}"
