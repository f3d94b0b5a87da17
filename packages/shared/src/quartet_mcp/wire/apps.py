"""The names of MCP Apps, the extension with which a host shows a server's own HTML view."""

EXTENSION = "io.modelcontextprotocol/ui"
URI_PREFIX = "ui://"
MIME_TYPE = "text/html;profile=mcp-app"
