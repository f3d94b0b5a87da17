"""An OAuth issuer on loopback: metadata, keys, and the client-credentials grant."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa


class LoopbackIssuer(ThreadingHTTPServer):
    def __init__(self, metadata_path="/.well-known/oauth-authorization-server"):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.metadata_path = metadata_path
        self.key_fetches = 0
        self.key_id = 0
        self.names_its_key = True
        self.has_a_page_at_any_path = False
        self.rotate()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def rotate(self):
        self.key = rsa.generate_private_key(65537, 2048)
        self.key_id += 1

    def token(self, audience, key=None, algorithm="RS256", **changes):
        claims = {"iss": self.url, "aud": audience, "sub": "owner", "exp": time.time() + 600}
        claims |= {"scope": "mcp:read mcp:write"} | changes
        claims = {name: value for name, value in claims.items() if value is not None}
        key = None if algorithm == "none" else key or self.key
        return jwt.encode(claims, key, algorithm, self.key_name())

    def key_name(self):
        return {"kid": str(self.key_id)} if self.names_its_key else {}

    def stop(self):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        issuer = self.server
        if self.path == "/keys":
            issuer.key_fetches += 1
            key = jwt.algorithms.RSAAlgorithm.to_jwk(issuer.key.public_key(), as_dict=True)
            self.reply({"keys": [key | issuer.key_name()]})
        elif self.path == issuer.metadata_path:
            self.reply(
                {
                    "issuer": issuer.url,
                    "jwks_uri": f"{issuer.url}/keys",
                    "authorization_endpoint": f"{issuer.url}/authorize",
                    "token_endpoint": f"{issuer.url}/token",
                    "response_types_supported": ["code"],
                }
            )
        else:
            self.send_error(200 if issuer.has_a_page_at_any_path else 404)  # with an HTML body

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["content-length"])).decode()))
        token = self.server.token(form["resource"], scope=form["scope"])
        self.reply({"access_token": token, "token_type": "Bearer", "expires_in": 600})

    def reply(self, body):
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
