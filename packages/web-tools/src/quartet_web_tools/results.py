"""What the tools hand back. `server.py` imports this at start-up, so it stays light."""

import msgspec


class Hit(msgspec.Struct, omit_defaults=True):
    rank: int
    title: str
    url: str
    snippet: str
    age: str | None = None
    published: str | None = None
    extra_snippets: list[str] = []

    def as_text(self) -> str:
        date = self.published or self.age
        title = f"{self.title} ({date})" if date else self.title
        lines = [f"{self.rank}. {title}", self.url, self.snippet, *self.extra_snippets]
        return "\n   ".join(line for line in lines if line)


class SearchResults(msgspec.Struct, omit_defaults=True):
    query: str
    results: list[Hit]
    page: int
    next_page: int | None = None
    corrected_query: str | None = None
    note: str | None = None

    def as_text(self) -> str:
        blocks = []
        if self.corrected_query:
            blocks.append(f'Brave corrected the query to "{self.corrected_query}".')
        if not self.results:
            where = f" on page {self.page}" if self.page > 1 else ""
            blocks.append(f'No results for "{self.query}"{where}.')
        blocks += [hit.as_text() for hit in self.results]
        if self.note:
            blocks.append(f"Note: {self.note}")
        if self.next_page:
            blocks.append(f"For more, search again with page={self.next_page}.")
        return "\n\n".join(blocks)


class Fetched(msgspec.Struct):
    """The text of one `web_fetch` reply, and the image or sound if the URL held one."""

    text: str
    media: bytes = b""
    mime_type: str = ""
