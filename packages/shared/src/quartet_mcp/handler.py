"""A typed async function, read as the protocol needs it: a description and its arguments."""

import inspect
import re
import typing
from collections.abc import Awaitable, Callable
from typing import Any

import msgspec

from quartet_mcp.arguments import Arguments
from quartet_mcp.content import Content, Result
from quartet_mcp.context import Context
from quartet_mcp.jsonrpc import Json
from quartet_mcp.schema import portable_schema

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
            (name, hints.get(name, Any), _default(parameter))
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

    def __call__(self, sent: Json, context: Context) -> Awaitable[Any]:
        arguments = msgspec.structs.asdict(self._arguments.parse(sent))
        if self._context_name:
            arguments[self._context_name] = context
        return self._function(**arguments)

    def output_schema(self) -> Json | None:
        """There is one if the function returns a Struct, alone or as `Result[TheStruct]`."""
        shape = self._returns
        if typing.get_origin(shape) is Result:
            (shape,) = typing.get_args(shape)
        is_struct = isinstance(shape, type) and issubclass(shape, msgspec.Struct)
        return portable_schema(shape) if is_struct and not issubclass(shape, Content) else None


def read_docstring(function: Callable[..., Any]) -> tuple[str | None, dict[str, str]]:
    """The description, and what the `Args:` section says of each argument."""
    prose, _, section = (inspect.getdoc(function) or "").partition("\nArgs:\n")
    paragraphs = [" ".join(paragraph.split()) for paragraph in prose.strip().split("\n\n")]
    parts = re.split(r"^ {4}(\w+):", section, flags=re.MULTILINE)
    notes = {
        name: " ".join(note.split()) for name, note in zip(parts[1::2], parts[2::2], strict=True)
    }
    return "\n\n".join(paragraphs) or None, notes


def _default(parameter: inspect.Parameter) -> Any:
    return msgspec.NODEFAULT if parameter.default is parameter.empty else parameter.default
