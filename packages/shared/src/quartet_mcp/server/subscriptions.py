"""Who wants to hear of changes, and telling them."""

import asyncio
from collections.abc import Callable, Collection

import msgspec

from quartet_mcp.wire.errors import INVALID_PARAMS, ProtocolError
from quartet_mcp.wire.jsonrpc import Json
from quartet_mcp.wire.uri_template import escape_uri

LISTS = ("tools", "prompts", "resources")
MAX_WATCHED_URIS = 1000
MAX_WATCHED_CHARACTERS = 250_000


class Subscriber(msgspec.Struct, eq=False):
    send: Callable[[str, Json], None]
    lists: frozenset[str] = frozenset()
    uris: frozenset[str] = frozenset()
    loop: asyncio.AbstractEventLoop = msgspec.field(default_factory=asyncio.get_running_loop)

    def watch(self, uris: frozenset[str]) -> None:
        if len(uris) > MAX_WATCHED_URIS or sum(map(len, uris)) > MAX_WATCHED_CHARACTERS:
            limit = f"{MAX_WATCHED_URIS} URIs, of {MAX_WATCHED_CHARACTERS} characters in all,"
            raise ProtocolError(INVALID_PARAMS, f"At most {limit} can be watched")
        self.uris = uris

    def notify(self, method: str, params: Json) -> None:
        try:
            asyncio.get_running_loop()
        except RuntimeError:  # this is a plain `def` handler's thread
            self.loop.call_soon_threadsafe(self.send, method, params)
        else:
            self.send(method, params)


class Subscriptions:
    def __init__(self, changing: Collection[str]) -> None:
        self.changing = frozenset(changing)
        """The lists whose changes are announced. Clients may cache the others."""
        if not self.changing.issubset(LISTS):
            raise ValueError(f"announces_changes takes True, or a list of some of {LISTS}")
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
            for watched in subscriber.uris & {uri, escape_uri(uri)}:
                subscriber.notify("notifications/resources/updated", {"uri": watched})

    def list_changed(self, name: str) -> None:
        """`name` is "tools", "prompts" or "resources"."""
        for subscriber in list(self._subscribers):
            if name in subscriber.lists:
                subscriber.notify(f"notifications/{name}/list_changed", {})
