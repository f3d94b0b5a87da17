"""Asking the user, in both eras, and all that must never count as a yes."""

import time

import pytest

from quartet_mcp import ProtocolError
from quartet_mcp.client import Client
from quartet_mcp.links import InProcess
from quartet_mcp.server import signing
from quartet_mcp.server.legacy import asking
from quartet_mcp.server.request_state import SECONDS_TO_ANSWER
from tests.shared import lab
from tests.shared.wire import (
    CAN_ASK,
    VERSIONS,
    Peer,
    accept,
    answering,
    cancel,
    initialize,
    modern,
    old,
    text_of,
)

ERASE = {"name": "erase", "arguments": {"what": "all"}}
in_asking_revisions = pytest.mark.parametrize("version", VERSIONS[:3])


async def call_with_answers(server, version, tool, arguments, user):
    async with Client(InProcess(server), version, on_question=user) as client:
        result = await client.call_tool(tool, arguments)
    return text_of(result)


@in_asking_revisions
async def test_two_rounds_and_one_effect(server, version):
    user = answering({"confirm": True}, {"choice": "slow"})
    await call_with_answers(server, version, "erase", {"what": "all"}, user)
    assert [question["message"] for question in user.asked] == ["Erase all?", "How?"]
    assert server.events == ["erased all slow"]


@in_asking_revisions
@pytest.mark.parametrize("answer", ["decline", "cancel", "accept", {"confirm": "yes"}, {}])
async def test_only_a_clear_yes_is_a_yes(server, version, answer):
    user = answering(answer)
    assert await call_with_answers(server, version, "erase", {"what": "all"}, user) == "kept"


@in_asking_revisions
async def test_forms(server, version):
    one_only = version == "2025-06-18"
    user = answering({"extras": "wifi" if one_only else ["wifi"], "seats": 3, "other": 1})
    booked = await call_with_answers(server, version, "book", {}, user)
    assert booked == "Booking(extras=['wifi'], seats=3)"
    fields = user.asked[0]["requestedSchema"]["properties"]
    assert fields["extras"]["type"] == ("string" if one_only else "array")


@in_asking_revisions
async def test_an_answer_that_does_not_fit_is_refused(server, version):
    with pytest.raises(ProtocolError, match="does not fit"):
        await call_with_answers(server, version, "book", {}, answering({"extras": ["gold"]}))
    with pytest.raises(ProtocolError, match="not one of the choices"):
        user = answering({"confirm": True}, {"choice": "sideways"})
        await call_with_answers(server, version, "erase", {"what": "all"}, user)


@pytest.mark.parametrize("version", VERSIONS)
async def test_each_revision_is_asked_only_what_it_has(server, version):
    signed_in = await call_with_answers(server, version, "sign_in", {}, answering("accept"))
    booked = await call_with_answers(server, version, "book", {}, answering("decline"))
    assert signed_in == ("True" if version >= "2025-11-25" else "no")
    assert booked == ("None" if version >= "2025-06-18" else "cannot ask")


async def test_a_client_with_url_mode_alone_gets_no_forms(peer):
    request = modern("tools/call", {"name": "book"}, capabilities={"elicitation": {"url": {}}})
    assert text_of((await peer.ask(request))["result"]) == "cannot ask"


async def yes_to_first_question(peer):
    asked = (await peer.ask(modern("tools/call", ERASE, capabilities=CAN_ASK)))["result"]
    (key,) = asked["inputRequests"]
    return {"inputResponses": {key: accept(confirm=True)}, "requestState": asked["requestState"]}


async def retry(peer, params):
    """The next question's message, or the error's."""
    reply = await peer.ask(modern("tools/call", ERASE | params, capabilities=CAN_ASK))
    if "error" in reply:
        return reply["error"]["message"]
    (question,) = reply["result"]["inputRequests"].values()
    return question["params"]["message"]


async def test_state_is_bound_to_arguments_caller_and_key(server, peer):
    yes = await yes_to_first_question(peer)
    assert await retry(peer, yes) == "How?"
    assert "Invalid requestState" in await retry(peer, yes | {"arguments": {"what": "more"}})
    assert "Invalid requestState" in await retry(
        peer, yes | {"requestState": "A" + yes["requestState"]}
    )
    assert "Invalid requestState" in await retry(Peer(server, caller="another"), yes)
    replica = lab.create_server()
    assert "Invalid requestState" in await retry(Peer(replica), yes)
    replica.signing_key = server.signing_key
    assert await retry(Peer(replica), yes) == "How?"


async def test_a_yes_without_state_or_to_a_changed_question_is_asked_again(server, peer):
    yes = await yes_to_first_question(peer)
    assert await retry(peer, {"inputResponses": yes["inputResponses"]}) == "Erase all?"
    server.events.append("something else to erase")
    assert await retry(peer, yes) == "Erase all?"


async def test_state_expires(peer, monkeypatch):
    yes, now = await yes_to_first_question(peer), time.time()
    monkeypatch.setattr(signing.time, "time", lambda: now + SECONDS_TO_ANSWER - 5)
    assert await retry(peer, yes) == "How?"
    monkeypatch.setattr(signing.time, "time", lambda: now + SECONDS_TO_ANSWER + 1)
    assert "expired" in await retry(peer, yes)


async def test_an_old_client_that_cancels_has_the_question_withdrawn(peer):
    await peer.ask(initialize(capabilities=CAN_ASK))
    question = await peer.ask(old("tools/call", ERASE))
    assert await peer.ask(cancel(1)) == cancel(question["id"])


@pytest.mark.parametrize("ending", ["error", "silence", "leaving"])
async def test_an_old_client_that_never_answers_erases_nothing(server, peer, ending, monkeypatch):
    monkeypatch.setattr(asking, "SECONDS_TO_ANSWER", 0.05 if ending == "silence" else 60)
    await peer.ask(initialize(capabilities=CAN_ASK))
    question = await peer.ask(old("tools/call", ERASE))
    if ending == "error":
        peer.send({"jsonrpc": "2.0", "id": question["id"], "error": {"code": 1, "message": "No"}})
    elif ending == "silence":
        assert await peer.receive() == cancel(question["id"])
    else:
        await peer.connection.close(grace=60)
    assert "did not answer" in (await peer.receive())["error"]["message"]
    assert server.events == []
