"""Web search through Brave or the user's own SearXNG."""
