"""The host proper: start the configured servers, and route calls to them."""

import asyncio
from collections.abc import Sequence
from typing import Self, TypeVar

from quartet_host.config.entry import Entry
from quartet_host.errors import HostError
from quartet_host.servers.connection import Connection, Options, Tool

T = TypeVar("T")


class Host:
    """All the servers, started side by side. Those that fail do not stop the others."""

    def __init__(self, entries: Sequence[Entry], options: Options | None = None) -> None:
        self.servers = [Connection(entry, options or Options()) for entry in entries]

    async def __aenter__(self) -> Self:
        try:
            async with asyncio.TaskGroup() as starting:
                for server in self.servers:
                    starting.create_task(server.start())
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *error: object) -> None:
        await asyncio.gather(*(server.stop() for server in self.servers))

    @property
    def running(self) -> list[Connection]:
        return [server for server in self.servers if not server.failure]

    @property
    def tools(self) -> list[Tool]:
        return [tool for server in self.running for tool in server.tools]

    def tool(self, name: str) -> Tool:
        return route("tool", name, [(tool.server, tool.name, tool) for tool in self.tools])


def route(kind: str, wanted: str, offers: Sequence[tuple[Connection, str, T]]) -> T:
    """Pick from (server, name, item) by SERVER/NAME, or by a NAME that only one server has."""
    named = [(f"{server.name}/{name}", name, item) for server, name, item in offers]
    matches = [offer for offer in named if offer[0] == wanted]
    matches = matches or [offer for offer in named if offer[1] == wanted]
    if len(matches) == 1:
        return matches[0][2]
    names = ", ".join(full_name for full_name, _, _ in matches or named) or "none"
    if matches:
        raise HostError(f"Several servers have the {kind} {wanted}. Name one: {names}.")
    raise HostError(f"There is no {kind} {wanted}. On offer: {names}.")
