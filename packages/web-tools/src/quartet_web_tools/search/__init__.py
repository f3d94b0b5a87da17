"""Web search through Brave."""
