"""An MCP server that answers order questions from a shop's export files."""
