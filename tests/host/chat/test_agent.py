"""The agent loop, through the real SDKs, against endpoints that enforce each API's rules."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from quartet_host.chat import conversation, toolbox
from quartet_host.errors import HostError
from quartet_host.servers.connection import Tool
from quartet_host.servers.parts import Binary
from tests.host.chat.support import chat, each_api
from tests.host.lab_server import PNG
from tests.host.model_endpoint import Anthropic, Completions, Responses
from tests.host.support import lab

REFUSED = ("The user did not allow this call.", True)


@each_api
async def test_results_images_and_errors_all_go_back_to_the_model(api, capsys):
    calls = [("picture", {}), ("fail", {}), ("echo", {"text": " "}), ("nonesuch", {})]
    endpoint = api([("meet", {}), ("meet", {})], calls, "All done.")
    assert await chat(endpoint) == [None]
    *known, (unknown, failed) = endpoint.results()
    assert known == [
        ("met", False),  # each returns only while the other is running
        ("met", False),
        (f"[image/png, {len(PNG)} bytes]", False),
        ("The beaker is empty.", True),
        ("(no output)", False),
    ]
    assert failed and "no such tool" in unknown
    assert endpoint.images() == [PNG]
    assert "Mind the glassware." in str(endpoint.requests[0])
    assert capsys.readouterr().out == "All done.\n"


async def test_only_the_user_can_allow_a_call(capsys):
    touches = [("touch", {"path": name}) for name in ("no", "yes", "enter", "always", "free\u202e")]
    endpoint = Completions([("whoami", {})], touches, [("whoami", {})], "Done.")
    assert await chat(endpoint, allow=(), typed=["n", "n", "y", "", "a"]) == [None]
    assert {path.name for path in Path().iterdir()} == {
        "servers.json",
        "yes",
        "always",
        "free\u202e",
    }
    assert endpoint.results()[0] == endpoint.results()[-1] == REFUSED  # though it is read-only
    assert r'> lab/touch {"path": "free\u202e"}' in capsys.readouterr().err


async def test_permission_for_one_servers_tool_is_not_for_its_namesake():
    servers = {"a": lab(env={"LAB_NAME": "a"}), "b.c": lab(env={"LAB_NAME": "b"})}
    endpoint = Completions([("a__whoami", {}), ("b_c__whoami", {})], "Done.")
    assert await chat(endpoint, allow=["b.c/*"], servers=servers) == [None]
    assert endpoint.results() == [REFUSED, ("b", False)]
    with pytest.raises(HostError, match="Several servers"):
        await chat(Completions(), allow=["whoami"], servers=servers)


async def test_a_server_that_dies_is_reported_and_restarted():
    endpoint = Anthropic([("die", {})], [("whoami", {})], "Done.")
    assert await chat(endpoint) == [None]
    (text, failed), after = endpoint.results()
    assert failed and "the fuse blew" in text
    assert after == ("lab", False)


@each_api
async def test_the_conversation_goes_on_after_each_way_that_a_turn_can_fail(api):
    again = [("whoami", {})]
    endpoint = api(
        *(again, again),
        lambda self: (200, self.reply([("touch", {"path": "half"})], cut_short=True)),
        "",
        *(again, lambda _: (401, {"error": {"message": "Wrong key sample-key"}})),
        lambda _: (200, {"status": "this is some other service"}),
        *(again, "Fine."),
    )
    looped, cut, empty, refused, stranger, last = await chat(endpoint, *"123456", steps=2)
    assert "after 2 steps" in looped
    assert "cut short" in cut and not Path("half").exists()
    assert "empty" in empty
    assert "Wrong key [hidden]" in refused
    assert "--base-url" in stranger
    assert last is None
    assert len(endpoint.results()) == 4  # the call before the wrong key has run, so it stays


@pytest.mark.parametrize("api", [Completions, Responses])
async def test_a_small_models_broken_arguments_are_sent_back_as_errors(api):
    endpoint = api([("echo", '{"text": '), ("echo", "[1]"), ("whoami", "")], "Sorry.")
    assert await chat(endpoint) == [None]
    assert [failed for _, failed in endpoint.results()] == [True, True, False]
    assert '{"text": ' in endpoint.results()[0][0]


@pytest.mark.parametrize("numbering", [{}, {"index": 0}])
async def test_parallel_calls_from_a_service_that_does_not_number_them(numbering):
    def whole_call(text):
        function = {"name": "echo", "arguments": {"text": text}}
        call = {"id": text, "function": function, "signature": "kept", **numbering}
        return {"choices": [{"delta": {"tool_calls": [call]}, "finish_reason": "stop"}]}

    endpoint = Completions(lambda _: (200, [whole_call("a"), whole_call("b")]), "Done.")
    assert await chat(endpoint) == [None]
    assert endpoint.results() == [("a", False), ("b", False)]
    assert endpoint.requests[1]["messages"][2]["tool_calls"][0]["signature"] == "kept"


async def test_anthropic_is_asked_to_cache_the_tools_and_the_conversation_so_far():
    endpoint = Anthropic([("whoami", {})], "Done.")
    await chat(endpoint)
    for request in endpoint.requests:
        assert "cache_control" in request["system"][-1]
        assert "cache_control" in request["messages"][-1]["content"][-1]
        assert str(request).count("cache_control") == 2


async def test_openai_is_asked_to_cache_and_not_to_store():
    endpoint = Responses([("whoami", {})], "Done.")
    await chat(endpoint)
    first, second = endpoint.requests
    assert first["store"] is second["store"] is False
    assert first["prompt_cache_key"] == second["prompt_cache_key"]


def test_any_tool_gets_a_name_and_a_schema_that_the_apis_take():
    schema = {"anyOf": [{"required": ["a"]}], "properties": {"a": {"type": "array"}}}
    names = ["a.b", "a_b", "x" * 128, "y" + "x" * 127, "雪"]
    tools = [Tool(SimpleNamespace(name="s"), {"name": n, "inputSchema": schema}) for n in names]
    named = toolbox.by_model_name(tools)
    assert list(named) == ["a_b", "a_b_2", "x" * 64, "x" * 62 + "_2", "_"]
    assert list(named.values()) == tools
    assert toolbox.spec("a_b", tools[0]).schema == {
        "type": "object",
        "properties": {"a": {"type": "array", "items": {}}},
    }


@pytest.mark.parametrize("over", [0, 1])
def test_the_limits_on_what_a_model_is_sent(over):
    call = conversation.Call("1", "tool", {})
    call.record(["x" * (conversation.MAX_RESULT_CHARACTERS + over)], failed=False)
    assert ("Cut by the host" in call.text_for_model) == over
    images = [
        Binary("image/png", bytes(conversation.MAX_IMAGE_BYTES + over)),
        Binary("image/bmp", b"x"),
    ]
    call.record(images, failed=False)
    assert len(call.images) == 1 - over
