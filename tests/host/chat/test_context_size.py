"""Fitting a conversation into a small model's context."""

import random

import pytest

from quartet_host.chat.context_size import estimate_tokens, fit
from quartet_host.chat.conversation import Call, Conversation, Exchange, Reply
from quartet_host.errors import HostError
from tests.host.chat.support import chat
from tests.host.model_endpoint import Completions
from tests.host.support import lab
from tests.support import fuzz_count


def exchange(question, *results):
    calls = [Call("1", "tool", {}, text=result) for result in results]
    return Exchange(question, [Reply("", calls, as_received=[])] if calls else [])


def size(conversation):
    texts = [conversation.system, *(each.question for each in conversation.exchanges)]
    texts += [call.text_for_model for call in conversation.calls]
    return sum(map(estimate_tokens, texts))


def test_what_fits_is_left_alone():
    conversation = Conversation("Be brief.", [], [exchange("Why?", "word " * 500)])
    assert fit(conversation, 4096) == []
    assert conversation.calls[0].text_for_model == "word " * 500


def test_old_results_give_way_first_and_a_cut_keeps_both_ends():
    page = f"Title {'word ' * 2000} SAMPLE DATA"
    conversation = Conversation("", [], [exchange("Old?", page), exchange("New?", "short", page)])
    (said,) = fit(conversation, 4096)
    old, short, new = (call.text_for_model for call in conversation.calls)
    assert (short, new) == ("short", page)
    assert old.startswith("Title") and "Cut by the host" in old and old.endswith("SAMPLE DATA")
    assert "10,018 characters from tool" in said
    assert fit(conversation, 4096) == []


def test_old_questions_are_forgotten_and_the_newest_never():
    conversation = Conversation("", [], [exchange(f"{n} " + "word " * 300) for n in range(5)])
    assert len(fit(conversation, 1000)) == 3
    assert [each.question[0] for each in conversation.exchanges] == ["3", "4"]
    with pytest.raises(HostError, match="too small"):
        fit(conversation, 300)
    assert len(conversation.exchanges) == 2


def test_fuzz_a_fitted_conversation_leaves_room_for_the_reply():
    rng = random.Random(22)
    for _ in range(fuzz_count(20)):
        conversation, context = Conversation("Be brief.", []), rng.randrange(4000, 9000)
        for number in range(rng.randrange(1, 6)):
            words = rng.choices(["word ", "12.5|", "雪", "\n"], k=rng.randrange(4))
            results = [word * rng.randrange(3000) for word in words]
            conversation.exchanges.append(exchange(str(number), *results))
            fit(conversation, context)
            assert size(conversation) <= context * 0.75
            assert conversation.exchanges[-1].question == str(number)


async def test_the_model_gets_the_cut_result_with_its_question(capsys):
    endpoint = Completions([("picture", {}), ("environment", {})], "Done.")
    servers = {"lab": lab(env={"FILLER": "word " * 3000})}
    assert await chat(endpoint, "Why?", context=6000, servers=servers) == [None]
    assert endpoint.requests[1]["messages"][1] == {"role": "user", "content": "Why?"}
    assert "Cut by the host" in endpoint.results()[1][0]
    assert "To fit --context" in capsys.readouterr().err


@pytest.mark.parametrize(("tokens", "is_said"), [(2500, False), (500, True), (2048, True)])
async def test_a_service_that_drops_messages_in_silence_is_noticed(tokens, is_said, capsys):
    usage = {"choices": [], "usage": {"prompt_tokens": tokens}}
    endpoint = Completions(lambda self: (200, [*self.reply("What?"), usage]))
    assert await chat(endpoint, "word " * 2000) == [None]
    assert ("state its size with --context" in capsys.readouterr().err) == is_said
