"""Filling in a server's form at the terminal."""

import pytest

from quartet_host.terminal.questions import Questions

CONFIRM = {"type": "boolean", "default": True}
SIZES = {"type": "string", "enum": ["10", "5", "1"]}
TITLED = [{"const": "r", "title": "Red"}, {"const": "g", "title": "Green"}]


class Typist:
    def __init__(self, lines):
        self.lines = list(lines)

    async def ask(self, prompt):
        return self.lines.pop(0) if self.lines else None


async def answer(field, *lines, required=True):
    form = {"properties": {"x": field}, "required": ["x"] * required}
    return await Questions(Typist(lines)).answer("lab", {"message": "?", "requestedSchema": form})


@pytest.mark.parametrize(
    ("field", "lines", "value"),
    [
        (CONFIRM, ["maybe", "Y"], True),
        (CONFIRM, ["no"], False),
        (SIZES, ["1"], "1"),
        (SIZES, ["4", "2"], "5"),
        ({"type": "string", "oneOf": TITLED}, ["green"], "g"),
        ({"type": "array", "items": {"anyOf": TITLED}, "minItems": 2}, ["1", "2, red"], ["g", "r"]),
        ({"type": "integer", "minimum": 1, "maximum": 9}, ["0", "10", "2.5", "9"], 9),
        ({"type": "number"}, ["nan", "2.5"], 2.5),
        ({"type": "string", "maxLength": 3}, ["long", "007"], "007"),
        ({"type": "string", "default": "Oslo"}, [""], "Oslo"),
    ],
)
async def test_it_asks_until_the_answer_fits(field, lines, value):
    assert await answer(field, *lines) == {"action": "accept", "content": {"x": value}}


async def test_neither_enter_nor_the_end_of_input_is_a_yes():
    assert await answer(CONFIRM, "") == {"action": "decline"}
    assert (await answer(CONFIRM, "", required=False))["content"] == {"x": False}
    assert await answer(CONFIRM) == {"action": "cancel"}


@pytest.mark.parametrize(("line", "action"), [("y", "accept"), ("", "decline")])
async def test_a_url_is_shown_in_full(line, action, capsys):
    question = {"mode": "url", "message": "Sign in", "url": "https://h.test/a?b=c"}
    assert await Questions(Typist([line])).answer("lab", question) == {"action": action}
    assert question["url"] in capsys.readouterr().err
