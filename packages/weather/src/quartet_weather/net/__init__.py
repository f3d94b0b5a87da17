"""Asking an outside service, and keeping its answer."""
