"""What the user can set, by flag or environment variable."""

from pathlib import Path
from typing import Annotated

import msgspec

from quartet_mcp.settings import Flag


class Settings(msgspec.Struct, frozen=True):
    folder: Annotated[
        Path | None,
        Flag("Work on the Markdown files in this folder, such as an Obsidian vault.", "DIR"),
    ] = None
    db: Annotated[
        Path | None,
        Flag(
            "The notebook's file; with --folder, the file for the index and the history. "
            "By default it is in your user data folder.",
            "PATH",
        ),
    ] = None
