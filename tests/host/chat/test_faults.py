"""Services that hang, reset the connection, or refuse what a tool has returned."""

import time
from pathlib import Path

import pytest

from tests.host.chat.support import chat, each_api
from tests.host.model_endpoint import HANG, RESET, Anthropic, Completions

TOUCH = [("touch", {"path": "half"})]


def refusal(status, message):
    return lambda _: (status, {"error": {"message": message}})


@each_api
async def test_a_service_that_hangs_is_given_up_and_the_chat_goes_on(api):
    endpoint = api(lambda _: (HANG, None), lambda self: (200, [*self.reply(TOUCH)[:-2], HANG]))
    errors = await chat(endpoint, "1", "2", silence=0.5)
    assert all("sent nothing for 0.5 s" in error for error in errors)
    assert not Path("half").exists()


async def test_a_slow_reply_is_not_silence():
    def slowly(events):
        for event in events:
            time.sleep(0.25)
            yield event

    endpoint = Completions(lambda self: (200, slowly(self.reply("Slow, but never silent."))))
    assert await chat(endpoint, silence=2) == [None]


@each_api
async def test_a_reset_before_the_reply_is_tried_again(api, capsys):
    assert await chat(api(lambda _: (RESET, None), "Hello.")) == [None]
    assert capsys.readouterr().out == "Hello.\n"


@each_api
@pytest.mark.parametrize(("ending", "said"), [([RESET], "failed"), ([], "stopped sending")])
async def test_half_a_stream_runs_no_call_and_is_no_answer(api, ending, said, capsys):
    def half(turn):
        return lambda self: (200, self.reply(turn)[:-2] + ending)

    endpoint = api([("whoami", {})], half(TOUCH), "Fine.")
    broken, after = await chat(endpoint, "1", "2")
    assert said in broken and after is None
    assert not Path("half").exists()
    assert endpoint.results() == [("lab", False)]
    assert capsys.readouterr().out == "Fine.\n"


@each_api
@pytest.mark.parametrize(("status", "times"), [(400, 1), (500, 3)])  # the SDKs repeat a 500
async def test_a_model_that_takes_no_images_goes_on_with_the_text(api, status, times, capsys):
    refusals = [refusal(status, "image input is not supported")] * times
    endpoint = api([("whoami", {}), ("picture", {})], *refusals, "No picture.", "Still none.")
    assert await chat(endpoint, "Look.", "Again.") == [None, None]
    (name, _), (picture, failed) = endpoint.results()
    assert name == "lab" and "left the image out" in picture and not failed
    assert endpoint.images() == []
    assert "Going on with the text" in capsys.readouterr().err


async def test_images_stay_if_they_were_not_the_cause():
    endpoint = Completions([("picture", {})], *[refusal(400, "Try later")] * 2, "A picture.")
    refused, after = await chat(endpoint, "Look.", "Again.")
    assert "Try later" in refused and after is None
    assert len(endpoint.images()) == 1


@each_api
async def test_a_result_that_was_too_long_does_not_spoil_later_questions(api):
    endpoint = api([("echo", {"text": "word " * 400})], refusal(400, "Too long"), "Fine.")
    refused, after = await chat(endpoint, "1", "2")
    assert "Too long" in refused and after is None
    ((text, _),) = endpoint.results()
    assert "1,600 characters are missing" in text


def completion(message):
    return {"choices": [{"index": 0, "finish_reason": "stop", "message": message}]}


@pytest.mark.parametrize(
    ("api", "body", "said"),
    [
        (Completions, completion({"content": [{"thinking": []}, {"text": "Hello."}]}), "Hello."),
        (Completions, {"error": {"message": "Out of credit"}}, "Out of credit"),
        (Completions, completion({"tool_calls": [{"function": {}}]}), "no reply of the Chat"),
        (Anthropic, {"content": [{"type": "text"}]}, "no reply of the Messages API"),
    ],
)
async def test_replies_of_services_that_are_only_nearly_compatible(api, body, said, capsys):
    (error,) = await chat(api(lambda _: (200, body)))
    assert said in (error or capsys.readouterr().out)
