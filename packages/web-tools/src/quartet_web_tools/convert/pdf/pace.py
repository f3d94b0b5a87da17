"""Decides for how many pages there is time to line up columns.

That takes about three times as long as reading plain text. A huge manual, a slow download or a
busy machine could so pass the time limit, and then the reader would get nothing. Pages are
arranged only while all the others can still be read as plain text in good time.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager

# Both are shares of the time that is left when the PDF is opened.
ALWAYS_ALLOWED = 0.05  # the first pages load the fonts, so their speed says little
PLANNED = 0.5  # the other half is for pages that are slower than those before them


class Pace:
    def __init__(self, deadline: float, page_count: int) -> None:
        self._start = time.time()
        self._allowed_seconds = deadline - self._start
        self._page_count = page_count
        self._pages_read = 0
        self._reading_seconds = 0.0

    @contextmanager
    def reading_a_page(self) -> Iterator[None]:
        """Measures the work that plain text needs too."""
        start = time.time()
        yield
        self._reading_seconds += time.time() - start
        self._pages_read += 1

    def has_time_to_arrange(self) -> bool:
        spent = time.time() - self._start
        if spent < ALWAYS_ALLOWED * self._allowed_seconds:
            return True
        pages_left = self._page_count - self._pages_read
        still_needed = pages_left * self._reading_seconds / self._pages_read
        return spent + still_needed < PLANNED * self._allowed_seconds
