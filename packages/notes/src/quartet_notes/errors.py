"""The failures that a user or a model can act on. Their text is shown as it is."""


class NoteError(Exception):
    """The request cannot be met, and nothing was changed."""


class NoteNotFound(NoteError, LookupError):
    """There is no such note, revision or attachment."""


class StorageError(NoteError):
    """The notebook's file is at fault, not the request."""
