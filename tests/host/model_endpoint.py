"""Scripted stand-ins for the two model APIs, on loopback.

Each answers 400 to a request that breaks its API's rules, as the real one does, so a chat
that ends well has kept them. A script is a list of turns: text, a list of (tool, arguments),
or a function from the endpoint to (status, body).
"""

import base64
import http.server
import json
import re
import socketserver
import threading

NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")


class Refused(Exception):
    pass


def require(condition, rule):
    if not condition:
        raise Refused(rule)


def check_tools(tools):
    require(tools, "tools may not be an empty list")
    require(len({name for name, _ in tools}) == len(tools), "tool names must be unique")
    for name, schema in tools:
        require(NAME.fullmatch(name), f"bad tool name {name}")
        require(schema.get("type") == "object", "a schema must be of type object")
        require(not {"oneOf", "anyOf", "allOf"} & set(schema), "no union at a schema's root")


class Endpoint:
    def __init__(self, *script):
        self.script, self.requests, self.headers = list(script), [], []

    def __enter__(self):
        endpoint = self

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                endpoint.headers.append(str(self.headers))
                status, body = endpoint.answer(self.path, request)
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

            def log_message(self, *_):
                pass

        self._server = socketserver.TCPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        self.url = f"http://127.0.0.1:{self._server.server_address[1]}{self.prefix}"
        self.flags = ["--api", self.api, "--base-url", self.url, "--model", "scripted"]
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, path, request):
        self.requests.append(request)
        try:
            require(path == self.path, f"no such path {path}")
            require(self.script, "the script is over")
            self.check(request)
        except Refused as rule:
            return 400, {"error": {"type": "invalid_request_error", "message": str(rule)}}
        turn = self.script.pop(0)
        return turn(self) if callable(turn) else (200, self.reply(turn))

    def numbered(self, calls):
        return [(f"call_{len(self.requests)}_{n}", *call) for n, call in enumerate(calls)]


class Anthropic(Endpoint):
    api, prefix, path = "anthropic", "", "/v1/messages"
    THINKING = {"type": "thinking", "thinking": "Hmm.", "signature": "signed"}  # noqa: RUF012

    def check(self, request):
        require(request["max_tokens"] > 0, "max_tokens is required")
        if "tools" in request:
            check_tools([(tool["name"], tool["input_schema"]) for tool in request["tools"]])
        messages = request["messages"]
        require(messages[0]["role"] == messages[-1]["role"] == "user", "the user starts and ends")
        waiting = []
        for message in messages:
            require(message["role"] in ("user", "assistant"), "no such role")
            require(message["content"], "content may not be empty")
            blocks = message["content"] if isinstance(message["content"], list) else []
            answers = [block.get("tool_use_id") for block in blocks[: len(waiting)]]
            require(answers == waiting, "each tool_use needs its tool_result first thing after")
            results = [block for block in blocks if block["type"] == "tool_result"]
            require(len(results) == len(waiting), "a tool_result has no tool_use")
            for result in results:
                kinds = {block["type"] for block in result["content"]}
                require(not result["is_error"] or kinds == {"text"}, "an error is text only")
            for block in blocks + [b for result in results for b in result["content"]]:
                require(block["type"] != "text" or block["text"].strip(), "text may not be blank")
                if block["type"] == "image":
                    require(block["source"]["media_type"] in IMAGE_TYPES, "no such image type")
            waiting = [block["id"] for block in blocks if block["type"] == "tool_use"]
            require(not waiting or blocks[0] == self.THINKING, "thinking must come back unchanged")

    def reply(self, turn, cut_short=False):
        if isinstance(turn, str):
            content, reason = [{"type": "text", "text": turn}], "end_turn"
        else:
            content, reason = [self.THINKING, {"type": "text", "text": ""}], "tool_use"
            for id, name, arguments in self.numbered(turn):
                content.append({"type": "tool_use", "id": id, "name": name, "input": arguments})
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": "scripted",
            "content": content,
            "stop_reason": "max_tokens" if cut_short else reason,
            "usage": {"input_tokens": 1, "output_tokens": 1},
        }

    def _results(self):
        lists = [m["content"] for m in self.requests[-1]["messages"] if m["role"] == "user"]
        return [block for blocks in lists if isinstance(blocks, list) for block in blocks]

    def results(self):
        """(text, failed) for each tool result in the last request."""
        return [(result["content"][0]["text"], result["is_error"]) for result in self._results()]

    def images(self):
        blocks = [block for result in self._results() for block in result["content"][1:]]
        return [base64.b64decode(block["source"]["data"]) for block in blocks]


class OpenAI(Endpoint):
    api, prefix, path = "openai", "/v1", "/v1/chat/completions"

    def check(self, request):
        if "tools" in request:
            functions = [tool["function"] for tool in request["tools"]]
            check_tools([(function["name"], function["parameters"]) for function in functions])
        waiting = []
        for message in request["messages"]:
            if message["role"] == "tool":
                require(message["tool_call_id"] in waiting, "a tool message has no call")
                require(isinstance(message["content"], str), "a tool message is text only")
                waiting.remove(message["tool_call_id"])
                continue
            require(not waiting, "each call needs its tool message first thing after")
            require(message["content"] or message.get("tool_calls"), "content may not be empty")
            require(message.get("tool_calls") != [], "tool_calls may not be an empty list")
            for call in message.get("tool_calls", []):
                require(call["id"], "a call needs an id")
                require(call["function"]["arguments"].endswith("}"), "arguments must be JSON")
                waiting.append(call["id"])
        require(not waiting, "a call has no tool message")

    def reply(self, turn, cut_short=False):
        message, reason = {"role": "assistant", "content": turn}, "stop"
        if not isinstance(turn, str):
            calls = [
                {
                    "id": id,
                    "type": "function",
                    "function": {
                        "name": name,
                        "arguments": given if isinstance(given, str) else json.dumps(given),
                    },
                }
                for id, name, given in self.numbered(turn)
            ]
            message, reason = message | {"content": None, "tool_calls": calls}, "tool_calls"
        choice = {"index": 0, "message": message}
        choice["finish_reason"] = "length" if cut_short else reason
        return {"id": "1", "object": "chat.completion", "model": "scripted", "choices": [choice]}

    def results(self):
        """(text, failed) for each tool result in the last request."""
        texts = [m["content"] for m in self.requests[-1]["messages"] if m["role"] == "tool"]
        return [(text.removeprefix("Error: "), text.startswith("Error: ")) for text in texts]

    def images(self):
        lists = [m["content"] for m in self.requests[-1]["messages"] if m["role"] == "user"]
        parts = [part for parts in lists if isinstance(parts, list) for part in parts]
        urls = [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]
        return [base64.b64decode(url.removeprefix("data:image/png;base64,")) for url in urls]
