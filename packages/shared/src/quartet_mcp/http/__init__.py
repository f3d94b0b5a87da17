"""The Streamable HTTP transport. It needs the extra `http`, and stdio never imports it."""
