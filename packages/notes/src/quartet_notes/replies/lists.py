"""Pages of notes, and the overview."""

from quartet_mcp import ResourceLink, Result
from quartet_notes.model.names import note_uri
from quartet_notes.results import Entry, Overview, Page, count

MARKDOWN = "text/markdown"


def listing(page: Page) -> Result[Page]:
    lines = [_line(entry) for entry in page.notes] or ["No notes found."]
    if page.total:
        lines.insert(0, f"{len(page.notes)} of {count(page.total)}:")
    if page.next_cursor:
        lines.append(f'[More with cursor="{page.next_cursor}"]')
    if page.remark:
        lines.append(f"Note: {page.remark}")
    return Result(page, ["\n".join(lines)])


def links(page: Page) -> list[ResourceLink]:
    titles = (entry.title for entry in page.notes)
    return [ResourceLink(note_uri(title), title, mime_type=MARKDOWN) for title in titles]


def overview(found: Overview) -> Result[Overview]:
    lines = [f"{count(found.notes)}, and {found.trash:,} in the trash."]
    for label, counts in (("Tags", found.tags), ("Folders", found.folders)):
        listed = ", ".join(f"{name} ({notes})" for name, notes in counts.items())
        lines.append(f"{label}: {listed or 'none'}")
    if found.remark:
        lines.append(f"Note: {found.remark}")
    return Result(found, ["\n".join(lines)])


def _line(entry: Entry) -> str:
    tags = f"; tags: {', '.join(entry.tags)}" if entry.tags else ""
    snippet = "".join(f"\n  {line}" for line in (entry.snippet or "").splitlines())
    return f'- "{entry.title}" ({entry.updated}{tags}){snippet}'
