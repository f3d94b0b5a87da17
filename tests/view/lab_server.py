"""A server with a view, and a tool of each kind that the view might try to call."""

from quartet_mcp import Server

server = Server("lab", version="1")
VIEW = "ui://lab/view"


@server.tool(read_only=True, view=VIEW)
async def echo(text: str) -> str:
    """Say it back."""
    return text


@server.tool()
async def write() -> str:
    """Change something."""
    return "written"


@server.tool(read_only=True, meta={"ui": {"visibility": ["model"]}})
async def for_the_model() -> str:
    """Not for views."""
    return "hidden"


@server.resource(VIEW)
async def view() -> str:
    """It only keeps what the host sends. Tests speak for it."""
    return "<script>received = []; onmessage = (event) => received.push(event.data)</script>"


server.run()
