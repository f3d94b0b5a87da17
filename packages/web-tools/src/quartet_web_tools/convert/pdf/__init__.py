"""A PDF as Markdown. PDFium gives every word and its place; these files only arrange them.

`reader` takes each page through the steps: `words` reads its lines, `annotations` adds links, form
values and comments, `rows` and `tables` line up columns, and `bookmarks` marks the headings. No
step removes a word. `pace` leaves the middle steps out when time is short.
"""

from quartet_web_tools.convert.pdf.reader import convert

__all__ = ["convert"]
