"""An MCP server for forecasts, alerts and weather charts."""

__version__ = "0.1.0"
