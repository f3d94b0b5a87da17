"""One configured server and its tools: starting it, using it, and saying why it failed."""

import asyncio
import contextlib
import functools
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeVar

import msgspec

from quartet_host.config.entry import Entry
from quartet_host.errors import HostError
from quartet_mcp import ProtocolError
from quartet_mcp.client import Client
from quartet_mcp.links import Link, Subprocess
from quartet_mcp.wire.jsonrpc import Json

T = TypeVar("T")
_STDERR_LINES = 40


@dataclass(frozen=True)
class Options:
    """What is the same for every server. The callbacks get the server's name first."""

    timeout: float = 60
    on_question: Callable[[str, Json], Awaitable[Json]] | None = None
    on_wire: Callable[[str, str, bytes], None] | None = None
    extensions: Json | None = None


class _ToolShape(msgspec.Struct, rename="camel"):
    name: str
    description: str | None = None
    input_schema: Json | None = None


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
        self._stderr_shown = ""
        self._requests = 0
        self._questions: set[asyncio.Future[Json]] = set()

    async def start(self) -> None:
        try:
            await self.use(self._introduce)
        except HostError as error:
            self.failure = str(error)

    async def use(self, request: Callable[[Client], Awaitable[T]]) -> T:
        """Run a request. One that fails is never repeated, as it may have had its effect."""
        if self._entry.problem:
            raise HostError(f"{self.name}: {self._entry.problem}")
        self._requests += 1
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
            raise self._failed(cause + self._quote_stderr()) from error
        except (msgspec.ValidationError, LookupError, TypeError, AttributeError) as error:
            raise self._failed(f"Its reply does not follow the protocol: {error!r}") from error
        except (OSError, ValueError) as error:
            raise self._failed(f"{error}{self._quote_stderr()}") from error
        finally:
            self._requests -= 1
            if not self._requests:
                for question in self._questions:
                    question.cancel()

    async def stop(self) -> None:
        self._client = None
        await self._running.aclose()

    def unseen_stderr(self) -> str:
        """The end of its log, unless an error has quoted that already."""
        tail = self._stderr_tail()
        return "" if tail == self._stderr_shown else self._entry.without_secrets(tail)

    async def _introduce(self, client: Client) -> None:
        listed = await client.list_tools()
        msgspec.convert(listed, list[_ToolShape])  # a malformed list must not reach a chat
        definitions = {tool["name"]: tool for tool in listed}  # listed twice, it is still one tool
        self.tools = [Tool(self, definition) for definition in definitions.values()]
        self.instructions = client.instructions or ""

    async def _ask(self, question: Json) -> Json:
        """A server may ask only during a call. Later it would take a line meant for us."""
        if not self._requests or self._options.on_question is None:
            return {"action": "cancel"}
        asking = asyncio.ensure_future(self._options.on_question(self.name, question))
        self._questions.add(asking)
        try:
            await asyncio.wait([asking])
            return {"action": "cancel"} if asking.cancelled() else asking.result()
        finally:
            self._questions.discard(asking)
            asking.cancel()

    def _new_client(self) -> Client:
        on_wire = self._options.on_wire
        return Client(
            self._new_link(),
            timeout=self._options.timeout,
            on_question=self._ask if self._options.on_question else None,
            on_wire=functools.partial(on_wire, self.name) if on_wire else None,
            extensions=self._options.extensions,
        )

    def _new_link(self) -> Link:
        entry = self._entry
        if entry.url:
            from quartet_mcp.http.link import Http  # brings httpx, which stdio has no use for

            return Http(entry.url, headers=entry.headers)
        self._process = Subprocess(entry.command, env=entry.env, cwd=entry.cwd)
        return self._process

    def _quote_stderr(self) -> str:
        self._stderr_shown = self._stderr_tail()
        return f"\nIts stderr:{self._stderr_shown}" if self._stderr_shown else ""

    def _stderr_tail(self) -> str:
        lines = self._process.stderr.strip().splitlines() if self._process else []
        return "".join(f"\n  | {line}" for line in lines[-_STDERR_LINES:])

    def _failed(self, cause: str) -> HostError:
        return HostError(f"{self.name}: {self._entry.without_secrets(cause)}")
