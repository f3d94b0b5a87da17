"""What the user can set, by flag or environment variable."""

from pathlib import Path
from typing import Annotated

import msgspec

from quartet_mcp.settings import Flag


class Settings(msgspec.Struct, frozen=True):
    db: Annotated[
        Path | None,
        Flag("The notebook's file. By default, notes.db in your user data folder.", "PATH"),
    ] = None
