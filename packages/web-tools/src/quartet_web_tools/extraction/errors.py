"""The one way in which extraction fails."""


class UnreadablePage(Exception):
    """The page has nothing that can be read. The message says why."""
