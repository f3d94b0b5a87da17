"""An MCP server that searches the web and reads pages as Markdown."""
