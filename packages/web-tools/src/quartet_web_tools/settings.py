"""The server's flags and environment variables, declared once."""

from typing import Annotated

import msgspec

from quartet_mcp.settings import Flag, Secret
from quartet_web_tools import __version__


class Settings(msgspec.Struct, frozen=True):
    brave_api_key: Annotated[
        str | None,
        Secret("BRAVE_API_KEY", "Your Brave Search key. Only web_search with Brave needs it."),
    ] = None
    brave_url: Annotated[str, Flag("Brave's web search endpoint.", "URL")] = (
        "https://api.search.brave.com/res/v1/web/search"
    )
    searxng_url: Annotated[
        str | None, Flag("Search with your own SearXNG at this address, in place of Brave.", "URL")
    ] = None
    allow_host: Annotated[
        tuple[str, ...],
        Flag("Let web_fetch reach this private host; HOST:PORT opens one port only.", "HOST"),
    ] = ()
    ignore_robots_txt: Annotated[bool, Flag("Fetch pages that robots.txt forbids.")] = False
    user_agent: Annotated[str, Flag("The name given to sites and robots.txt.", "TEXT")] = (
        f"quartet-web-tools/{__version__} (MCP server)"
    )
    proxy_url: Annotated[
        str | None, Flag("An HTTP or SOCKS5 proxy, in place of the system's.", "URL")
    ] = None
    timeout: Annotated[
        float,
        msgspec.Meta(gt=0, le=3600),
        Flag("The most that one search or fetch may take.", "SECONDS"),
    ] = 20.0

    def __post_init__(self) -> None:
        agent = self.user_agent
        if not (agent.strip() and agent.isascii() and agent.isprintable()):
            raise ValueError("--user-agent must be one line of ASCII")
        # A home instance rarely has https, which is what a URL with no scheme would mean.
        if self.searxng_url and not self.searxng_url.lower().startswith(("http://", "https://")):
            raise ValueError("--searxng-url must start with http:// or https://")
