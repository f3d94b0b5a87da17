"""An MCP server for a notebook with search, history and undo."""

__version__ = "0.2.0"
