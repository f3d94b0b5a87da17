"""Official warnings: one file for each national service."""
