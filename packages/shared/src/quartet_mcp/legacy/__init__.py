"""All that the four `initialize` revisions need. No handler, and nothing below, knows of them."""

VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
"""Newest first. Being dates, they compare as strings."""
