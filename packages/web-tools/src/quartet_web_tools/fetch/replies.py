"""Writes web_fetch's reply: some `Name: value` lines, one blank line, then the content."""

from quartet_mcp.kit.text import without_controls
from quartet_web_tools.arguments import Fetch
from quartet_web_tools.convert.documents import Document, Media
from quartet_web_tools.errors import WebError
from quartet_web_tools.fetch.parts import part_end, truncation_notice
from quartet_web_tools.net.urls import MAX_URL_LENGTH
from quartet_web_tools.results import Fetched

MAX_FIELD_LENGTH = 300


def media(item: Media) -> Fetched:
    header = _header({"URL": item.url, "Type": item.mime_type, "Note": item.note})
    return Fetched(header, item.data, item.mime_type)


def part(page: Document, fetch: Fetch, notes: list[str]) -> Fetched:
    length = len(page.text)
    start = fetch.start_index
    if start and start >= length:
        raise WebError(f"start_index {start} is past the end: the page has {length} characters.")
    if not start and page.fragment:
        start = page.fragment_start or 0
        notes = [*notes, _fragment_note(page)]
    if page.much_left_out:
        notes = [*notes, f"{page.left_out} more characters were left out; whole=true gives them"]

    end = part_end(page, start, fetch.max_length)
    text = page.text[start:end]
    if end < length:
        text += "\n\n" + truncation_notice(page, end)
    extent = {"Characters": f"{start}-{end} of {length}"} if end - start < length else {}
    return _reply(page, extent, notes, text)


def found(page: Document, summary: str, excerpts: str, notes: list[str]) -> Fetched:
    return _reply(page, {"Found": summary}, notes, excerpts)


def _fragment_note(page: Document) -> str:
    name = f"#{page.fragment[:MAX_FIELD_LENGTH]}"
    if page.fragment_start is None:
        advice = " (whole=true may have it)" if page.left_out else ""
        return f"{name} is not in this text{advice}, so the reply starts at the top"
    if page.fragment_start:
        return f"the reply starts at {name}; to read from the top, fetch the URL above"
    return ""


def _reply(page: Document, extent: dict[str, str], notes: list[str], text: str) -> Fetched:
    fields = {
        "Title": page.title[:MAX_FIELD_LENGTH],
        "URL": page.url,
        "Author": page.author[:MAX_FIELD_LENGTH],
        "Published": page.published[:MAX_FIELD_LENGTH],
        **extent,
        "Next": page.next_page if len(page.next_page) <= MAX_URL_LENGTH else "",
        "Note": "; ".join(note for note in [*notes, *page.notes] if note),
    }
    return Fetched(f"{_header(fields)}\n\n{text}")


def _header(fields: dict[str, str]) -> str:
    """Each value stays one line, so that a page's title cannot forge another."""
    lines = {name: without_controls(" ".join(value.split())) for name, value in fields.items()}
    return "\n".join(f"{name}: {value}" for name, value in lines.items() if value)
