"""The registry: what a server offers, and running the function behind each offer."""

import asyncio
import contextlib
import logging
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from typing import Any, TypeVar

import msgspec

from quartet_mcp.arguments import BadArguments
from quartet_mcp.changes import Changes
from quartet_mcp.content import (
    Content,
    EmbeddedResource,
    ResourceLink,
    Result,
    Text,
    as_content,
    to_json,
)
from quartet_mcp.context import Context
from quartet_mcp.errors import (
    INTERNAL_ERROR,
    INVALID_PARAMS,
    ProtocolError,
    ResourceNotFound,
    ToolError,
    encodable,
)
from quartet_mcp.handler import Function, Handler
from quartet_mcp.jsonrpc import Json, present
from quartet_mcp.uri_template import UriTemplate

F = TypeVar("F", bound=Function)
Errors = tuple[type[Exception], ...]
Completer = Callable[[str], Awaitable[Sequence[str]]]
"""From what the user has typed so far to suggestions."""
Listing = Callable[[str | None], Awaitable[tuple[Sequence[ResourceLink], str | None]]]
"""From a cursor to one page of a template's resources and the next cursor."""

log = logging.getLogger(__name__)


class Offer(msgspec.Struct):
    """A tool, a resource or a prompt."""

    handler: Handler
    definition: Json
    """Its entry in the list that clients fetch."""
    completers: Mapping[str, Completer] = {}


class Server(Changes):
    def __init__(
        self,
        name: str,
        *,
        version: str,
        instructions: str | None = None,
        expected_errors: Errors = (),
        announces_changes: bool = False,
        personal: bool = False,
        capabilities: Json | None = None,
    ) -> None:
        """
        Args:
            instructions: Advice for the model on using this server.
            expected_errors: Exceptions whose message the model may read, as with ToolError.
            announces_changes: The server calls `resource_changed` or `list_changed`.
            personal: It holds one person's data, so over OAuth only listed subjects get in.
            capabilities: Any to declare beyond those that follow from what is registered.
        """
        super().__init__()
        self.name = name
        self.version = version
        self.instructions = instructions
        self.expected_errors: Errors = (ToolError, BadArguments, *expected_errors)
        self.announces_changes = announces_changes
        self.personal = personal
        self.extra_capabilities = capabilities or {}
        self.signing_key = os.urandom(32)  # replicas replace it with one that they share
        self.tools: dict[str, Offer] = {}
        self.prompts: dict[str, Offer] = {}
        self.resources: dict[str, Offer] = {}
        self.listings: list[Listing] = []
        self._templates: list[tuple[UriTemplate, Offer]] = []
        self._background: list[Function] = []
        self._on_close: list[Function] = []

    def tool(
        self,
        *,
        title: str | None = None,
        read_only: bool = False,
        destructive: bool | None = None,
        idempotent: bool | None = None,
        open_world: bool | None = None,
    ) -> Callable[[F], F]:
        """Offer a function for the model to call. The flags are hints for the host."""

        def register(function: F) -> F:
            handler = Handler(function)
            definition = _describe(handler, title) | present(
                inputSchema=handler.input_schema,
                outputSchema=handler.output_schema(),
                annotations=present(
                    readOnlyHint=read_only,
                    destructiveHint=destructive,
                    idempotentHint=idempotent,
                    openWorldHint=open_world,
                ),
            )
            _add(self.tools, handler.name, Offer(handler, definition))
            return function

        return register

    def resource(
        self,
        uri: str,
        *,
        mime_type: str | None = None,
        title: str | None = None,
        complete: Mapping[str, Completer] | None = None,
        listing: Listing | None = None,
    ) -> Callable[[F], F]:
        """Offer data for the host to read. Each `{variable}` in `uri` is an argument."""

        def register(function: F) -> F:
            handler, template = Handler(function), UriTemplate(uri)
            handler.must_take(template.variables)
            usual_type = "application/json" if handler.output_schema() else "text/plain"
            address = {
                "uriTemplate" if template.variables else "uri": uri,
                "mimeType": mime_type or usual_type,
            }
            offer = Offer(handler, _describe(handler, title) | address, complete or {})
            _add(self.resources, uri, offer)
            self._templates.append((template, offer))
            self._templates.sort(key=lambda entry: len(entry[0].variables))  # the exact one wins
            if listing:
                self.listings.append(listing)
            return function

        return register

    def prompt(
        self, *, title: str | None = None, complete: Mapping[str, Completer] | None = None
    ) -> Callable[[F], F]:
        """Offer a ready-made request for the user to pick."""

        def register(function: F) -> F:
            handler = Handler(function)
            required = handler.input_schema.get("required", ())
            arguments = [
                present(name=name, description=field.get("description"), required=name in required)
                for name, field in handler.input_schema["properties"].items()
            ]
            definition = _describe(handler, title) | {"arguments": arguments}
            _add(self.prompts, handler.name, Offer(handler, definition, complete or {}))
            return function

        return register

    def background(self, function: F) -> F:
        """Keep an async function running for as long as the server does."""
        self._background.append(function)
        return function

    def on_close(self, function: F) -> F:
        """Await a function once the last request has ended."""
        self._on_close.append(function)
        return function

    def run(self) -> None:
        """Serve as the command line says, on stdio by default. Make this a program's last line."""
        from quartet_mcp import cli  # the transports stand on this file, not the reverse

        cli.main(self.name, self.version, msgspec.Struct, lambda _: self)

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Every transport serves inside this."""
        tasks = [asyncio.create_task(_logging_failure(function)) for function in self._background]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            for function in reversed(self._on_close):
                await _logging_failure(function)

    async def call_tool(self, name: str, arguments: Json, context: Context) -> Json:
        tool = self.tools.get(name)
        if tool is None:
            raise ProtocolError(INVALID_PARAMS, f"Unknown tool: {name}")
        try:
            returned = await tool.handler(arguments, context)
            if isinstance(returned, Result):
                return returned.wire
            if isinstance(returned, msgspec.Struct) and not isinstance(returned, Content):
                return Result(returned).wire
            return {"content": as_content([] if returned is None else returned)}
        except self.expected_errors as error:
            problem = encodable(str(error))
        except ProtocolError:
            raise
        except Exception:
            # A bug's message may hold a key or a path, so it goes to the log alone.
            log.exception("The tool %s failed", name)
            problem = f"{name} failed with an internal error. The server's log has the details."
        return {"content": [Text(problem)], "isError": True}

    async def read_resource(self, uri: str, context: Context) -> Json:
        resource, variables = self._find_resource(uri)
        try:
            body: Any = await resource.handler(variables, context)
        except self.expected_errors as error:
            if isinstance(error, LookupError | BadArguments):
                raise ResourceNotFound(uri, str(error)) from None
            raise ProtocolError(INTERNAL_ERROR, str(error)) from None
        if not isinstance(body, EmbeddedResource):
            body = body if isinstance(body, str | bytes) else to_json(body).decode()
            body = EmbeddedResource.of(uri, body, resource.definition["mimeType"])
        return {"contents": [body.resource]}

    async def get_prompt(self, name: str, arguments: Json, context: Context) -> Json:
        prompt = self.prompts.get(name)
        if prompt is None:
            raise ProtocolError(INVALID_PARAMS, f"Unknown prompt: {name}")
        content = as_content(await prompt.handler(arguments, context))
        messages = [{"role": "user", "content": item} for item in content]
        return present(description=prompt.handler.description, messages=messages)

    def _find_resource(self, uri: str) -> tuple[Offer, dict[str, str]]:
        for template, resource in self._templates:
            if (variables := template.match(uri)) is not None:
                return resource, variables
        raise ResourceNotFound(uri, f"Resource not found: {uri}")


def _describe(handler: Handler, title: str | None) -> Json:
    return present(name=handler.name, title=title, description=handler.description)


def _add(offers: dict[str, Offer], key: str, offer: Offer) -> None:
    if offers.setdefault(key, offer) is not offer:
        raise ValueError(f"{key} is registered twice")


async def _logging_failure(function: Function) -> None:
    try:
        await function()
    except Exception:
        log.exception("%s failed", function.__name__)
