"""What the user can set, by flag or environment variable."""

from typing import Annotated

import msgspec

from quartet_mcp.settings import Flag


class Settings(msgspec.Struct, frozen=True):
    seed: Annotated[int | None, Flag("Make the rolls repeatable.", "NUMBER")] = None
