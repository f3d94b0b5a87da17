"""An HTML page's main content as Markdown. docs/extraction.md explains the method.

The steps, a file each: `nesting` refuses what cannot be parsed in time, `cleanup` removes
what is never seen, `blocks` cuts up the text, `model` scores each block from its `hints` and
`features`, `selection` keeps the best, and `markdown` writes what is left.
"""

from quartet_web_tools.extraction.errors import UnreadablePage
from quartet_web_tools.extraction.page import Extracted, extract

__all__ = ["Extracted", "UnreadablePage", "extract"]
