"""An MCP server that answers questions about a shop's orders."""

__version__ = "0.2.0"
