"""Who wants to hear of changes, and telling them."""

import asyncio
from collections.abc import Callable

import msgspec

from quartet_mcp.wire.errors import INVALID_PARAMS, ProtocolError
from quartet_mcp.wire.jsonrpc import Json

LISTS = ("tools", "prompts", "resources")
MAX_WATCHED_URIS = 1000
MAX_WATCHED_CHARACTERS = 250_000


class Subscriber(msgspec.Struct, eq=False):
    notify: Callable[[str, Json], None]
    lists: frozenset[str] = frozenset()
    uris: frozenset[str] = frozenset()

    def watch(self, uris: frozenset[str]) -> None:
        if len(uris) > MAX_WATCHED_URIS or sum(map(len, uris)) > MAX_WATCHED_CHARACTERS:
            limit = f"{MAX_WATCHED_URIS} URIs, of {MAX_WATCHED_CHARACTERS} characters in all,"
            raise ProtocolError(INVALID_PARAMS, f"At most {limit} can be watched")
        self.uris = uris


class Subscriptions:
    def __init__(self) -> None:
        self._subscribers: set[Subscriber] = set()
        self._anyone = asyncio.Event()

    def subscribe(self, subscriber: Subscriber) -> None:
        self._subscribers.add(subscriber)
        self._anyone.set()

    def unsubscribe(self, subscriber: Subscriber) -> None:
        self._subscribers.discard(subscriber)
        if not self._subscribers:
            self._anyone.clear()

    async def wait_for_subscriber(self) -> None:
        """Return once anyone listens, so that a server nobody listens to need not poll."""
        await self._anyone.wait()

    def watched_uris(self) -> set[str]:
        return {uri for subscriber in self._subscribers for uri in subscriber.uris}

    def resource_changed(self, uri: str) -> None:
        for subscriber in list(self._subscribers):
            if uri in subscriber.uris:
                subscriber.notify("notifications/resources/updated", {"uri": uri})

    def list_changed(self, name: str) -> None:
        """`name` is "tools", "prompts" or "resources"."""
        for subscriber in list(self._subscribers):
            if name in subscriber.lists:
                subscriber.notify(f"notifications/{name}/list_changed", {})
