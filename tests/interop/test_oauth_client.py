"""The official Python client finds our issuer, gets a token and meets our refusals."""

import httpx2
import mcp
import pytest
from mcp.client.oauth import ClientCredentialsAuth
from mcp.client.streamable_http import streamable_http_client

from tests.shared.issuer import LoopbackIssuer
from tests.shared.wire import LAB
from tests.support import listening


@pytest.fixture(scope="module")
def issuer():
    issuer = LoopbackIssuer()
    yield issuer
    issuer.stop()


@pytest.fixture(scope="module")
def url(issuer):
    with listening([*LAB, "--oauth-issuer", issuer.url]) as process:
        yield process.url


async def call(url, tool, arguments=None, mode="auto", **credentials):
    """The result's text, or the HTTP status that stopped the client."""
    statuses = []

    async def note(response):
        statuses.append(response.status_code)

    async with httpx2.AsyncClient(event_hooks={"response": [note]}, **credentials) as http:
        try:
            transport = streamable_http_client(url, http_client=http)
            async with mcp.Client(transport, mode=mode) as client:
                return (await client.call_tool(tool, arguments)).content[0].text
        except ExceptionGroup:
            return max(statuses)


def bearer(token):
    return {"authorization": f"Bearer {token}"}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_whole_flow_from_a_bare_url(issuer, url, mode):
    auth = ClientCredentialsAuth(
        url, client_id="test", client_secret="secret", issuer=issuer.url, scopes=["mcp:read"]
    )
    assert await call(url, "history", mode=mode, auth=auth) == "owner"


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        ({"aud": "https://other.example/mcp"}, 401),
        ({"exp": 1}, 401),
        ({"algorithm": "none"}, 401),
        ({"scope": "mcp:read"}, 403),
    ],
)
async def test_refusals(issuer, url, changes, status):
    token = issuer.token(url, **changes)
    assert await call(url, "erase", {"what": "all"}, headers=bearer(token)) == status


async def test_key_rotation(issuer, url):
    before = issuer.token(url)
    assert await call(url, "history", headers=bearer(before)) == "owner"
    issuer.rotate()
    assert await call(url, "history", headers=bearer(issuer.token(url))) == "owner"
    assert await call(url, "history", headers=bearer(before)) == 401
