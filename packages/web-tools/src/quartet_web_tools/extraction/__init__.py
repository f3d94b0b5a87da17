"""An HTML page's main content as Markdown. Start reading at `page.py`.

docs/extraction.md explains the method.
"""

from quartet_web_tools.extraction.errors import UnreadablePage
from quartet_web_tools.extraction.head import refresh_target
from quartet_web_tools.extraction.page import Extracted, extract

__all__ = ["Extracted", "UnreadablePage", "extract", "refresh_target"]
