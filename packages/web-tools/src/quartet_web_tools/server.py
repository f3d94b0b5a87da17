"""The web-tools server: its tools and prompt. The work is done behind `service`."""

from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from quartet_mcp import Audio, Content, Context, Image, Result, Server, Text, cli
from quartet_web_tools import __version__
from quartet_web_tools.arguments import Fetch, Search, SearchKind, View
from quartet_web_tools.errors import WebError
from quartet_web_tools.guidance import INSTRUCTIONS, RESEARCH_BRIEF
from quartet_web_tools.results import SearchResults
from quartet_web_tools.settings import Settings

if TYPE_CHECKING:
    from quartet_web_tools.service import WebTools

NAME = "quartet-web-tools"


def create_server(settings: Settings) -> Server:
    server = Server(
        NAME, version=__version__, instructions=INSTRUCTIONS, expected_errors=(WebError,)
    )

    @server.service
    def service() -> "WebTools":
        # Imported at the first call, so that start-up does not pay for httpx.
        from quartet_web_tools.service import WebTools

        return WebTools(settings)

    @server.tool(read_only=True, open_world=True, title="Search the web")
    async def web_search(
        query: str,
        count: Annotated[int, Meta(ge=1, le=20)] = 5,
        page: Annotated[int, Meta(ge=1, le=10)] = 1,
        freshness: str | None = None,
        country: str | None = None,
        language: str | None = None,
        kind: SearchKind = "web",
    ) -> Result[SearchResults]:
        """Search the web. Gives each result's title, URL and a snippet.

        Args:
            query: Up to 400 characters and 50 words. "Exact phrase", -word and site: work.
            count: Results on a page.
            page: Which page of `count` results.
            freshness: Only recent pages: day, week, month, year, "3 days", or
                "2026-01-01 to 2026-03-31".
            country: Where results come from: a code or a name, such as DE or UK.
            language: The language of results: a code or a name, such as ja or French.
            kind: news gives dated articles.
        """
        found = await service().search(
            Search(query, count, page, freshness, country, language, kind)
        )
        return Result(found, [found.as_text()])

    @server.tool(read_only=True, open_world=True, title="Read a web page")
    async def web_fetch(
        ctx: Context,
        url: str,
        max_length: Annotated[int, Meta(ge=1, le=500_000)] = 50_000,
        start_index: Annotated[int, Meta(ge=0)] = 0,
        raw: bool = False,
        find: Annotated[str, Meta(max_length=400)] | None = None,
        whole: bool = False,
        links: bool = True,
    ) -> list[Content]:
        """Read a page's main content, PDF, Office file, EPUB or feed as Markdown; or text or media.

        A long page ends with [Truncated], the next start_index and the headings still to come.

        Args:
            url: An http or https address. A #fragment or #page=N starts there.
            max_length: The most characters to return.
            start_index: The character to start at, to continue or to jump to a heading.
            raw: Return the HTML or XML source.
            find: Return only the sections that hold these words.
            whole: Keep menus, comments and all else.
            links: false drops link targets.
        """
        fetch = Fetch(url, max_length, start_index, find, View(raw, whole, links))
        fetched = await service().fetch(fetch, ctx.caller)
        if not fetched.media:
            return [Text(fetched.text)]
        media = Image if fetched.mime_type.startswith("image/") else Audio
        return [Text(fetched.text), media(fetched.media, fetched.mime_type)]

    @server.prompt(title="Research a topic")
    async def research(topic: str) -> str:
        """Search the web, read the best sources and answer with citations.

        Args:
            topic: The question or subject to look into.
        """
        return RESEARCH_BRIEF.format(topic=topic)

    return server


def main() -> None:
    cli.main(NAME, __version__, Settings, create_server)
