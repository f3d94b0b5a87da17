"""Checking what a client sent against a Struct."""

import contextlib
from typing import Generic, TypeVar

import msgspec

from quartet_mcp.server.schema import input_schema
from quartet_mcp.wire.jsonrpc import Json

T = TypeVar("T", bound=msgspec.Struct)


class Arguments(Generic[T]):
    def __init__(self, shape: type[T]) -> None:
        self._shape = shape
        self.schema = input_schema(shape)

    def parse(self, sent: Json) -> T:
        """Raises BadArguments."""
        if None not in sent.values():  # null means "absent", even where None would fit the type
            with contextlib.suppress(msgspec.ValidationError):
                return msgspec.convert(sent, self._shape)
        from quartet_mcp.server import near_misses  # most calls are exact, and never need it

        return near_misses.parse(sent, self._shape, self.schema)
