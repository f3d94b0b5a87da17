"""The `quartet` command: a small MCP host. Read `servers/host.py` first, then `chat/agent.py`."""

__version__ = "0.2.0"
