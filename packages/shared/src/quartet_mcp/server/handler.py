"""A typed function, read as the protocol needs it: a name, a description and its arguments.

A function either works or is refused here, when it is declared, with what to write instead.
"""

import functools
import inspect
import re
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

import msgspec

from quartet_mcp.server import declared_types
from quartet_mcp.server.arguments import Arguments
from quartet_mcp.server.context import Context
from quartet_mcp.server.schema import output_schema
from quartet_mcp.wire.jsonrpc import Json

if TYPE_CHECKING:
    from quartet_mcp.server.returns import Returns

Function = Callable[..., Any]


class Handler:
    def __init__(self, function: Function) -> None:
        self._function = function
        self._is_async = inspect.iscoroutinefunction(function)
        self.name = function.__name__
        if declared_types.yields(function):
            raise TypeError(f"{self.name} uses yield. Return a list, and report with ctx.progress.")
        hints = declared_types.of(function)
        self.return_type = hints.pop("return", None)
        declared_types.require_supported(f"{self.name}.return", self.return_type)
        self.record = declared_types.record_in(self.return_type)
        self._context_names = [name for name in hints if hints[name] in (Context, Context | None)]
        fields = [
            declared_types.as_field(self.name, parameter, hints.get(name, Any))
            for name, parameter in inspect.signature(function).parameters.items()
            if name not in self._context_names
        ]
        shape = msgspec.defstruct(self.name, fields, kw_only=True, forbid_unknown_fields=True)
        self._arguments = Arguments(shape)
        self.input_schema = self._arguments.schema
        self.description, notes = read_docstring(function)
        self._describe_arguments(notes)

    async def __call__(self, sent: Json, context: Context) -> Any:
        arguments = msgspec.structs.asdict(self._arguments.parse(sent))
        for name in self._context_names:
            arguments[name] = context if self._is_async else context.for_thread()
        try:
            if self._is_async:
                return await self._function(**arguments)
            from quartet_mcp.server import threads  # many servers have only async handlers

            return await threads.call(self._function, arguments)
        except SystemExit as error:  # as from argparse. It would end every other call too.
            raise RuntimeError(f"{self.name} called sys.exit") from error
        except BaseExceptionGroup as group:  # a TaskGroup wraps even a question or a ToolError
            raise _first_in(group) from None

    @functools.cached_property
    def returns(self) -> "Returns":
        from quartet_mcp.server.returns import Returns  # a launch only lists, and calls nothing

        return Returns(self.name, self.record)

    def output_schema(self) -> Json | None:
        return output_schema(self.record, f"{self.name}.return") if self.record else None

    def must_take(self, names: Collection[str]) -> None:
        """Fail now, and not at every call, unless these arguments are known and enough."""
        known, required = self.input_schema["properties"], self.input_schema.get("required", ())
        if not set(required) <= set(names) <= set(known):
            raise TypeError(f"{self.name} takes {list(known)}, but would be given {list(names)}")

    def _describe_arguments(self, notes: dict[str, str]) -> None:
        for name, note in notes.items():
            if name in self.input_schema["properties"]:
                self.input_schema["properties"][name]["description"] = note
            elif name not in self._context_names:
                raise TypeError(f"The docstring of {self.name} describes no argument: {name}")


def read_docstring(function: Function) -> tuple[str | None, dict[str, str]]:
    """The description, and what the `Args:` section says of each argument."""
    text = inspect.getdoc(function) or ""
    notes = {}
    if section := re.search(r"^Args:\n((?: .*\n?|\n)*)", text, re.MULTILINE):
        _, *parts = re.split(r"^ {2,4}(\w+)(?: \(.*?\))?:", section[1], flags=re.MULTILINE)
        for name, note in zip(parts[::2], parts[1::2], strict=True):
            notes[name] = " ".join(note.split())
        if notes:  # a section in another style stays in the description
            text = text.replace(section[0], "")
    # Line breaks that only wrap the source go. Paragraphs and lists keep theirs.
    return re.sub(r"(?<=\S)\n(?![\s*:-]|\d+[.)] )", " ", text).strip() or None, notes


def _first_in(error: BaseException) -> BaseException:
    return _first_in(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
