"""Seeded random input for each parser that we wrote. QUARTET_FUZZ sets how much."""

import asyncio
import contextlib
import copy
import logging
import random

import jsonschema
import msgspec
import pytest

from quartet_mcp import ProtocolError, expand_uri
from quartet_mcp.http.app import App
from quartet_mcp.server import signing
from quartet_mcp.settings import Serving
from quartet_mcp.wire import headers
from quartet_mcp.wire.content import to_json
from quartet_mcp.wire.errors import BadArguments
from quartet_mcp.wire.jsonrpc import encode
from quartet_mcp.wire.lines import LineSplitter
from quartet_mcp.wire.uri_template import UriTemplate
from tests.shared.server.test_arguments import TRIP
from tests.shared.web import headers_for
from tests.shared.wire import CAN_ASK, Peer, accept, call, initialize, modern, old
from tests.support import fuzz_count

PIECES = [*'a0/%.:?=[]{}" \t\n\\é東😀\x00', "=?base64?", "?=", "null", "true", "1e999", "%2F"]
BRIEF = {"type": "ref/prompt", "name": "brief"}
REQUESTS = [
    call("receipt", count=2, names=["a"], unit="kg"),
    modern("tools/call", {"name": "book", "inputResponses": {"k": accept()}}, capabilities=CAN_ASK),
    modern("tools/call", {"name": "book", "requestState": "a.b"}, progressToken=1),
    modern("tools/list", {"cursor": "1"}),
    modern("resources/list", {"cursor": "0:"}),
    modern("resources/read", {"uri": "lab://item/a"}),
    modern("prompts/get", {"name": "brief", "arguments": {"topic": "a"}}),
    modern("completion/complete", {"ref": BRIEF, "argument": {"name": "topic", "value": ""}}),
    initialize("2024-11-05"),
    old("tools/call", {"name": "everything", "_meta": {"progressToken": 1}}),
    old("resources/unsubscribe", {"uri": "a"}),
]


@pytest.fixture
def rng():
    return random.Random(2027)


def text(rng):
    return "".join(rng.choices(PIECES, k=rng.randrange(6)))


def value(rng, depth=0):
    match rng.randrange(6 if depth < 2 else 4 if depth < 6 else 2):
        case 0:
            return text(rng)
        case 1:
            return rng.choice([None, True, False, 0, -1, 2, 2.5, 1e300, 10**30, "", "2", "METRIC"])
        case 2 | 3:
            return encode(value(rng, depth + 1)).decode()
        case 4:
            return [value(rng, depth + 1) for _ in range(rng.randrange(3))]
    return {rng.choice(["place", "nights", "x"]): value(rng, depth + 1)}


def mutated(rng, original):
    """A copy with one field, at any depth, replaced or removed."""
    node = message = copy.deepcopy(original)
    key = rng.choice(list(node))
    while isinstance(node[key], dict) and node[key] and rng.random() < 0.8:
        node = node[key]
        key = rng.choice(list(node))
    node[key] = value(rng)
    if rng.random() < 0.2:
        del node[key]
    return message


def test_fuzz_lines_do_not_depend_on_how_bytes_arrive(rng):
    for _ in range(fuzz_count(2000)):
        data, splitter = (text(rng) + text(rng) + text(rng) + "\n").encode(), LineSplitter()
        cuts = sorted([0, len(data), *rng.choices(range(len(data)), k=3)])
        found = [line for n in range(4) for line in splitter.feed(data[cuts[n] : cuts[n + 1]])]
        assert found == [line for line in data.split(b"\n") if line.strip()]


async def test_fuzz_a_request_gets_one_reply_and_never_reaches_a_bug(rng, server, caplog):
    peer = Peer(server)
    for _ in range(fuzz_count(3000)):
        message = mutated(rng, rng.choice(REQUESTS))
        line = bytearray(encode(message))
        if is_garbled := rng.random() < 0.2:
            line[rng.randrange(len(line))] = rng.randrange(256)
        peer.send(bytes(line))
        await asyncio.sleep(0)  # a line that cannot be read is answered in turn, too
        while peer.connection.calls:
            await asyncio.sleep(0)
        replies = [peer.inbox.get_nowait() for _ in range(peer.inbox.qsize())]
        if is_garbled:
            assert len(replies) <= 1
        elif "id" in message:
            assert len(replies) == 1
        else:
            assert len(replies) <= 1 and all("error" in reply for reply in replies)
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


def test_fuzz_arguments_are_refused_or_fit_the_schema(rng):
    validator = jsonschema.Draft202012Validator(TRIP.schema)
    accepted = 0
    for _ in range(fuzz_count(3000)):
        with contextlib.suppress(BadArguments):
            trip = TRIP.parse(
                {"city": "Rome", rng.choice(list(TRIP.schema["properties"])): value(rng)}
            )
            validator.validate(msgspec.json.decode(to_json(trip)))
            accepted += 1
    assert accepted


def test_fuzz_uris_round_trip(rng):
    pattern = "lab://{first}/and/{second}.txt"
    template = UriTemplate(pattern)
    for _ in range(fuzz_count(2000)):
        values = {"first": text(rng) + "x", "second": "y" + text(rng)}
        assert template.match(expand_uri(pattern, **values)) == values


def test_fuzz_no_change_to_signed_state_passes(rng):
    for _ in range(fuzz_count(2000)):
        state = value(rng)
        token = signing.sign(b"key", state, purpose="test", lifetime=60)
        assert signing.verify(b"key", token, purpose="test") == state
        cut = rng.randrange(len(token))
        changed = token[:cut] + text(rng) + token[cut + rng.randrange(3) :]
        if changed != token:
            with pytest.raises(ValueError, match="altered"):
                signing.verify(b"key", changed, purpose="test")


def test_fuzz_headers_match_their_own_body_and_no_other(rng):
    for _ in range(fuzz_count(2000)):
        params = modern("resources/read", {"uri": text(rng)})["params"]
        written = headers.write("resources/read", params, {})
        assert all(each.isascii() and each.isprintable() for each in written.values())
        headers.check(written, "resources/read", params, {})
        with pytest.raises(ProtocolError):
            headers.check(written, "resources/read", params | {"uri": params["uri"] + " "}, {})


async def test_fuzz_http_requests_never_reach_a_bug(rng, server, caplog):
    app, sent = App(server, Serving(token="t" * 16)), []
    others = ["origin", "host", "authorization", "mcp-session-id", "mcp-protocol-version"]

    async def transmit(event):
        sent.append(event)

    for _ in range(fuzz_count(2000)):
        request = rng.choice(REQUESTS)
        fields = {"host": "localhost", "authorization": "Bearer " + "t" * 16} | headers_for(request)
        if rng.random() < 0.5:
            fields[rng.choice([*fields, *others])] = rng.choice(["", "http://", "Bearer "]) + text(
                rng
            )
        else:
            request = mutated(rng, request)
        events = asyncio.Queue()
        events.put_nowait({"type": "http.request", "body": encode(request)})
        raw = [(name.encode(), field.encode()) for name, field in fields.items()]
        sent.clear()
        await app(
            {"type": "http", "method": "POST", "path": "/mcp", "headers": raw}, events.get, transmit
        )
        assert sent[0]["status"] < 500 and not sent[-1]["more_body"]
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]
