"""deploy/nginx.conf in front of three real replicas."""

import asyncio
import contextlib
import socket
import subprocess
import time
from urllib.parse import urlsplit

import httpx
import pytest

from quartet_mcp.client import Client
from quartet_mcp.http.link import Http
from tests.shared.web import post
from tests.shared.wire import CAN_ASK, LAB, VERSIONS, accept, answering, modern, text_of
from tests.support import ROOT, installed, listening

pytestmark = pytest.mark.nginx
SECRETS = {"QUARTET_SIGNING_KEY": "k" * 32, "QUARTET_TOKEN": "t" * 32}
BEARER = {"authorization": "Bearer " + SECRETS["QUARTET_TOKEN"]}


@contextlib.contextmanager
def cluster(command, folder):
    """Yields nginx's URL and the replicas. Only the config's ports are changed."""
    with contextlib.ExitStack() as stack:
        replicas = [stack.enter_context(listening(command, SECRETS)) for _ in range(3)]
        with socket.create_server(("127.0.0.1", 0)) as spare:
            front = spare.getsockname()[1]
        config = (ROOT / "deploy" / "nginx.conf").read_text(encoding="utf-8")
        for number, port in enumerate([front, *(urlsplit(each.url).port for each in replicas)]):
            config = config.replace(f":800{number};", f":{port};")
        (folder / "nginx.conf").write_text(config, encoding="utf-8")
        launch = ["nginx", "-p", folder, "-c", folder / "nginx.conf", "-e", "stderr"]
        nginx = stack.enter_context(subprocess.Popen(launch))
        stack.callback(nginx.terminate)
        while not (folder / "nginx.pid").exists():  # written once it listens
            assert nginx.poll() is None
            time.sleep(0.02)
        yield f"http://127.0.0.1:{front}/mcp", replicas


async def test_a_question_is_answered_through_another_replica(tmp_path):
    request = modern("tools/call", {"name": "book"}, capabilities=CAN_ASK)
    with cluster(LAB, tmp_path) as (url, (asker, *_)):
        async with httpx.AsyncClient(headers=BEARER, trust_env=False) as http:
            asked = (await post(http, asker.url, request)).json()["result"]
            asker.kill()
            request["params"] |= {
                "requestState": asked["requestState"],
                "inputResponses": dict.fromkeys(asked["inputRequests"], accept(extras=["wifi"])),
            }
            assert "wifi" in text_of((await post(http, url, request)).json()["result"])


@pytest.mark.parametrize("version", VERSIONS[:2])
async def test_questions_through_nginx(tmp_path, version):
    with cluster(LAB, tmp_path) as (url, _):
        for _ in range(6):
            user = answering({"extras": ["lunch"]})
            async with Client(Http(url, BEARER), version, on_question=user) as client:
                assert "lunch" in text_of(await client.call_tool("book"))


@pytest.mark.parametrize("version", VERSIONS[:2])
async def test_killing_a_replica_under_load_fails_no_call(tmp_path, version):
    with cluster([installed("quartet-orders")], tmp_path) as (url, replicas):
        answered = []

        async def keep_calling():
            async with Client(Http(url, BEARER), version) as client:
                for _ in range(40):
                    result = await client.call_tool("get_order_status", {"order_id": "1042"})
                    answered.append(result["structuredContent"]["carrier"])
                    if len(answered) == 200:
                        replicas[0].kill()

        await asyncio.gather(*(keep_calling() for _ in range(16)))
        assert replicas[0].wait(10) != 0
    assert answered == ["DHL"] * 640
