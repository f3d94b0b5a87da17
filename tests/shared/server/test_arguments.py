"""Schemas that hosts accept, and arguments as hosts send them."""

import datetime
from typing import Annotated, Any, Literal

import msgspec
import pytest

from quartet_mcp.server.arguments import Arguments
from quartet_mcp.server.handler import read_docstring
from quartet_mcp.server.schema import input_schema
from quartet_mcp.wire.errors import BadArguments


class Stop(msgspec.Struct):
    place: str
    nights: int | None = None


class Trip(msgspec.Struct, forbid_unknown_fields=True):
    city: str
    days: Annotated[int, msgspec.Meta(ge=1, le=16)] = 3
    budget: float | None = None
    hourly: bool = False
    note: str | None = None
    units: Literal["metric", "imperial"] | None = None
    tags: list[str] | None = None
    start: datetime.date | None = None
    stops: list[Stop] = []


TRIP = Arguments(Trip)


def test_the_schema_has_no_refs_no_null_and_a_type_everywhere():
    stop = {"place": {"type": "string"}, "nights": {"type": "integer"}}
    assert TRIP.schema == {
        "type": "object",
        "additionalProperties": False,
        "required": ["city"],
        "properties": {
            "city": {"type": "string"},
            "days": {"type": "integer", "minimum": 1, "maximum": 16, "default": 3},
            "budget": {"type": "number"},
            "hourly": {"type": "boolean", "default": False},
            "note": {"type": "string"},
            "units": {"type": "string", "enum": ["imperial", "metric"]},
            "tags": {"type": "array", "items": {"type": "string"}},
            "start": {"type": "string", "format": "date"},
            "stops": {
                "type": "array",
                "items": {"type": "object", "properties": stop, "required": ["place"]},
                "default": [],
            },
        },
    }


class Tree(msgspec.Struct):
    children: list["Tree"]


@pytest.mark.parametrize("kind", [Any, list, int | str, tuple[int, str], Tree])
def test_a_type_that_hosts_cannot_take_fails_at_definition(kind):
    with pytest.raises(TypeError, match="Odd"):
        input_schema(msgspec.defstruct("Odd", [("field", kind)]))


@pytest.mark.parametrize(
    ("name", "sent", "meant"),
    [
        ("city", 1042, "1042"),
        ("city", 1042.0, "1042"),
        ("city", "[1]", "[1]"),
        ("days", "5", 5),
        ("days", 5.0, 5),
        ("days", None, 3),
        ("days", "", 3),
        ("budget", "0", 0),
        ("hourly", "True", True),
        ("hourly", "false", False),
        ("note", "", ""),
        ("units", " Metric", "metric"),
        ("units", "", None),
        ("tags", '["a", 2]', ["a", "2"]),
        ("tags", "work", ["work"]),
        ("tags", "[draft]", ["[draft]"]),
        ("tags", "null", None),
        ("budget", "null", None),
        ("start", "", None),
        ("stops", '[{"place": "Oslo", "nights": "2"}]', [Stop("Oslo", 2)]),
    ],
)
def test_bent_values_are_understood(name, sent, meant):
    assert getattr(TRIP.parse({"city": "Rome", name: sent}), name) == meant


@pytest.mark.parametrize(
    ("sent", "message"),
    [
        ({"cty": "Rome"}, "Unknown argument 'cty'. The arguments are: city, days, budget"),
        ({"city": None}, "Missing required argument: city"),
        ({"city": True}, "Invalid argument city"),
        ({"city": "Rome", "days": 17}, "Invalid argument days: Expected `int` <= 16"),
        ({"city": "Rome", "days": "2.5"}, "Invalid argument days"),
        ({"city": "Rome", "budget": "nan"}, "Invalid argument budget"),
        ({"city": "Rome", "units": "kelvin"}, "Use one of: imperial, metric"),
        ({"city": "Rome", "stops": [{}]}, "Invalid argument stops[0]"),
    ],
)
def test_errors_name_the_argument(sent, message):
    with pytest.raises(BadArguments) as raised:
        TRIP.parse(sent)
    assert message in str(raised.value)


def test_a_docstring_with_types_a_list_and_other_sections():
    def documented():
        """One line,
        wrapped.

        - a
        - b

        Args:
            first (int): The first,
                with: a colon.
            second: The second.

        Returns:
            Nothing.
        """

    assert read_docstring(documented) == (
        "One line, wrapped.\n\n- a\n- b\n\nReturns:\n    Nothing.",
        {"first": "The first, with: a colon.", "second": "The second."},
    )


@pytest.mark.parametrize(
    "added",
    [
        {"wait_for_previous": True},
        {"toolCallId": "1", "sessionId": "2", "chatInput": "Hi", "action": "sendMessage"},
    ],
)
def test_a_hosts_own_arguments_pass_but_hide_no_mistake(added):
    assert TRIP.parse({"city": "Rome"} | added) == Trip("Rome")
    with pytest.raises(BadArguments, match=r"Unknown argument 'dyas'\. The arguments are: city"):
        TRIP.parse({"city": "Rome", "dyas": 2} | added)


def test_an_ordinary_word_is_not_taken_for_a_hosts_argument():
    with pytest.raises(BadArguments, match="Unknown argument 'action'"):
        TRIP.parse({"city": "Rome", "action": "delete"})
