"""The one error that the host reports to its user."""


class HostError(Exception):
    """Something the user can put right. It is printed without a traceback."""
