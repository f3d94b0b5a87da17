"""The Model Context Protocol, small enough to read in an evening."""

from quartet_mcp.server.context import Context
from quartet_mcp.server.registry import Server
from quartet_mcp.wire.content import (
    Audio,
    Content,
    EmbeddedResource,
    Image,
    PromptMessage,
    ResourceLink,
    Result,
    Text,
)
from quartet_mcp.wire.errors import NotFound, ProtocolError, ToolError
from quartet_mcp.wire.uri_template import expand_uri

__version__ = "0.2.0"
__all__ = [
    "Audio",
    "Content",
    "Context",
    "EmbeddedResource",
    "Image",
    "NotFound",
    "PromptMessage",
    "ProtocolError",
    "ResourceLink",
    "Result",
    "Server",
    "Text",
    "ToolError",
    "expand_uri",
]
