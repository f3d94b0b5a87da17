"""A loopback HTTP server for the stand-ins of shops. It records requests and can fail on demand."""

import contextlib
import json
import threading
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

from stand_ins.web import LoopbackServer


@dataclass
class Request:
    method: str
    path: str
    params: dict[str, str]
    headers: Message
    body: bytes


@dataclass
class Response:
    body: object
    """Bytes, or something to send as JSON."""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def do_GET(self):
        target = urlsplit(self.path)
        length = int(self.headers.get("content-length", 0))
        body = self.rfile.read(length)
        if len(body) < length:
            raise ConnectionResetError("the request ended before its body")
        request = Request(
            self.command, target.path, dict(parse_qsl(target.query)), self.headers, body
        )
        response = self.server.shop.receive(request)
        content = response.body
        if not isinstance(content, bytes):
            content = json.dumps(content).encode()
        self.send_response_only(response.status)
        for name, value in {"Content-Length": len(content), **response.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_GET

    def handle(self):
        with contextlib.suppress(OSError):  # a cancelled call hangs up
            super().handle()

    def finish(self):
        with contextlib.suppress(OSError):
            super().finish()


class LoopbackShop:
    def __init__(self):
        self.requests = []
        self.recording = True
        self.script = []
        """Responses for the next requests. None lets one through, and a function is called."""
        self._server = LoopbackServer(("127.0.0.1", 0), _Handler)
        self._server.shop = self
        self.url = f"http://127.0.0.1:{self._server.socket.getsockname()[1]}"

    def answer(self, request):
        raise NotImplementedError

    def receive(self, request):
        if self.recording:
            self.requests.append(request)
        scripted = self.script.pop(0) if self.script else None
        if callable(scripted):
            scripted = scripted()
        return scripted or self.answer(request)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()
