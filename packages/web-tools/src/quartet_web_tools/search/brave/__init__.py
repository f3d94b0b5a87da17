"""Brave Search: its requests, its rate limits and its replies."""
