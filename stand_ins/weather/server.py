"""A loopback server that plays every outside service, and misbehaves on request."""

import json
import sys
import threading
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from quartet_weather.demo import sample
from quartet_weather.settings import flag
from stand_ins.weather.geocoder import get, search
from stand_ins.weather.replies import met_norway

PATHS = {
    "forecast": "/v1/forecast",
    "geocoding": "/v1/search",
    "metno": "/locationforecast",
    "alerts": "/alerts/active",
    "air": "/v1/air-quality",
    "archive": "/v1/archive",
    "photon": "/photon/api",
    "canada_alerts": "/collections/weather-alerts/items",
    "germany_alerts": "/brightsky/alerts",
    "norway_alerts": "/metalerts/2.0/current.json",
}
SERVICES_BY_PATH = {path: service for service, path in PATHS.items()} | {"/v1/get": "geocoding_get"}


@dataclass
class Reply:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    gate: threading.Event | None = None  # nothing is sent until this is set


HANG, RESET, DRIP = Reply(), Reply(), Reply()


@dataclass
class Request:
    query: dict
    headers: object


class StandIn:
    """`replies[service]` is a Reply, a body, or a function from the query to either."""

    def __init__(self, record=True):
        self.replies = {
            "geocoding": search,
            "geocoding_get": get,
            "forecast": lambda query: sample.forecast_reply(
                float(query["latitude"]), float(query["longitude"]), time.time()
            ),
            "metno": lambda query: met_norway(time.time()),
            "air": sample.air_reply,
            "archive": sample.archive_reply,
            "photon": {"features": []},
            "alerts": {"features": []},
            "canada_alerts": {"features": []},
            "germany_alerts": {"alerts": []},
            "norway_alerts": {"features": []},
        }
        self.first = defaultdict(deque)  # replies that are used up before the standing ones
        self.requests = defaultdict(lambda: deque(maxlen=None if record else 0))
        self.closing = threading.Event()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.urls = {f"{service}_url": self.origin + path for service, path in PATHS.items()}
        self.flags = [f"{flag(setting)}={url}" for setting, url in self.urls.items()]

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def answer(self, path, query, headers):
        service = SERVICES_BY_PATH[path]
        self.requests[service].append(Request(query, headers))
        reply = self.first[service].popleft() if self.first[service] else self.replies[service]
        reply = reply(query) if callable(reply) else reply
        return reply if isinstance(reply, Reply) else Reply(reply)


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # clients may hang up
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        stand_in, url = self.server.stand_in, urlsplit(self.path)
        reply = stand_in.answer(url.path, dict(parse_qsl(url.query)), self.headers)
        if reply is HANG:
            self.rfile.read(1)  # returns when the client gives up
        if reply is DRIP:
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 100000\r\n\r\n")
            while not stand_in.closing.wait(0.02):
                self.wfile.write(b" ")
        if any(reply is fault for fault in (HANG, RESET, DRIP)):
            self.close_connection = True
            return
        if reply.gate:
            reply.gate.wait()
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        headers = {"Content-Type": "application/json", "Content-Length": len(body)} | reply.headers
        self.close_connection = headers["Content-Length"] != len(body)
        head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self.wfile.write(f"HTTP/1.1 {reply.status} -\r\n{head}\r\n".encode() + body)

    def log_message(self, *arguments):
        pass
