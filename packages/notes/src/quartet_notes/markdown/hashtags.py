"""The #tags in a text."""

import re

from quartet_mcp.kit.text import CONTROL_CHARACTERS

_ENDS_A_TAG = (
    rf"\s{CONTROL_CHARACTERS}"
    r"!-,.:-@\[-^`{-~"  # ASCII punctuation, except - / _
    r"\u2010-\u2027\u3001-\u3011\uff01-\uff1f\u060c\u061b\u061f"  # other scripts' punctuation
)
_TAG = rf"#(?<!\S#)([^{_ENDS_A_TAG}]{{1,100}}+)"  # a # that starts a word
_LINK_OR_HTML = r"""(?x)
      \[\[ [^]\[\n]{1,1000}+ \]\]
    | \[ [^]\[]{0,1000}+ \] (?: \( [^()\n]{0,1000}+ \) | (?= [(\[] ) )
    | <a\s [^<>]{0,1000}+ > [^<>]{0,1000}+ </a>
    | < [a-zA-Z] [^<>\n]{0,1000}+ >
"""
_NUMBER_OR_COLOUR = r"[\d/_-]+|(?=.*\d)[\da-fA-F]{6}"


def find(prose: str) -> list[str]:
    """As in Obsidian, #1984 is not a tag. Nor is a colour such as #ff8800."""
    if not re.search(_TAG, prose):
        return []
    tags = dict.fromkeys(re.findall(_TAG, re.sub(_LINK_OR_HTML, "`", prose)))
    return [tag for tag in tags if not re.fullmatch(_NUMBER_OR_COLOUR, tag)]
