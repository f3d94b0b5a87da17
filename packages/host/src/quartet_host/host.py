"""The host proper: start the configured servers, keep them running, and route calls to them."""

import asyncio
import contextlib
import functools
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from quartet_host.entry import Entry
from quartet_host.errors import HostError
from quartet_mcp import ProtocolError
from quartet_mcp.client import Client
from quartet_mcp.links import Link, Subprocess

Json = dict[str, Any]
T = TypeVar("T")
_STDERR_LINES = 20


@dataclass(frozen=True)
class Options:
    """What is the same for every server. The callbacks get the server's name first."""

    timeout: float = 60
    on_question: Callable[[str, Json], Awaitable[Json]] | None = None
    on_wire: Callable[[str, str, bytes], None] | None = None


@dataclass(frozen=True)
class Tool:
    server: "Connection"
    definition: Json

    @property
    def name(self) -> str:
        return str(self.definition["name"])

    @property
    def full_name(self) -> str:
        return f"{self.server.name}/{self.name}"

    @property
    def schema(self) -> Json:
        """The input schema, with the two keys that some servers leave out."""
        schema = self.definition.get("inputSchema") or {}
        return {**schema, "type": "object", "properties": schema.get("properties") or {}}

    async def call(
        self, arguments: Json, on_progress: Callable[[Json], None] | None = None
    ) -> Json:
        return await self.server.use(
            lambda client: client.call_tool(self.name, arguments, on_progress=on_progress)
        )


class Connection:
    """One configured server. If it dies, its next use starts it again."""

    def __init__(self, entry: Entry, options: Options) -> None:
        self.name = entry.name
        self.tools: list[Tool] = []
        self.instructions = ""
        self.failure = ""  # why it is out of use
        self._entry = entry
        self._options = options
        self._client: Client | None = None
        self._process: Subprocess | None = None
        self._running = contextlib.AsyncExitStack()
        self._starting = asyncio.Lock()

    async def start(self) -> None:
        try:
            await self.use(self._introduce)
        except HostError as error:
            self.failure = str(error)

    async def use(self, request: Callable[[Client], Awaitable[T]]) -> T:
        """Run a request. One that fails is never repeated, as it may have had its effect."""
        if self._entry.problem:
            raise HostError(f"{self.name}: {self._entry.problem}")
        try:
            async with self._starting:
                if self._client is None or self._client.closed:
                    await self.stop()
                    self._client = await self._running.enter_async_context(self._new_client())
            return await request(self._client)
        except ProtocolError as error:
            raise self._failed(f"{error.message} (error {error.code})") from error
        except TimeoutError as error:
            cause = f"No answer in {self._options.timeout:g} s; --timeout allows more."
            raise self._failed(cause + self._last_words()) from error
        except (OSError, ValueError) as error:
            raise self._failed(f"{error}{self._last_words()}") from error
        except (LookupError, TypeError, AttributeError) as error:
            raise self._failed(f"Its reply does not follow the protocol: {error!r}") from error

    async def stop(self) -> None:
        self._client = None
        await self._running.aclose()

    async def _introduce(self, client: Client) -> None:
        # Keyed by name: a tool that is listed twice is still one tool.
        definitions = {tool["name"]: tool for tool in await client.list_tools()}
        self.tools = [Tool(self, definition) for definition in definitions.values()]
        self.instructions = client.instructions or ""

    def _new_client(self) -> Client:
        on_question, on_wire = self._options.on_question, self._options.on_wire
        return Client(
            self._new_link(),
            timeout=self._options.timeout,
            on_question=functools.partial(on_question, self.name) if on_question else None,
            on_wire=functools.partial(on_wire, self.name) if on_wire else None,
        )

    def _new_link(self) -> Link:
        entry = self._entry
        if entry.url:
            from quartet_mcp.http.link import Http  # brings httpx, which stdio has no use for

            return Http(entry.url, headers=entry.headers)
        self._process = Subprocess(entry.command, env=entry.env, cwd=entry.cwd)
        return self._process

    def _last_words(self) -> str:
        lines = self._process.stderr.strip().splitlines() if self._process else []
        quoted = "".join(f"\n  | {line}" for line in lines[-_STDERR_LINES:])
        return f"\nIts stderr:{quoted}" if quoted else ""

    def _failed(self, cause: str) -> HostError:
        return HostError(f"{self.name}: {self._entry.without_secrets(cause)}")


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
