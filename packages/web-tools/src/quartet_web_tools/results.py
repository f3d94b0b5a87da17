"""What the tools hand back. `server.py` imports this at start-up, so it stays light."""

import msgspec


class Hit(msgspec.Struct, omit_defaults=True):
    rank: int
    title: str
    url: str
    snippet: str
    age: str | None = None


class SearchResults(msgspec.Struct, omit_defaults=True):
    query: str
    results: list[Hit]
    page: int
    next_page: int | None = None
    corrected_query: str | None = None

    def as_text(self) -> str:
        blocks = []
        if self.corrected_query:
            blocks.append(f'Brave corrected the query to "{self.corrected_query}".')
        if not self.results:
            where = f" on page {self.page}" if self.page > 1 else ""
            blocks.append(f'No results for "{self.query}"{where}.')
        for hit in self.results:
            title = f"{hit.title} ({hit.age})" if hit.age else hit.title
            blocks.append(f"{hit.rank}. {title}\n   {hit.url}\n   {hit.snippet}".rstrip())
        if self.next_page:
            blocks.append(f"For more, search again with page={self.next_page}.")
        return "\n\n".join(blocks)


class Fetched(msgspec.Struct):
    """The text of one `web_fetch` reply, and the image or sound if the URL held one."""

    text: str
    media: bytes = b""
    mime_type: str = ""
