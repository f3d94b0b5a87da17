"""The package's deferred imports. A host's first `tools/list` waits for none of them."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from quartet_notes.exporter import Exporter
    from quartet_notes.importer import Importer
    from quartet_notes.notebook import Notebook


def notebook(path: Path | None) -> "Notebook":
    from quartet_notes.notebook import Notebook  # SQLite, at the first call

    return Notebook(path)


def importer() -> "type[Importer]":
    from quartet_notes.importer import Importer  # YAML and chardet, which no tool needs

    return Importer


def exporter() -> "type[Exporter]":
    from quartet_notes.exporter import Exporter

    return Exporter
