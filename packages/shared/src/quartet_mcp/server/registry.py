"""The registry: what a server offers, and running the function behind each offer."""

import logging
import os
import re
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from typing import Any, TypeVar, get_origin

import msgspec

from quartet_mcp.server.context import Context
from quartet_mcp.server.handler import Function, Handler
from quartet_mcp.server.lifespan import Lifespan
from quartet_mcp.server.subscriptions import LISTS, Subscriptions
from quartet_mcp.wire import apps, errors
from quartet_mcp.wire.content import ResourceLink, Text
from quartet_mcp.wire.errors import BadArguments, ProtocolError, ResourceNotFound, ToolError
from quartet_mcp.wire.jsonrpc import Json, present
from quartet_mcp.wire.uri_template import UriTemplate

F = TypeVar("F", bound=Function)
Errors = tuple[type[Exception], ...]
Page = tuple[Sequence[ResourceLink], str | None]
Completer = Callable[[str], Awaitable[Sequence[str]] | Sequence[str]]
"""From what the user has typed so far to suggestions."""
Listing = Callable[[str | None], Awaitable[Page] | Page]
"""From a cursor to one page of a template's resources and the next cursor."""

log = logging.getLogger(__name__)


class Offer(msgspec.Struct):
    """A tool, a resource or a prompt."""

    handler: Handler
    definition: Json
    """Its entry in the list that clients fetch."""
    completers: Mapping[str, Completer] = {}

    def __post_init__(self) -> None:
        if unknown := self.completers.keys() - self.handler.input_schema["properties"].keys():
            raise TypeError(f"{self.handler.name} has no argument {min(unknown)} to complete")


class Server(Lifespan, Subscriptions):
    def __init__(
        self,
        name: str,
        *,
        version: str = "0",
        instructions: str | None = None,
        expected_errors: Errors = (),
        announces_changes: bool | Collection[str] = False,
        personal: bool = False,
        capabilities: Json | None = None,
    ) -> None:
        """
        Args:
            instructions: Advice for the model on using this server.
            expected_errors: Exceptions whose message the model may read, as with ToolError.
            announces_changes: Which of "tools", "prompts" and "resources" can change; True is all.
            personal: It holds private data, so over HTTP it admits only callers that it can name.
            capabilities: Any to declare beyond those that follow from what is registered.
        """
        Lifespan.__init__(self)
        Subscriptions.__init__(
            self, LISTS if announces_changes is True else announces_changes or ()
        )
        self.name = name
        self.version = version
        self.instructions = instructions
        self.expected_errors: Errors = (ToolError, *expected_errors)
        self.personal = personal
        self.extra_capabilities = capabilities or {}
        self.signing_key = os.urandom(32)  # replicas replace it with one that they share
        self.tools: dict[str, Offer] = {}
        self.prompts: dict[str, Offer] = {}
        self.resources: dict[str, Offer] = {}
        self.listings: list[Listing] = []
        self._templates: list[tuple[UriTemplate, Offer]] = []
        self.on_start(self._check_views)

    def tool(
        self,
        name: str | Function | None = None,
        *,
        title: str | None = None,
        description: str | None = None,
        read_only: bool = False,
        destructive: bool | None = None,
        idempotent: bool | None = None,
        open_world: bool | None = None,
        view: str | None = None,
        meta: Json | None = None,
    ) -> Callable[[F], F]:
        """Offer a function for the model to call. The flags are hints for the host."""
        hints = present(
            readOnlyHint=read_only,
            destructiveHint=destructive,
            idempotentHint=idempotent,
            openWorldHint=open_world,
        )
        if view:
            meta = dict(meta or {})
            meta["ui"] = {**meta.get("ui", {}), "resourceUri": view}

        def register(function: F) -> F:
            handler = Handler(function)
            definition = _describe(handler, name, title, description) | present(
                inputSchema=handler.input_schema,
                outputSchema=handler.output_schema(),
                annotations=hints,
                _meta=meta,
            )
            if not re.fullmatch("[A-Za-z0-9_-]{1,64}", definition["name"]):  # Claude's rule
                raise ValueError(f"Give {handler.name} a name= of 1 to 64 letters, digits, _ or -")
            _add(self.tools, definition["name"], Offer(handler, definition))
            return function

        return register(name) if callable(name) else register

    def resource(
        self,
        uri: str,
        *,
        name: str | None = None,
        title: str | None = None,
        description: str | None = None,
        mime_type: str | None = None,
        complete: Mapping[str, Completer] | None = None,
        listing: Listing | None = None,
        meta: Json | None = None,
    ) -> Callable[[F], F]:
        """Offer data for the host to read. Each `{variable}` in `uri` is an argument."""
        if callable(uri) or ":" not in uri:
            raise TypeError(f'Give a URI, as in @server.resource("app://name"), and not {uri!r}')
        template = UriTemplate(uri)

        def register(function: F) -> F:
            handler = Handler(function)
            handler.must_take(template.variables)
            definition = _describe(handler, name, title, description) | present(_meta=meta)
            definition["uriTemplate" if template.variables else "uri"] = template.text
            definition["mimeType"] = mime_type or _usual_type(uri, handler)
            offer = Offer(handler, definition, complete or {})
            _add(self.resources, template.text, offer)
            self._templates.append((template, offer))
            self._templates.sort(key=lambda entry: entry[0].looseness)  # the most exact one wins
            if listing:
                self.listings.append(listing)
            return function

        return register

    def prompt(
        self,
        name: str | Function | None = None,
        *,
        title: str | None = None,
        description: str | None = None,
        complete: Mapping[str, Completer] | None = None,
    ) -> Callable[[F], F]:
        """Offer a ready-made request for the user to pick."""

        def register(function: F) -> F:
            handler = Handler(function)
            required = handler.input_schema.get("required", ())
            arguments = [
                present(name=key, description=field.get("description"), required=key in required)
                for key, field in handler.input_schema["properties"].items()
            ]
            definition = _describe(handler, name, title, description)
            definition["arguments"] = arguments
            _add(self.prompts, definition["name"], Offer(handler, definition, complete or {}))
            return function

        return register(name) if callable(name) else register

    def run(self) -> None:
        """Serve as the command line says, on stdio by default. Make this a program's last line."""
        from quartet_mcp import cli  # the transports import this file, so it cannot import them

        cli.main(self.name, self.version, msgspec.Struct, lambda _: self)

    async def call_tool(self, name: str, arguments: Json, context: Context) -> Json:
        tool = self.tools.get(name)
        if tool is None:
            raise ProtocolError(errors.INVALID_PARAMS, f"Unknown tool: {name}")
        try:
            return tool.handler.returns.tool_result(await tool.handler(arguments, context))
        except self.expected_errors as error:
            problem = errors.encodable(str(error))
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
            raise ProtocolError(errors.INTERNAL_ERROR, str(error)) from None
        return resource.handler.returns.resource_result(body, uri, resource.definition)

    async def get_prompt(self, name: str, arguments: Json, context: Context) -> Json:
        prompt = self.prompts.get(name)
        if prompt is None:
            raise ProtocolError(errors.INVALID_PARAMS, f"Unknown prompt: {name}")
        messages = prompt.handler.returns.prompt_messages(await prompt.handler(arguments, context))
        return present(description=prompt.definition.get("description"), messages=messages)

    def _find_resource(self, uri: str) -> tuple[Offer, dict[str, str]]:
        for template, resource in self._templates:
            if (variables := template.match(uri)) is not None:
                return resource, variables
        raise ResourceNotFound(uri, f"Resource not found: {uri}")

    async def _check_views(self) -> None:
        for name, tool in self.tools.items():
            view = tool.definition.get("_meta", {}).get("ui", {}).get("resourceUri")
            if view and view not in self.resources:
                raise ValueError(f'The view of {name} needs @server.resource("{view}")')


def _describe(handler: Handler, name: object, title: str | None, description: str | None) -> Json:
    """`name` is the function itself where the decorator was written without brackets."""
    name = name if isinstance(name, str) else handler.name
    return present(name=name, title=title, description=description or handler.description)


def _usual_type(uri: str, handler: Handler) -> str:
    if uri.startswith(apps.URI_PREFIX):
        return apps.MIME_TYPE
    kind = get_origin(handler.return_type) or handler.return_type
    if handler.record or kind in (dict, list):
        return "application/json"
    return "application/octet-stream" if kind is bytes else "text/plain"


def _add(offers: dict[str, Offer], key: str, offer: Offer) -> None:
    if key in offers:
        raise ValueError(f"{key} is registered twice")
    offers[key] = offer
