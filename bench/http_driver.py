"""The one raw HTTP driver: bytes on kept-alive sockets, so that it costs less than any server."""

import contextlib
import itertools
import os
import selectors
import socket
import subprocess
import time
from collections.abc import Mapping, Sequence
from typing import Self

import httptools
import msgspec

from bench.driver import HANDSHAKE, Json, checked
from quartet_mcp.wire import headers
from quartet_mcp.wire.revisions import CAPABILITIES, VERSION, VERSION_KEY

TOKEN = "a-token-for-the-benchmarks"  # ours check it, and the peers ignore it
OUR_SETTINGS = {"QUARTET_TOKEN": TOKEN} | {
    # The rate limit is still checked, but is far above what one core can serve.
    f"QUARTET{server}_RATE_LIMIT": str(10**9)
    for server in ("", "_WEATHER", "_ORDERS", "_WEB_TOOLS", "_NOTES")
}


class Wire:
    """One connection, with one request on it at a time."""

    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.session = ""
        self._parser = httptools.HttpResponseParser(self)

    def send(self, request: bytes) -> None:
        self.body, self._is_complete, self.sent_at = b"", False, time.perf_counter()
        self.socket.sendall(request)

    def read(self) -> bool:
        """Whether the response is now complete."""
        if not (data := self.socket.recv(2**20)):
            raise ConnectionError("the server hung up")
        self._parser.feed_data(data)
        return self._is_complete

    def on_header(self, name: bytes, value: bytes) -> None:
        if name.lower() == b"mcp-session-id":
            self.session = value.decode()

    def on_body(self, body: bytes) -> None:
        self.body += body

    def on_message_complete(self) -> None:
        self._is_complete = True


class HttpDriver:
    """A server launched with `--http`, spoken to statelessly until `shake_hands` is called."""

    def __init__(self, command: Sequence[str], env: Mapping[str, str] | None = None) -> None:
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self._port = spare.getsockname()[1]
        self.process = subprocess.Popen(
            [*command, "--http", str(self._port)],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **OUR_SETTINGS, **(env or {})},
        )
        self._ids = itertools.count(1)
        self._session: dict[str, str] = {}
        while self.process.poll() is None:
            with contextlib.suppress(ConnectionRefusedError):
                self._wire = Wire(self._port)
                return
            time.sleep(0.05)
        raise RuntimeError(f"{command} did not start")

    def shake_hands(self) -> None:
        self._session = {"mcp-protocol-version": str(HANDSHAKE["protocolVersion"])}
        self._wire = Wire(self._port)
        self.request("initialize", HANDSHAKE)
        self._session["mcp-session-id"] = self._wire.session
        self._exchange(self._post({"method": "notifications/initialized"}, self._session))

    def request(self, method: str, params: Json) -> Json:
        return checked(msgspec.json.decode(self._exchange(self._request(method, params))))

    def load(self, method: str, params: Json, connections: int, seconds: float) -> list[float]:
        """Keep every connection busy, and return how long each request took."""
        latencies = []
        with selectors.DefaultSelector() as selector, contextlib.ExitStack() as sockets:
            for wire in [Wire(self._port) for _ in range(connections)]:
                selector.register(sockets.enter_context(wire.socket), selectors.EVENT_READ, wire)
                wire.send(self._request(method, params))
            deadline = time.perf_counter() + seconds
            while selector.get_map():
                for wire in [key.data for key, _ in selector.select() if key.data.read()]:
                    checked(msgspec.json.decode(wire.body))
                    if (now := time.perf_counter()) < deadline:
                        latencies.append(now - wire.sent_at)
                        wire.send(self._request(method, params))
                    else:
                        selector.unregister(wire.socket)
        return latencies

    def _exchange(self, request: bytes) -> bytes:
        self._wire.send(request)
        while not self._wire.read():
            pass
        return self._wire.body

    def _request(self, method: str, params: Json) -> bytes:
        if not self._session:
            params = params | {"_meta": {VERSION_KEY: VERSION, CAPABILITIES: {}}}
        message = {"id": next(self._ids), "method": method, "params": params}
        return self._post(message, self._session or headers.write(method, params, {}))

    def _post(self, message: Json, extra: dict[str, str]) -> bytes:
        body = msgspec.json.encode({"jsonrpc": "2.0", **message})
        head = (
            f"POST /mcp HTTP/1.1\r\nhost: 127.0.0.1:{self._port}\r\n"
            "accept: application/json, text/event-stream\r\ncontent-type: application/json\r\n"
            f"authorization: Bearer {TOKEN}\r\n"
            f"content-length: {len(body)}\r\n"
        )
        head += "".join(f"{name}: {value}\r\n" for name, value in extra.items())
        return f"{head}\r\n".encode() + body

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._wire.socket.close()
        self.process.terminate()
        self.process.wait()
