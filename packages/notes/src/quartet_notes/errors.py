"""The failures that a user or a model can act on. Their text is shown as it is."""

from pathlib import Path


class NoteError(Exception):
    """The request cannot be met, and nothing was changed."""


class NoteNotFound(NoteError, LookupError):
    """There is no such note, revision or attachment."""


class StorageError(NoteError):
    """The notebook's file is at fault, not the request."""

    def __init__(self, path: Path, problem: str) -> None:
        super().__init__(f"The notebook {path} {problem}.")
        self.problem = problem


class FileChanged(NoteError):
    """A note's file no longer holds what the index has for it, or is locked. Try again."""

    def __init__(self, path: str, problem: str = "Another program is changing it.") -> None:
        super().__init__(f"{path} was left as it is. {problem}")
        self.path = path


def reason(error: Exception) -> str:
    """An error as a sentence, without the number and the path that an OSError adds."""
    return str(getattr(error, "strerror", None) or error).removesuffix(".") + "."
