"""A small MCP host: list, call, install and chat with servers."""
