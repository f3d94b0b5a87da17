"""An MCP server for a notebook with search, history and undo."""
