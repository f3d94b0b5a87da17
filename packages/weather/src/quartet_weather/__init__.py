"""An MCP server for forecasts, alerts and weather charts."""

__version__ = "0.2.0"
