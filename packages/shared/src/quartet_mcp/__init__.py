"""The Model Context Protocol, small enough to read in an evening."""
