"""The registry: what a server offers, and running the function behind each offer."""

import logging
import os
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any, TypeVar

import msgspec

from quartet_mcp.kit.cursors import BadCursor
from quartet_mcp.server.arguments import BadArguments
from quartet_mcp.server.context import Context
from quartet_mcp.server.handler import Function, Handler
from quartet_mcp.server.lifespan import Lifespan
from quartet_mcp.server.subscriptions import Subscriptions
from quartet_mcp.wire import apps
from quartet_mcp.wire.content import (
    Content,
    EmbeddedResource,
    ResourceLink,
    Result,
    Text,
    as_content,
    to_json,
)
from quartet_mcp.wire.errors import (
    INTERNAL_ERROR,
    INVALID_PARAMS,
    ProtocolError,
    ResourceNotFound,
    ToolError,
    encodable,
)
from quartet_mcp.wire.jsonrpc import Json, present
from quartet_mcp.wire.uri_template import UriTemplate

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


class Server(Lifespan, Subscriptions):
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
        Lifespan.__init__(self)
        Subscriptions.__init__(self)
        self.name = name
        self.version = version
        self.instructions = instructions
        self.expected_errors: Errors = (ToolError, BadArguments, BadCursor, *expected_errors)
        self.announces_changes = announces_changes
        self.personal = personal
        self.extra_capabilities = capabilities or {}
        self.signing_key = os.urandom(32)  # replicas replace it with one that they share
        self.tools: dict[str, Offer] = {}
        self.prompts: dict[str, Offer] = {}
        self.resources: dict[str, Offer] = {}
        self.listings: list[Listing] = []
        self._templates: list[tuple[UriTemplate, Offer]] = []

    def tool(
        self,
        *,
        title: str | None = None,
        read_only: bool = False,
        destructive: bool | None = None,
        idempotent: bool | None = None,
        open_world: bool | None = None,
        view: str | None = None,
        meta: Json | None = None,
    ) -> Callable[[F], F]:
        """Offer a function for the model to call. The flags are hints for the host."""
        if view:
            meta = dict(meta or {})
            meta["ui"] = {**meta.get("ui", {}), "resourceUri": view}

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
                _meta=meta,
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
        meta: Json | None = None,
    ) -> Callable[[F], F]:
        """Offer data for the host to read. Each `{variable}` in `uri` is an argument."""
        if uri.startswith(apps.URI_PREFIX):
            mime_type = mime_type or apps.MIME_TYPE

        def register(function: F) -> F:
            handler, template = Handler(function), UriTemplate(uri)
            handler.must_take(template.variables)
            usual_type = "application/json" if handler.output_schema() else "text/plain"
            address = {
                "uriTemplate" if template.variables else "uri": uri,
                "mimeType": mime_type or usual_type,
            }
            definition = _describe(handler, title) | address | present(_meta=meta)
            offer = Offer(handler, definition, complete or {})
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

    def run(self) -> None:
        """Serve as the command line says, on stdio by default. Make this a program's last line."""
        from quartet_mcp import cli  # the transports stand on this file, not the reverse

        cli.main(self.name, self.version, msgspec.Struct, lambda _: self)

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
        meta = body.resource.meta or resource.definition.get("_meta")
        return {"contents": [msgspec.structs.replace(body.resource, meta=meta)]}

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
