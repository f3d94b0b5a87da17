"""Line ends. A note keeps the kind that it has, whichever kind an edit is written with."""

import re


def ending(text: str) -> str:
    """The text's first line end."""
    first = re.search(r"\r\n?|\n", text)
    return first[0] if first else "\n"


def ended_like(model: str, text: str) -> str:
    """`text`, with the line ends of `model`."""
    line_end = ending(model)
    return text if line_end == "\n" else re.sub(r"\r?\n", line_end, text)


def unified(text: str) -> str:
    """The text with \\n for every line end."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def for_patterns(text: str) -> str:
    """Patterns know a line's end by \\n, which old Macs did not use. The length stays the same."""
    return text if "\n" in text else text.replace("\r", "\n")
