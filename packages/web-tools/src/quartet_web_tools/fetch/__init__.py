"""From a URL to the part of a page that was asked for."""
