"""The orders server's flags and their environment twins."""

from pathlib import Path
from typing import Annotated

import msgspec

from quartet_mcp.settings import Flag


class Settings(msgspec.Struct, frozen=True):
    source: Annotated[
        tuple[Path, ...],
        Flag("An export file or a folder of them. Without one, a sample shop answers.", "PATH"),
    ] = ()
    layout: Annotated[
        tuple[Path, ...], Flag("A TOML file that names the columns of your own export.", "FILE")
    ] = ()
