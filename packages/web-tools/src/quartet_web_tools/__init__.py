"""An MCP server that searches the web and reads pages as Markdown."""

__version__ = "0.2.0"
