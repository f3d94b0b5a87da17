"""An MCP server that rolls dice."""

__version__ = "0.1.0"
