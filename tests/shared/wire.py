"""Speaking raw JSON-RPC in tests, with no client to smooth things over."""

import asyncio
import json
import sys
from pathlib import Path

from quartet_mcp.server.connection import Connection
from quartet_mcp.wire.jsonrpc import encode
from quartet_mcp.wire.revisions import CAPABILITIES, VERSION, VERSION_KEY
from quartet_mcp.wire.revisions import HANDSHAKE_VERSIONS as OLD_VERSIONS

VERSIONS = [VERSION, *OLD_VERSIONS]
LAB = [sys.executable, str(Path(__file__).with_name("lab.py"))]
CAN_ASK = {"elicitation": {}}


def lab_with(module, **constants):
    """The lab's command, with some of a module's constants changed, such as to shorten a wait."""
    program = [
        f"import runpy, unittest.mock, {module}",
        f"unittest.mock.patch.multiple({module}, **{constants}).start()",
        f"runpy.run_path({LAB[1]!r}, run_name='__main__')",
    ]
    return [sys.executable, "-c", "; ".join(program)]


def old(method, params=None, id=1):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params or {}}


def modern(method, params=None, id=1, capabilities=None, **meta):
    meta |= {VERSION_KEY: VERSION, CAPABILITIES: capabilities or {}}
    return old(method, {**(params or {}), "_meta": meta}, id)


def call(tool, id=1, **arguments):
    return modern("tools/call", {"name": tool, "arguments": arguments}, id)


def initialize(version="2025-11-25", capabilities=None):
    offer = {"protocolVersion": version, "capabilities": capabilities or {}}
    return old("initialize", offer | {"clientInfo": {"name": "test", "version": "1"}}, id=0)


def cancel(request_id):
    params = {"requestId": request_id}
    return {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": params}


def text_of(result):
    return result["content"][0]["text"]


def answering(*answers):
    """An `on_question` that gives these answers in turn and keeps the questions in `asked`."""

    async def on_question(params):
        on_question.asked.append(params)
        answer = answers[len(on_question.asked) - 1]
        return {"action": answer} if isinstance(answer, str) else accept(**answer)

    on_question.asked = []
    return on_question


def accept(**content):
    return {"action": "accept", "content": content}


class Peer:
    """The far end of a Connection."""

    def __init__(self, server, caller=""):
        self.inbox = asyncio.Queue()
        self.connection = Connection(server, self._deliver, caller)

    def _deliver(self, message):
        self.inbox.put_nowait(json.loads(encode(message)))

    def send(self, message):
        self.connection.receive(message if isinstance(message, bytes) else encode(message))

    async def receive(self):
        return await asyncio.wait_for(self.inbox.get(), 20)

    async def ask(self, message):
        self.send(message)
        return await self.receive()
