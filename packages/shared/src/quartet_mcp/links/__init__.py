"""Ways for a client to reach a server: as a child process, or inside this one."""

import asyncio
import contextlib
import errno
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Protocol

from quartet_mcp.links.processes import LAUNCH_OPTIONS, ProcessTree, find_program
from quartet_mcp.server.connection import Connection
from quartet_mcp.server.registry import Server
from quartet_mcp.wire.jsonrpc import Json, encode
from quartet_mcp.wire.lines import LineSplitter

Deliver = Callable[[bytes], None]
Lost = Callable[[str], None]

INHERITED_VARIABLES = (
    *("HOME", "LANG", "LC_ALL", "LOGNAME", "PATH", "SHELL", "TERM", "TMPDIR", "TZ", "USER"),
    *("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"),
    *("APPDATA", "COMSPEC", "HOMEDRIVE", "HOMEPATH", "LOCALAPPDATA", "PATHEXT", "PROGRAMFILES"),
    *("SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "TMP", "USERNAME", "USERPROFILE"),
)
"""What programs need in order to run. The rest of our environment may hold other servers' keys."""

_STDERR_BYTES_KEPT = 8192
_SECONDS_TO_EXIT = 2


class Link(Protocol):
    async def open(self, deliver: Deliver, lost: Lost) -> None:
        """From now on pass each incoming message to `deliver`, and a reason to `lost`.

        A link that has been closed can be opened again.
        """

    async def send(self, message: Json) -> None: ...

    async def close(self) -> None: ...


class InProcess:
    """For tests. Messages still become bytes, so they see what a real client would."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._exits = contextlib.AsyncExitStack()

    async def open(self, deliver: Deliver, lost: Lost) -> None:
        await self._exits.enter_async_context(self._server.running())
        self._connection = Connection(self._server, lambda message: deliver(encode(message)))
        self._exits.push_async_callback(self._connection.close, grace=0)

    async def send(self, message: Json) -> None:
        self._connection.receive(encode(message))

    async def close(self) -> None:
        await self._exits.aclose()


class Subprocess:
    """A server launched as a host launches it."""

    def __init__(
        self,
        command: Sequence[str | Path],
        env: Mapping[str, str] | None = None,
        cwd: str | Path | None = None,
    ) -> None:
        self._command = [os.fspath(part) for part in command]
        self._env = {name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ}
        self._env.update(env or {})
        self._cwd = cwd
        self._stderr = b""
        self._tasks: list[asyncio.Task[None]] = []

    @property
    def stderr(self) -> str:
        """The end of what the server wrote there, which usually says why it failed."""
        return self._stderr.decode("utf-8", "replace")

    async def open(self, deliver: Deliver, lost: Lost) -> None:
        pipe = asyncio.subprocess.PIPE
        try:
            self.process = await asyncio.create_subprocess_exec(
                self._program(),
                *self._command[1:],
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                env=self._env,
                cwd=self._cwd,
                **LAUNCH_OPTIONS,
            )
        except OSError as error:
            culprit = error.filename or self._command[0]
            raise ConnectionError(f"{culprit}: {error.strerror}") from None
        self._tree = ProcessTree(self.process.pid)
        self._stderr = b""
        self._reading_stderr = asyncio.create_task(self._keep_stderr())
        self._tasks = [self._reading_stderr, asyncio.create_task(self._read(deliver, lost))]

    async def send(self, message: Json) -> None:
        assert self.process.stdin
        self.process.stdin.write(encode(message) + b"\n")
        with contextlib.suppress(ConnectionError):  # `_read` reports it, with the exit status
            await self.process.stdin.drain()

    async def close(self) -> None:
        """Close stdin, then send SIGTERM, then SIGKILL, with a short wait after each."""
        if not self._tasks:
            return
        assert self.process.stdin
        self.process.stdin.close()
        for force in (False, True):
            if not await self._ends_soon():
                self._tree.stop(force=force)
        await self._ends_soon()
        while self._tasks:
            self._tasks.pop().cancel()
        self._tree.release()

    def _program(self) -> str:
        name = self._command[0]
        is_a_path = bool(os.path.dirname(name))
        folders = [os.fspath(self._cwd or ".")] if is_a_path else os.get_exec_path(self._env)
        if found := find_program(name, folders):  # it finds npx.cmd for npx
            return found
        if is_a_path:
            return name  # launching it says what is wrong with it
        raise FileNotFoundError(errno.ENOENT, "No such program on PATH", name)

    async def _ends_soon(self) -> bool:
        _, running = await asyncio.wait(self._tasks, timeout=_SECONDS_TO_EXIT)
        return not running

    async def _read(self, deliver: Deliver, lost: Lost) -> None:
        assert self.process.stdout
        lines = LineSplitter()
        while chunk := await self.process.stdout.read(2**16):
            for line in lines.feed(chunk):
                deliver(line)
        try:
            status = await asyncio.wait_for(self.process.wait(), _SECONDS_TO_EXIT)
            await asyncio.wait([self._reading_stderr], timeout=_SECONDS_TO_EXIT)  # it says why
            lost(f"The server exited with status {status}")
        except TimeoutError:
            lost("The server closed its output")
            await self.process.wait()

    async def _keep_stderr(self) -> None:
        assert self.process.stderr
        while chunk := await self.process.stderr.read(2**16):
            self._stderr = (self._stderr + chunk)[-_STDERR_BYTES_KEPT:]
