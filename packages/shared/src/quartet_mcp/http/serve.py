"""`--http`: binding a port and running the app on uvicorn."""

import asyncio
import contextlib
import gc
import os
import re
import signal
import socket
import sys
import threading
import time

import msgspec
import uvicorn

from quartet_mcp.http.app import ENDPOINT, App
from quartet_mcp.http.auth import HOW_TO_AUTHENTICATE
from quartet_mcp.http.deadlines import BoundedConnection
from quartet_mcp.http.origins import is_loopback
from quartet_mcp.server.registry import Server
from quartet_mcp.settings import BadSetting, Serving

GRACE_AT_SHUTDOWN = 10
_OPEN_FILES = 10_240  # the most that every macOS allows


def parse_address(text: str) -> tuple[str, int]:
    found = re.fullmatch(r"(?:\[?([^\[\]/]*?)\]?:)?([0-9]{1,5})", text)
    if not found or int(found[2]) > 65535:
        raise BadSetting(f"--http takes PORT or HOST:PORT, not {text!r}")
    return found[1] or "127.0.0.1", int(found[2])


def serve(server: Server, serving: Serving) -> None:
    host, port = parse_address(serving.http or "")
    if not (is_loopback(host) or serving.token or serving.oauth_issuer):
        raise BadSetting(f"To listen on {host}, {HOW_TO_AUTHENTICATE}")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise BadSetting(f"Cannot listen on {serving.http}: {error.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it

    url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}{ENDPOINT}"
    if is_loopback(host) and not serving.public_url:
        serving = msgspec.structs.replace(serving, public_url=url)
    app = App(server, serving)
    _allow_more_open_files()
    # After a clean shutdown uvicorn raises the signal again, which should be a normal exit.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    gc.freeze()  # or each full collection scans every imported module, and stalls all requests
    _Uvicorn(app, f"{server.name} is listening at {url}").run([listener])


def _allow_more_open_files() -> None:
    """macOS starts a program with 256, far fewer than the requests that we allow in flight."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


class _Uvicorn(uvicorn.Server):
    def __init__(self, app: App, announcement: str) -> None:
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            server_header=False,
            http=BoundedConnection,
            lifespan="off",  # we run it, so that a failure to start reaches the command line
            ws="none",
            timeout_keep_alive=75,  # longer than nginx keeps a connection, so nginx closes first
            timeout_graceful_shutdown=GRACE_AT_SHUTDOWN + 2,
        )
        super().__init__(config)
        self._app = app
        self._announcement = announcement
        self._running = contextlib.AsyncExitStack()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await self._running.enter_async_context(self._app.running())
        await super().startup(sockets)
        print(self._announcement, file=sys.stderr, flush=True)

    async def on_tick(self, counter: int) -> bool:
        if counter % 10 == 0:  # uvicorn ticks ten times a second
            now = time.monotonic()
            for connection in list(self.server_state.connections):
                assert isinstance(connection, BoundedConnection)
                connection.drop_if_stalled(now)
        return await super().on_tick(counter)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # A handler's thread that never ends must not keep the process alive.
        last_resort = threading.Timer(GRACE_AT_SHUTDOWN + 5, os._exit, [1])
        last_resort.daemon = True
        last_resort.start()
        await asyncio.gather(
            super().shutdown(sockets), self._app.finish_requests(GRACE_AT_SHUTDOWN)
        )
        await self._running.aclose()
