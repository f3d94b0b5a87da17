"""Checking what a client sent against a Struct."""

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
        if None in sent.values():  # null means "absent", even where None would fit the type
            return self._parse_near_miss(sent)
        try:
            return msgspec.convert(sent, self._shape)
        except msgspec.ValidationError:
            return self._parse_near_miss(sent)

    def _parse_near_miss(self, sent: Json) -> T:
        from quartet_mcp.server import near_misses  # most calls are exact, and never need it

        return near_misses.parse(sent, self._shape, self.schema)
