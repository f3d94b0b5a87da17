"""Telling a client what there is: capabilities, and the four lists in pages."""

import inspect
import re
from collections.abc import Iterable

import msgspec

from quartet_mcp.server.context import Context
from quartet_mcp.server.registry import Offer, Server
from quartet_mcp.server.subscriptions import LISTS
from quartet_mcp.wire import apps
from quartet_mcp.wire.errors import INVALID_PARAMS, ProtocolError
from quartet_mcp.wire.jsonrpc import Json, present, read_params

PAGE_SIZE = 100


class _Page(msgspec.Struct):
    cursor: str | None = None


def capabilities(server: Server) -> Json:
    tools, prompts, resources = (
        {"listChanged": True} if name in server.changing else {} for name in LISTS
    )
    if "resources" in server.changing:
        resources["subscribe"] = True
    extensions = dict(server.extra_capabilities.get("extensions", {}))
    if any(uri.startswith(apps.URI_PREFIX) for uri in server.resources):
        extensions.setdefault(apps.EXTENSION, {})
    return server.extra_capabilities | present(
        extensions=extensions or None,
        tools=tools if server.tools else None,
        prompts=prompts if server.prompts else None,
        resources=resources if server.resources else None,
        completions={} if server.prompts or server.resources else None,
    )


async def list_tools(server: Server, params: Json, _: Context) -> Json:
    return _page("tools", server.tools.values(), read_params(params, _Page).cursor)


async def list_prompts(server: Server, params: Json, _: Context) -> Json:
    return _page("prompts", server.prompts.values(), read_params(params, _Page).cursor)


async def list_templates(server: Server, params: Json, _: Context) -> Json:
    templates = [offer for offer in server.resources.values() if "uri" not in offer.definition]
    return _page("resourceTemplates", templates, read_params(params, _Page).cursor)


async def list_resources(server: Server, params: Json, _: Context) -> Json:
    """The fixed resources, then what each template lists. A cursor is "source:its own cursor"."""
    source, _colon, cursor = (read_params(params, _Page).cursor or "0:").partition(":")
    first = _position(source, limit=len(server.listings) + 1)
    resources: list[Json] = []
    for index in range(first, len(server.listings) + 1):
        found, following = await _resources_from(server, index, cursor or None)
        resources += found
        if following is not None:
            return {"resources": resources, "nextCursor": f"{index}:{following}"}
        cursor = ""
    return {"resources": resources}


async def _resources_from(
    server: Server, source: int, cursor: str | None
) -> tuple[list[Json], str | None]:
    if source == 0:
        fixed = [offer for offer in server.resources.values() if "uri" in offer.definition]
        page = _page("resources", fixed, cursor)
        return page["resources"], page.get("nextCursor")
    listed = server.listings[source - 1](cursor)
    links, following = await listed if inspect.isawaitable(listed) else listed
    found = [
        present(uri=link.uri, name=link.name, description=link.description, mimeType=link.mime_type)
        for link in links
    ]
    return found, following


def _page(key: str, offers: Iterable[Offer], cursor: str | None) -> Json:
    definitions = [offer.definition for offer in offers]
    start = _position(cursor, limit=len(definitions)) if cursor else 0
    end = start + PAGE_SIZE
    following = str(end) if end < len(definitions) else None
    return {key: definitions[start:end]} | present(nextCursor=following)


def _position(cursor: str, limit: int) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", cursor) or int(cursor) >= limit:
        raise ProtocolError(INVALID_PARAMS, "Invalid cursor")
    return int(cursor)
