"""The failures that the server reports to the model, in words that say what to do."""


class OrderError(Exception):
    """A failure that the user can put right; its text says how."""


class OrderNotFound(OrderError, LookupError):
    """Every source was asked, and none has the order."""


class SourceError(OrderError):
    """A source could not answer. This never means that an order does not exist."""
