"""Scripted stand-ins for the three model APIs, on loopback.

Each answers 400 to a request that breaks its API's rules, as the real one does, so a chat
that ends well has kept them. A script is a list of turns: text, a list of (tool, arguments),
or a function from the endpoint to (status, body). A body is a dictionary, or the events of a
stream. Among the events, HANG and RESET do that to the connection.
"""

import base64
import http.server
import json
import re
import socket
import socketserver
import struct
import sys
import threading

NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
IMAGE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp")
HANG, RESET = "hang", "reset"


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


def pieces(text):
    return [text[start : start + 3] for start in range(0, len(text), 3)]


def as_written(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        endpoint = self.server.endpoint
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        endpoint.headers.append(str(self.headers))
        status, body = endpoint.answer(self.path, request)
        self.close_connection = True
        if status in (HANG, RESET):
            return self.break_down(status)
        is_stream = not isinstance(body, dict)
        self.send_response(status)
        self.send_header("Content-Type", "text/event-stream" if is_stream else "application/json")
        self.send_header("Transfer-Encoding", "chunked")
        self.send_header("Connection", "close")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        for event in body if is_stream else [body]:
            if event in (HANG, RESET):
                return self.break_down(event)
            name = f"event: {event['type']}\n" if "type" in event else ""
            data = json.dumps(event)
            self.send_chunk(f"{name}data: {data}\n\n" if is_stream else data)
        self.send_chunk("")

    def send_chunk(self, text):
        self.wfile.write(f"{len(text):x}\r\n{text}\r\n".encode())

    def break_down(self, how):
        if how == HANG:
            self.server.endpoint.ended.wait()
        else:
            linger = struct.pack("hh" if sys.platform == "win32" else "ii", 1, 0)
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
            self.connection.close()

    def log_message(self, *_):
        pass


class Endpoint:
    def __init__(self, *script):
        self.script, self.requests, self.headers = list(script), [], []
        self.ended = threading.Event()

    def __enter__(self):
        self._server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler)
        self._server.endpoint = self
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        self.url = f"http://127.0.0.1:{self._server.server_address[1]}{self.prefix}"
        self.flags = ["--api", self.api, "--base-url", self.url, "--model", "scripted"]
        return self

    def __exit__(self, *_):
        self.ended.set()
        self._server.shutdown()
        self._server.server_close()

    def answer(self, path, request):
        self.requests.append(request)
        try:
            require(path == self.path, f"no such path {path}")
            require(self.script, "the script is over")
            require(request["stream"], "this stand-in only streams")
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
        require(str(request).count("cache_control") <= 4, "at most four cache marks")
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
                require("parsed_output" not in block, "no such field")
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
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "scripted"}
        events = [{"type": "message_start", "message": message | {"content": [], "usage": usage}}]
        for index, block in enumerate(content):
            events += [event | {"index": index} for event in self._block_events(block)]
        delta = {"stop_reason": "max_tokens" if cut_short else reason}
        ending = {"type": "message_delta", "delta": delta, "usage": usage}
        return [*events, ending, {"type": "message_stop"}]

    def _block_events(self, block):
        if block["type"] == "text":
            start = block | {"text": ""}
            deltas = [{"type": "text_delta", "text": piece} for piece in pieces(block["text"])]
        elif block["type"] == "tool_use":
            start, written = block | {"input": {}}, pieces(json.dumps(block["input"]))
            deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in written]
        else:
            start = block | {"signature": ""}
            deltas = [{"type": "signature_delta", "signature": block["signature"]}]
        yield {"type": "content_block_start", "content_block": start}
        yield from ({"type": "content_block_delta", "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop"}

    def _results(self):
        lists = [m["content"] for m in self.requests[-1]["messages"] if m["role"] == "user"]
        return [block for blocks in lists for block in blocks if "tool_use_id" in block]

    def results(self):
        """(text, failed) for each tool result in the last request."""
        return [(result["content"][0]["text"], result["is_error"]) for result in self._results()]

    def images(self):
        blocks = [block for result in self._results() for block in result["content"][1:]]
        return [base64.b64decode(block["source"]["data"]) for block in blocks]


class Completions(Endpoint):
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
        if isinstance(turn, str):
            deltas, reason = [{"content": piece} for piece in pieces(turn)], "stop"
        else:
            deltas, reason = [{"reasoning": "Hmm."}, *self._call_deltas(turn)], "tool_calls"
        choices = [{"delta": delta} for delta in [{"role": "assistant"}, *deltas]]
        choices.append({"delta": {}, "finish_reason": "length" if cut_short else reason})
        return [{"choices": [choice | {"index": 0}]} for choice in choices]

    def _call_deltas(self, calls):
        for index, (id, name, given) in enumerate(self.numbered(calls)):
            start = {"id": id, "type": "function", "function": {"name": name, "arguments": ""}}
            rest = [{"function": {"arguments": piece}} for piece in pieces(as_written(given))]
            yield from ({"tool_calls": [part | {"index": index}]} for part in [start, *rest])

    def results(self):
        """(text, failed) for each tool result in the last request."""
        texts = [m["content"] for m in self.requests[-1]["messages"] if m["role"] == "tool"]
        return [(text.removeprefix("Error: "), text.startswith("Error: ")) for text in texts]

    def images(self):
        lists = [m["content"] for m in self.requests[-1]["messages"] if m["role"] == "user"]
        parts = [part for parts in lists if isinstance(parts, list) for part in parts]
        urls = [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]
        return [base64.b64decode(url.removeprefix("data:image/png;base64,")) for url in urls]


class Responses(Endpoint):
    api, prefix, path = "openai-responses", "/v1", "/v1/responses"
    REASONING = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"}  # noqa: RUF012

    def check(self, request):
        if "tools" in request:
            check_tools([(tool["name"], tool["parameters"]) for tool in request["tools"]])
            require(all(t.get("strict") is False for t in request["tools"]), "not a strict schema")
        items = request["input"]
        kinds = [item.get("type") for item in items]
        for position, kind in enumerate(kinds):
            before = items[position - 1]
            follows_reasoning = before == self.REASONING or before.get("type") == "function_call"
            require(kind != "function_call" or follows_reasoning, "a call needs its reasoning")
            has_sequel = kinds[position + 1 : position + 2] in (["function_call"], ["message"])
            require(kind != "reasoning" or has_sequel, "reasoning needs the item after it")
        calls = [item["call_id"] for item in items if item.get("type") == "function_call"]
        require(calls == [item["call_id"] for item in self._outputs()], "a call needs its output")

    def reply(self, turn, cut_short=False):
        events, items = [{"type": "response.created"}], [self.REASONING]
        if isinstance(turn, str):
            events += [{"type": "response.output_text.delta", "delta": p} for p in pieces(turn)]
            content = [{"type": "output_text", "text": turn, "annotations": []}]
            items.append({"type": "message", "role": "assistant", "content": content})
        else:
            for id, name, given in self.numbered(turn):
                call = {"call_id": id, "name": name, "arguments": as_written(given)}
                items.append({"type": "function_call", **call})
        events += [{"type": "response.output_item.done", "item": item} for item in items]
        if cut_short:
            response = {"incomplete_details": {"reason": "max_output_tokens"}}
            return [*events, {"type": "response.incomplete", "response": response}]
        return [*events, {"type": "response.completed", "response": {"output": items}}]

    def _outputs(self):
        return [i for i in self.requests[-1]["input"] if i.get("type") == "function_call_output"]

    def results(self):
        """(text, failed) for each tool result in the last request."""
        texts = [item["output"][0]["text"] for item in self._outputs()]
        return [(text.removeprefix("Error: "), text.startswith("Error: ")) for text in texts]

    def images(self):
        urls = [part["image_url"] for item in self._outputs() for part in item["output"][1:]]
        return [base64.b64decode(url.removeprefix("data:image/png;base64,")) for url in urls]
