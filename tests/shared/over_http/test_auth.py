"""Bearer tokens, static and from an issuer on loopback."""

import asyncio
import time

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa

from quartet_mcp.http.app import App
from quartet_mcp.settings import BadSetting, Serving
from tests.shared import lab
from tests.shared.issuer import LoopbackIssuer
from tests.shared.web import direct, post
from tests.shared.wire import CAN_ASK, accept, call, initialize, modern, old, text_of

RESOURCE = "https://mcp.example/mcp"
METADATA = "https://mcp.example/.well-known/oauth-protected-resource/mcp"
ERASE = {"name": "erase", "arguments": {"what": "all"}}
WHO = call("history")


@pytest.fixture
def issuer():
    issuer = LoopbackIssuer()
    yield issuer
    issuer.stop()


@pytest.fixture
async def http(server, issuer):
    async with direct(App(server, Serving(public_url=RESOURCE, oauth_issuer=issuer.url))) as http:
        yield http


async def send(http, token, message=WHO, **headers):
    return await post(http, "/mcp", message, {"authorization": f"Bearer {token}"} | headers)


async def test_a_static_token(server):
    token = "t" * 16
    async with direct(App(server, Serving(token=token)), "192.0.2.1") as http:
        assert (await send(http, token)).status_code == 200
        assert (await send(http, token + "t")).status_code == 401
        assert (await send(http, f"{token} more")).status_code == 400
        in_query = await post(http, f"/mcp?access_token={token}", WHO)
        assert (in_query.status_code, in_query.headers["www-authenticate"]) == (401, "Bearer")
    with pytest.raises(BadSetting, match="16 characters"):
        App(server, Serving(token=token[1:]))
    with pytest.raises(BadSetting, match="not both"):
        App(server, Serving(token=token, public_url=RESOURCE, oauth_issuer="https://login.example"))


async def test_the_challenge_leads_to_the_issuer(http, issuer):
    challenge = (await post(http, "/mcp", WHO)).headers["www-authenticate"]
    assert challenge == f'Bearer scope="mcp:read mcp:write", resource_metadata="{METADATA}"'
    for url in (METADATA, METADATA.removesuffix("/mcp")):
        found = (await http.get(url)).json()
        assert (found["resource"], found["authorization_servers"]) == (RESOURCE, [issuer.url])


@pytest.mark.parametrize("path", ["oauth-authorization-server", "openid-configuration"])
async def test_the_caller_is_the_tokens_subject(http, issuer, path):
    issuer.metadata_path = f"/.well-known/{path}"
    assert text_of((await send(http, issuer.token(RESOURCE))).json()["result"]) == "owner"


@pytest.mark.parametrize(
    "changes",
    [
        {"aud": "https://other.example/mcp"},
        {"aud": None},
        {"iss": "https://other.example"},
        {"exp": time.time() - 60},
        {"exp": None},
        {"sub": None},
        {"algorithm": "none"},
        {"algorithm": "HS256", "key": "k" * 32},
        {"key": rsa.generate_private_key(65537, 2048)},
    ],
)
async def test_bad_tokens(http, issuer, changes):
    response = await send(http, issuer.token(RESOURCE, **changes))
    assert response.status_code == 401
    assert 'error="invalid_token"' in response.headers["www-authenticate"]


@pytest.mark.parametrize(
    ("claims", "reading", "writing"),
    [
        ({"scope": "mcp:read"}, 200, 403),
        ({"scope": "mcp:write"}, 200, 200),
        ({"scope": None, "scp": ["mcp:read"]}, 200, 403),
        ({"scope": "openid mcp:reader"}, 403, 403),
        ({"scope": None}, 403, 403),
    ],
)
async def test_scopes(http, issuer, claims, reading, writing):
    token = issuer.token(RESOURCE, **claims)
    assert (await send(http, token)).status_code == reading
    response = await send(http, token, modern("tools/call", ERASE, capabilities=CAN_ASK))
    assert response.status_code == writing
    assert ("insufficient_scope" in response.headers.get("www-authenticate", "")) == (
        writing == 403
    )


async def test_a_batch_cannot_hide_a_write(http, issuer):
    token = issuer.token(RESOURCE, scope="mcp:read")
    session = (await send(http, token, initialize("2025-03-26"))).headers["mcp-session-id"]
    batch = [old("ping"), old("tools/call", ERASE, id=2)]
    response = await send(http, token, batch, **{"mcp-session-id": session})
    assert 'scope="mcp:read mcp:write"' in response.headers["www-authenticate"]


async def test_state_and_sessions_belong_to_one_subject(http, issuer):
    owner, other = issuer.token(RESOURCE), issuer.token(RESOURCE, sub="other")
    first = modern("tools/call", ERASE, capabilities=CAN_ASK)
    asked = (await send(http, owner, first)).json()["result"]
    first["params"]["requestState"] = asked["requestState"]
    first["params"]["inputResponses"] = dict.fromkeys(asked["inputRequests"], accept(confirm=True))
    session = {"mcp-session-id": (await send(http, owner, initialize())).headers["mcp-session-id"]}
    for token, statuses in [(owner, [200, 200]), (other, [400, 404])]:
        responses = [
            await send(http, token, first),
            await send(http, token, old("ping"), **session),
        ]
        assert [response.status_code for response in responses] == statuses


async def test_an_audience_that_is_not_the_url(server, issuer):
    guid = "6e74172b-be56-4843-9ff4-e66a39bb12e3"
    serving = Serving(public_url=RESOURCE, oauth_issuer=issuer.url, oauth_audience=guid)
    async with direct(App(server, serving)) as http:
        assert (await send(http, issuer.token(guid))).status_code == 200
        assert (await send(http, issuer.token(RESOURCE))).status_code == 401


@pytest.mark.parametrize("algorithm", ["RS512", "PS256"])
async def test_a_key_that_names_no_algorithm(http, issuer, algorithm):
    assert (await send(http, issuer.token(RESOURCE, algorithm=algorithm))).status_code == 200


async def test_a_web_page_at_the_first_metadata_path(http, issuer):
    issuer.metadata_path = "/.well-known/openid-configuration"
    issuer.has_a_page_at_any_path = True
    assert (await send(http, issuer.token(RESOURCE))).status_code == 200


@pytest.mark.parametrize("is_named", [True, False])
async def test_key_rotation_takes_one_fetch(http, issuer, is_named):
    issuer.names_its_key = is_named
    before = issuer.token(RESOURCE)
    assert (await send(http, before)).status_code == 200
    issuer.rotate()
    responses = await asyncio.gather(*(send(http, issuer.token(RESOURCE)) for _ in range(20)))
    assert {response.status_code for response in responses} == {200}
    assert issuer.key_fetches == 2
    assert (await send(http, before)).status_code == 401


async def test_an_issuer_that_is_down_is_not_a_bad_token(http, issuer):
    issuer.stop()
    assert (await send(http, issuer.token(RESOURCE))).status_code == 503


async def test_a_personal_server_needs_a_token_even_on_loopback():
    server = lab.create_server(personal=True)
    with pytest.raises(BadSetting, match=r"QUARTET_TOKEN.*To make a token"):
        App(server)
    async with direct(App(server, Serving(token="t" * 16))) as http:
        assert (await post(http, "/mcp", WHO)).status_code == 401
        assert (await send(http, "t" * 16)).status_code == 200


async def test_a_personal_server_admits_only_listed_subjects(issuer):
    server = lab.create_server(personal=True)
    with pytest.raises(BadSetting, match="--oauth-subject"):
        App(server, Serving(public_url=RESOURCE, oauth_issuer=issuer.url))
    serving = Serving(public_url=RESOURCE, oauth_issuer=issuer.url, oauth_subject=("owner",))
    async with direct(App(server, serving)) as http:
        assert (await send(http, issuer.token(RESOURCE))).status_code == 200
        assert (await send(http, issuer.token(RESOURCE, sub="other"))).status_code == 403


async def test_a_subscription_ends_with_its_token(http, server, issuer):
    token = issuer.token(RESOURCE, exp=time.time() + 1.5)
    listen = modern("subscriptions/listen", {"notifications": {"toolsListChanged": True}})
    listening = asyncio.create_task(send(http, token, listen))
    await server.wait_for_subscriber()
    server.list_changed("tools")
    await asyncio.sleep(1.6)
    server.list_changed("tools")
    assert (await listening).text.count("list_changed") == 1
