"""A typed function, read as the protocol needs it: a name, a description and its arguments.

A function either works or is refused here, when it is declared, with what to write instead.
"""

import asyncio
import inspect
import re
from collections.abc import Callable, Collection
from typing import Annotated, Any, get_args, get_origin

import msgspec

from quartet_mcp.server import declared_types
from quartet_mcp.server.arguments import Arguments
from quartet_mcp.server.context import Context
from quartet_mcp.server.returns import Returns
from quartet_mcp.wire.jsonrpc import Json

Function = Callable[..., Any]


class Handler:
    def __init__(self, function: Function) -> None:
        self._function = function
        self._is_async = inspect.iscoroutinefunction(function)
        self.name = function.__name__
        if inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function):
            raise TypeError(f"{self.name} uses yield. Return a list, and report with ctx.progress.")
        hints = declared_types.of(function)
        self.returns = Returns(self.name, hints.pop("return", None))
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
        self._describe_arguments(notes | _annotated_descriptions(hints))

    async def __call__(self, sent: Json, context: Context) -> Any:
        arguments = msgspec.structs.asdict(self._arguments.parse(sent))
        for name in self._context_names:
            arguments[name] = context if self._is_async else context.for_thread()
        try:
            if self._is_async:
                return await self._function(**arguments)
            returned = await asyncio.to_thread(self._call_on_thread, arguments)
            # A plain decorator around an async function returns its coroutine.
            return await returned if inspect.isawaitable(returned) else returned
        except BaseExceptionGroup as group:  # a TaskGroup wraps even a question or a ToolError
            raise _first_in(group) from None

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

    def _call_on_thread(self, arguments: Json) -> Any:
        try:
            return self._function(**arguments)
        except StopIteration as error:  # a future cannot carry it, so the call would never end
            raise RuntimeError(f"{self.name} raised StopIteration") from error


def read_docstring(function: Function) -> tuple[str | None, dict[str, str]]:
    """The description, and what the `Args:` section says of each argument."""
    text = inspect.getdoc(function) or ""
    notes = {}
    if section := re.search(r"^Args:\n((?: .*\n?|\n)*)", text, re.MULTILINE):
        text = text.replace(section[0], "")
        _, *parts = re.split(r"^ {2,4}(\w+)(?: \(.*?\))?:", section[1], flags=re.MULTILINE)
        for name, note in zip(parts[::2], parts[1::2], strict=True):
            notes[name] = " ".join(note.split())
    # Line breaks that only wrap the source go. Paragraphs and lists keep theirs.
    return re.sub(r"(?<=\S)\n(?![\s*-])", " ", text).strip() or None, notes


def _annotated_descriptions(hints: dict[str, Any]) -> dict[str, str]:
    """The text in `Annotated[int, "How many."]`."""
    annotated = {name: hint for name, hint in hints.items() if get_origin(hint) is Annotated}
    return {
        name: note
        for name, hint in annotated.items()
        for note in get_args(hint)[1:]
        if isinstance(note, str)
    }


def _first_in(error: BaseException) -> BaseException:
    return _first_in(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
