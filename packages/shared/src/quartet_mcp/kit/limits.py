"""Limits that hosts set, and that every server must therefore keep to."""

MAX_RESULT_BYTES = 1_000_000
"""Claude Desktop refuses a larger result. Base64 adds a third to binary data."""
