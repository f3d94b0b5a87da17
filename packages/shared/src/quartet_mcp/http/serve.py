"""`--http`: binding a port and running the app on uvicorn."""

import asyncio
import gc
import os
import re
import signal
import socket
import sys
import threading

import msgspec
import uvicorn
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from quartet_mcp.http.app import ENDPOINT, App
from quartet_mcp.http.auth import HOW_TO_AUTHENTICATE
from quartet_mcp.http.origins import is_loopback
from quartet_mcp.server.registry import Server
from quartet_mcp.settings import BadSetting, Serving

GRACE_AT_SHUTDOWN = 10
MAX_HEADER_BYTES = 64 * 2**10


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
    print(f"{server.name} is listening at {url}", file=sys.stderr, flush=True)
    # After a clean shutdown uvicorn raises the signal again, which should be a normal exit.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    gc.freeze()  # or each full collection scans every imported module, and stalls all requests
    _Uvicorn(app).run([listener])


class _BoundedHeaders(HttpToolsProtocol):
    """uvicorn's fast parser would hold headers of any size, before any token is checked."""

    _header_bytes: int | None = 0  # None while a body is being read

    def data_received(self, data: bytes) -> None:
        if self._header_bytes is not None:
            self._header_bytes += len(data)
        super().data_received(data)
        if (self._header_bytes or 0) > MAX_HEADER_BYTES:
            self.send_400_response("The request's headers are too large.")

    def on_headers_complete(self) -> None:
        self._header_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._header_bytes = 0
        super().on_message_complete()


class _Uvicorn(uvicorn.Server):
    def __init__(self, app: App) -> None:
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            server_header=False,
            http=_BoundedHeaders,
            ws="none",
            timeout_keep_alive=75,  # longer than nginx keeps a connection, so nginx closes first
            timeout_graceful_shutdown=GRACE_AT_SHUTDOWN + 2,
        )
        super().__init__(config)
        self._app = app

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # A handler's thread that never ends must not keep the process alive.
        last_resort = threading.Timer(GRACE_AT_SHUTDOWN + 5, os._exit, [1])
        last_resort.daemon = True
        last_resort.start()
        await asyncio.gather(
            super().shutdown(sockets), self._app.finish_requests(GRACE_AT_SHUTDOWN)
        )
