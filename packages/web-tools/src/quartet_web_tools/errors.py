"""The one error that this package expects. Its text is written for the model to act on."""


class WebError(Exception):
    """A search or a fetch failed for a reason that is not a bug of ours."""


class Unreachable(WebError):
    """No connection was made, so every URL on that site would fail in the same way."""
