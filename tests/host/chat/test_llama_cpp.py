"""Chat against a real llama.cpp, through each of the three APIs that it offers.

    LLAMA_ARG_MODEL=model.gguf uv run pytest -m llama

It needs `llama-server` on PATH, and a text-only model whose chat template shows tools. If the
model's own does not, name another in LLAMA_ARG_CHAT_TEMPLATE_FILE. Nothing here depends on how
well the model answers, so the smallest will do.
"""

import os
import shutil

import httpx
import pytest

from quartet_host.chat import endpoints
from quartet_host.chat.apis.base import Refused
from quartet_host.chat.asking import Limits, ask
from quartet_host.chat.conversation import Call, Conversation, Exchange, Reply, ToolSpec
from quartet_host.servers.parts import Binary
from tests.host.lab_server import PNG
from tests.host.servers.test_foreign_servers import serving
from tests.host.support import quartet, wait_until
from tests.support import ROOT

pytestmark = [
    pytest.mark.llama,
    pytest.mark.timeout(900),
    pytest.mark.skipif(
        not (shutil.which("llama-server") and os.environ.get("LLAMA_ARG_MODEL")),
        reason="needs llama-server and LLAMA_ARG_MODEL",
    ),
]
CONTEXT = 8192


@pytest.fixture(scope="module")
def origin():
    flags = ["--ctx-size", str(CONTEXT), "--parallel", "1", "--predict", "16", "--temp", "0"]
    with serving("llama-server", *flags, "--jinja", "--host", "127.0.0.1", "--port") as url:
        origin = url.removesuffix("/mcp")
        wait_until(lambda: httpx.get(f"{origin}/health", trust_env=False).is_success)
        yield origin


@pytest.fixture
async def model(origin):
    model = endpoints.connect(*endpoints.choose(None, "local", f"{origin}/v1"))
    yield model
    await model.close()


def after_a_call(*parts):
    call = Call("call_1", "look", {})
    call.record(list(parts), failed=False)
    request = {"id": call.id, "type": "function", "function": {"name": "look", "arguments": "{}"}}
    reply = Reply("", [call], [{"role": "assistant", "content": "", "tool_calls": [request]}])
    tool = ToolSpec("look", "Look.", {"type": "object", "properties": {}})
    return Conversation("Be brief.", [tool], [Exchange("What do you see?", [reply])])


@pytest.mark.parametrize(
    ("api", "path"), [("openai", "/v1"), ("openai-responses", "/v1"), ("anthropic", "")]
)
def test_it_takes_the_tools_of_all_four_servers(origin, api, path):
    flags = ["--api", api, "--base-url", origin + path, "--model=local", f"--context={CONTEXT}"]
    run = quartet("chat", "Say hello.", *flags, timeout=800)
    assert run.stdout.strip(), run.stderr
    assert "failed" not in run.stderr and "dropped" not in run.stderr


async def test_an_image_does_not_lose_the_question(model, capsys):
    conversation = after_a_call("A red square.", Binary("image/png", PNG))
    reply = await ask(model, conversation, Limits())
    assert reply.text or reply.calls
    assert "Going on with the text" in capsys.readouterr().err


async def test_a_long_result_fits_only_when_it_is_cut(model):
    manual = "".join(page.read_text(encoding="utf-8") for page in sorted(ROOT.glob("docs/*.md")))
    with pytest.raises(Refused, match="context"):
        await ask(model, after_a_call(manual * 2), Limits())
    reply = await ask(model, after_a_call(manual * 2), Limits(context=CONTEXT))
    assert CONTEXT * 0.4 < reply.tokens_read <= CONTEXT * 0.8
