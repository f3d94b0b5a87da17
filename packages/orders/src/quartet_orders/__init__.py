"""An MCP server that answers order questions from a shop's export files."""

__version__ = "0.1.0"
