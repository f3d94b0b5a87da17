"""An MCP server for forecasts, alerts and weather charts."""
