"""The envelope, the choice of era, and requests in flight."""

import asyncio

import pytest

from quartet_mcp import Context, ToolError
from quartet_mcp.server.connection import BYTES_PER_SLOT, MAX_BATCH, MAX_IN_FLIGHT
from quartet_mcp.wire.errors import UNAVAILABLE
from quartet_mcp.wire.jsonrpc import MAX_MESSAGE_BYTES, encode
from quartet_mcp.wire.revisions import CAPABILITIES, SERVER_INFO, VERSION, VERSION_KEY
from tests.shared.wire import CAN_ASK, call, cancel, initialize, modern, old, text_of


@pytest.mark.parametrize(
    ("line", "code", "request_id"),
    [
        (b"not json", -32700, None),
        (b'{"jsonrpc":"2.0","id":1,"method":"\xff"}', -32700, None),
        pytest.param(b"[" * 100_000, -32700, None, id="deep"),
        (b"42", -32600, None),
        (b"[]", -32600, None),
        (b'[{"jsonrpc":"2.0","id":1,"method":"ping"}]', -32600, None),
        (b'{"id":7,"method":"ping"}', -32600, 7),
        (b'{"jsonrpc":"2.0","id":"a"}', -32600, "a"),
        (b'{"jsonrpc":"2.0","id":null,"method":"ping"}', -32600, None),
        (b'{"jsonrpc":"2.0","id":true,"method":"ping"}', -32600, None),
        (b'{"jsonrpc":"2.0","id":0,"method":"ping","params":[]}', -32600, 0),
    ],
)
async def test_a_bad_envelope_gets_an_error_and_the_next_line_is_served(
    peer, line, code, request_id
):
    reply = await peer.ask(line)
    assert reply["error"]["code"] == code
    assert reply.get("id") == request_id
    assert None not in reply.values()  # "id": null fails the schemas
    assert await peer.ask(b'{"jsonrpc":"2.0","id":0,"method":"ping"}') == {
        "jsonrpc": "2.0",
        "id": 0,
        "result": {},
    }


async def test_the_size_limit_just_under_and_just_over(peer):
    line = encode(old("ping")).ljust(MAX_MESSAGE_BYTES)
    assert (await peer.ask(line))["result"] == {}
    assert str(MAX_MESSAGE_BYTES) in (await peer.ask(line + b" "))["error"]["message"]


async def test_notifications_and_stray_replies_are_never_answered(peer):
    peer.send({"jsonrpc": "2.0", "method": "no/such"})
    peer.send({"jsonrpc": "2.0", "id": 5, "result": {}})
    peer.send({"jsonrpc": "2.0", "id": None, "error": {"code": -32700, "message": "?"}})
    for request_id in (99, None, {}, [1]):
        peer.send(cancel(request_id))
    assert (await peer.ask(old("ping", id="last")))["id"] == "last"


async def test_discover(peer):
    result = (await peer.ask(modern("server/discover")))["result"]
    assert result["supportedVersions"] == [VERSION]
    assert result["capabilities"]["resources"] == {"listChanged": True, "subscribe": True}
    assert result["_meta"][SERVER_INFO] == {"name": "lab", "version": "1.2.3"}
    assert (result["resultType"], result["cacheScope"]) == ("complete", "public")


async def test_one_pipe_serves_both_eras_at_once(peer):
    assert (await peer.ask(old("tools/list")))["error"]["code"] == -32602
    assert "resultType" in (await peer.ask(modern("tools/list")))["result"]
    assert (await peer.ask(initialize("2099-01-01")))["result"]["protocolVersion"] == "2025-11-25"
    assert list((await peer.ask(old("tools/list", {"_meta": {"a": 1}})))["result"]) == ["tools"]
    assert "resultType" in (await peer.ask(modern("tools/list")))["result"]


async def test_a_request_may_follow_initialize_without_waiting(peer):
    peer.send(initialize())
    peer.send(old("tools/list"))
    assert ["result" in await peer.receive() for _ in range(2)] == [True, True]


@pytest.mark.parametrize(
    ("request_", "code"),
    [
        (old("tools/list", {"_meta": {VERSION_KEY: VERSION}}), -32602),
        (old("tools/list", {"_meta": {VERSION_KEY: "2030-01-01", CAPABILITIES: {}}}), -32022),
        (modern("ping"), -32601),
        (modern("initialize"), -32601),
        (modern("tools/call"), -32602),
        (modern("tools/call", {"name": "echo", "arguments": []}), -32602),
        (modern("tools/list", {"cursor": "9999"}), -32602),
        (modern("resources/list", {"cursor": "x:"}), -32602),
        (modern("prompts/get", {"name": "brief"}), -32602),
        (modern("prompts/get", {"name": "other"}), -32602),
        (call("erase", what="all"), -32021),
    ],
)
async def test_protocol_errors(peer, request_, code):
    assert (await peer.ask(request_))["error"]["code"] == code


async def test_the_three_ways_to_fail(peer, caplog):
    unknown = await peer.ask(call("cancel_order"))
    assert unknown["error"] == {"code": -32602, "message": "Unknown tool: cancel_order"}
    for how, text in [("tool", "Try another"), ("expected", "Not here"), ("bug", "internal error")]:
        result = (await peer.ask(call("fail", how=how)))["result"]
        assert result["isError"] and text in text_of(result)
        assert "hunter2" not in text_of(result)
    assert "hunter2" in caplog.text


@pytest.mark.parametrize("how", ["unencodable", "cancel"])
async def test_even_an_odd_bug_gets_a_reply(peer, how):
    assert (await peer.ask(call("fail", how=how)))["error"]["code"] == -32603


async def test_replies_come_out_of_order(peer):
    peer.send(call("wait", id="slow", seconds=0.05))
    peer.send(call("echo", id="quick", text="hi"))
    assert [(await peer.receive())["id"] for _ in range(2)] == ["quick", "slow"]


@pytest.mark.parametrize("stubborn", [False, True])
async def test_nothing_is_sent_for_a_cancelled_request(peer, server, stubborn):
    params = {"name": "wait", "arguments": {"seconds": 60, "stubborn": stubborn}}
    progress = await peer.ask(modern("tools/call", params, progressToken=0))
    assert progress["params"] == {
        "progressToken": 0,
        "progress": 0,
        "total": 2,
        "message": "starting",
    }
    peer.send(cancel(1))
    assert (await peer.ask(old("ping", id=2)))["id"] == 2
    assert server.events[0] == "cancelled"
    assert peer.inbox.empty() and not peer.connection.calls


async def test_a_request_cancelled_before_it_starts_never_runs(peer, server):
    peer.send(call("wait", seconds=0))
    peer.send(cancel(1))
    assert text_of((await peer.ask(call("history", id=2)))["result"]) == ""


async def test_an_id_in_use_is_refused(peer):
    peer.send(call("wait", seconds=60))
    assert "already in use" in (await peer.ask(call("echo", text="")))["error"]["message"]


@pytest.mark.parametrize("padding", [0, BYTES_PER_SLOT])
async def test_requests_in_flight_are_limited_by_number_and_size(peer, padding):
    admitted = MAX_IN_FLIGHT // (2 if padding else 1)
    for number in range(admitted + 1):
        peer.send(encode(call("wait", id=number, seconds=60)) + b" " * padding)
    refused = await peer.receive()
    assert (refused["id"], refused["error"]["code"]) == (admitted, UNAVAILABLE)
    peer.send(cancel(0))
    assert "result" in await peer.ask(old("ping", id="fits"))


async def test_closing_answers_every_request(peer):
    peer.send(call("wait", id="quick", seconds=0.01))
    peer.send(call("wait", id="endless", seconds=600))
    peer.send(modern("subscriptions/listen", {"notifications": {}}, id="listening"))
    await peer.connection.close(grace=0.5)
    messages = [peer.inbox.get_nowait() for _ in range(peer.inbox.qsize())]
    outcomes = {message["id"]: "result" in message for message in messages if "id" in message}
    assert outcomes == {"quick": True, "endless": False, "listening": True}
    assert asyncio.all_tasks() == {asyncio.current_task()}


async def test_batches_in_the_one_revision_that_has_them(peer):
    await peer.ask(initialize("2025-03-26"))
    notice = {"jsonrpc": "2.0", "method": "notifications/initialized"}
    replies = await peer.ask([old("ping", id=1), notice, old("nothing", id=2), [old("ping")]])
    succeeded = {reply.get("id"): "result" in reply for reply in replies}
    assert succeeded == {1: True, 2: False, None: False}
    peer.send([notice])
    assert (await peer.ask(old("ping", id=3)))["id"] == 3


async def test_a_batch_has_a_limit_and_one_bad_result_spoils_no_other(peer):
    await peer.ask(initialize("2025-03-26"))
    pings = [old("ping", id=n) for n in range(MAX_BATCH)]
    assert len(await peer.ask(pings)) == MAX_BATCH
    assert (await peer.ask([*pings, old("ping")]))["error"]["code"] == -32600
    bad = old("tools/call", {"name": "fail", "arguments": {"how": "unencodable"}}, id="bad")
    assert ["result" in reply for reply in await peer.ask([bad, old("ping")])] == [False, True]


async def test_half_an_emoji_does_not_lose_the_call(peer):
    line = encode(call("echo", text="TEXT")).replace(b"TEXT", rb"\uD83D\ude00 \\ud83d \ud83d")
    assert text_of((await peer.ask(line))["result"]) == "😀 \\ud83d \ufffd"


async def test_errors_and_questions_get_out_of_a_task_group(server, peer):
    @server.tool()
    async def grouped(ctx: Context, ask: bool | None):
        async with asyncio.TaskGroup():
            if ask:
                ctx.confirm("Sure?")
            raise ToolError("Cannot read caf\udce9.csv")

    assert text_of((await peer.ask(call("grouped")))["result"]) == "Cannot read caf?.csv"
    asking = modern("tools/call", {"name": "grouped", "arguments": {"ask": True}}, 2, CAN_ASK)
    assert (await peer.ask(asking))["result"]["resultType"] == "input_required"
