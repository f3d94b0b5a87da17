"""A typed async function, read as the protocol needs it: a description and its arguments."""

import inspect
import re
import typing
from collections.abc import Awaitable, Callable, Collection
from typing import Any

import msgspec

from quartet_mcp.server.arguments import Arguments
from quartet_mcp.server.context import Context
from quartet_mcp.server.schema import portable_schema
from quartet_mcp.wire.content import Content, Result
from quartet_mcp.wire.jsonrpc import Json

Function = Callable[..., Awaitable[Any]]


class Handler:
    def __init__(self, function: Function) -> None:
        self.name = function.__name__
        if not inspect.iscoroutinefunction(function):
            raise TypeError(f"{self.name} must be an async function")
        self._function = function
        hints = typing.get_type_hints(function, include_extras=True)
        self._returns = hints.pop("return", None)
        self._context_name = next((name for name in hints if hints[name] is Context), None)

        fields = [
            (name, hints.get(name, Any), _default(parameter, hints.get(name)))
            for name, parameter in inspect.signature(function).parameters.items()
            if name != self._context_name
        ]
        shape = msgspec.defstruct(self.name, fields, kw_only=True, forbid_unknown_fields=True)
        self._arguments = Arguments(shape)
        self.input_schema = self._arguments.schema

        self.description, notes = read_docstring(function)
        for name, note in notes.items():
            if name not in self.input_schema["properties"]:
                raise TypeError(f"The docstring of {self.name} describes no argument: {name}")
            self.input_schema["properties"][name]["description"] = note

    async def __call__(self, sent: Json, context: Context) -> Any:
        arguments = msgspec.structs.asdict(self._arguments.parse(sent))
        if self._context_name:
            arguments[self._context_name] = context
        try:
            return await self._function(**arguments)
        except BaseExceptionGroup as group:  # a TaskGroup wraps even a question or a ToolError
            raise _first_in(group) from None

    def must_take(self, names: Collection[str]) -> None:
        """Fail now, and not at every call, unless these arguments are known and enough."""
        known, required = self.input_schema["properties"], self.input_schema.get("required", ())
        if not set(required) <= set(names) <= set(known):
            raise TypeError(f"{self.name} takes {list(known)}, but would be given {list(names)}")

    def output_schema(self) -> Json | None:
        """There is one if the function returns a Struct, alone or as `Result[TheStruct]`."""
        shape = self._returns
        if typing.get_origin(shape) is Result:
            (shape,) = typing.get_args(shape)
        is_struct = isinstance(shape, type) and issubclass(shape, msgspec.Struct)
        return portable_schema(shape) if is_struct and not issubclass(shape, Content) else None


def read_docstring(function: Callable[..., Any]) -> tuple[str | None, dict[str, str]]:
    """The description, and what the `Args:` section says of each argument."""
    text = inspect.getdoc(function) or ""
    section = re.search(r"^Args:\n((?: .*\n?|\n)*)", text, re.MULTILINE)
    entries = section[1] if section else ""
    _, *parts = re.split(r"^ {2,4}(\w+)(?: \(.*?\))?:", entries, flags=re.MULTILINE)
    notes = {
        name: " ".join(note.split()) for name, note in zip(parts[::2], parts[1::2], strict=True)
    }
    prose = text.replace(section[0], "") if section else text
    # Line breaks that only wrap the source go. Paragraphs and lists keep theirs.
    return re.sub(r"(?<=\S)\n(?![\s*-])", " ", prose).strip() or None, notes


def _default(parameter: inspect.Parameter, hint: Any) -> Any:
    if parameter.default is not parameter.empty:
        return parameter.default
    return None if type(None) in typing.get_args(hint) else msgspec.NODEFAULT


def _first_in(error: BaseException) -> BaseException:
    return _first_in(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
