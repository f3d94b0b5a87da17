"""A real HTTP server on loopback whose pages, good and broken, a test or benchmark chooses."""

import asyncio
import contextlib
import threading
import time
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Seen:
    target: str
    headers: Message


class Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        if site.recording:
            site.seen.append(Seen(self.path, self.headers))
        route = site.routes.get(self.path.partition("?")[0], page("Not here", status=404))
        route(self)

    def do_CONNECT(self):
        self.do_GET()

    def reply(self, body, content_type, status=200, headers=None):
        lines = [f"HTTP/1.1 {status} Status"]
        fields = {"Content-Type": content_type, "Content-Length": len(body), **(headers or {})}
        lines += [f"{name}: {value}" for name, value in fields.items() if value is not None]
        self.wfile.write("\r\n".join([*lines, "", ""]).encode() + body)

    def handle(self):
        with contextlib.suppress(OSError):  # hanging up early is what many tests are about
            super().handle()


class LoopbackServer(ThreadingHTTPServer):
    request_queue_size = 256

    def server_bind(self):
        self.socket.bind(self.server_address)  # the inherited one also asks DNS for our name


class Site:
    def __init__(self, routes=None, *, tls=None, recording=True):
        self.routes = dict(routes or {})
        self.recording = recording
        self.seen = []
        self._server = LoopbackServer(("127.0.0.1", 0), Exchange)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.socket.getsockname()[1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"

    def add(self, path, route):
        self.routes[path] = route
        return self.url + path

    @property
    def targets(self):
        return [request.target for request in self.seen]

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()


def page(body, content_type="text/html; charset=utf-8", status=200, headers=None):
    data = body.encode() if isinstance(body, str) else body
    return lambda exchange: exchange.reply(data, content_type, status, headers)


def text(body):
    return page(body, "text/plain; charset=utf-8")


def redirect(location, status=302, headers=None):
    return page("", status=status, headers={"Location": location, **(headers or {})})


def wire(data):
    """Send exactly these bytes and hang up."""

    def route(exchange):
        exchange.wfile.write(data)
        exchange.close_connection = True

    return route


class Endless:
    """A reply that never ends. It tells when it began and when the client hung up."""

    def __init__(self, piece=b"x", pause=0.05, head=b"HTTP/1.1 200 OK\r\n\r\n"):
        self.piece, self.pause, self.head = piece, pause, head
        self.started = threading.Event()
        self.dropped = threading.Event()

    def __call__(self, exchange):
        try:
            exchange.wfile.write(self.head)
            self.started.set()
            while True:
                exchange.wfile.write(self.piece)
                time.sleep(self.pause)
        finally:
            self.dropped.set()


async def until(condition):
    """Wait for something that another thread or process brings about."""
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.01)
