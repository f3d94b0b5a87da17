"""Putting our servers into a desktop host's config file. `commands/install.py` leads."""
