"""What authors write: it works, or it is refused at once with what to write instead."""

import asyncio
import dataclasses
import functools
import sys
import threading
from typing import TYPE_CHECKING, Annotated, Any, Literal, NotRequired, TypedDict

import jsonschema
import msgspec
import pydantic
import pytest

from quartet_mcp import Context, Image, PromptMessage, ResourceLink, Result, Server
from tests.shared.wire import Peer, call, modern, text_of

if TYPE_CHECKING:
    from decimal import Decimal


class AsStruct(msgspec.Struct):
    name: str
    size: float = 1.5


@dataclasses.dataclass
class AsDataclass:
    name: str
    size: float = 1.5


class AsTypedDict(TypedDict):
    name: str
    size: NotRequired[float]


class Series(msgspec.Struct):
    values: list[float | None]


class Gaps(TypedDict):
    missing: str | None
    by_name: dict[str, int | None]
    anything: Any
    pair: "tuple[Limit, int | None]"
    limits: "list[Limit | None]"


class Limit(msgspec.Struct):
    most: int | None = 10


class Model(pydantic.BaseModel):
    name: str


@pytest.fixture
def server():
    return Server("empty")


async def result_of(server, message):
    return (await Peer(server).ask(message))["result"]


async def returning(server, value, declared):
    """The result of a tool that returns `value`, after checking it against the tool's schema."""

    async def give() -> declared:
        return value

    server.tool(give)
    result = await result_of(server, call("give"))
    if "structuredContent" in result:
        schema = server.tools["give"].definition["outputSchema"]
        jsonschema.validate(result["structuredContent"], schema)
    return result


async def test_a_bare_decorator_leaves_the_function_usable(server):
    @server.tool
    async def add(a: int, b: int = 1) -> int:
        return a + b

    assert await add(1) == 2
    assert text_of(await result_of(server, call("add", a=2))) == "3"


async def test_a_name_and_a_description_of_ones_own(server):
    @server.tool(name="sum-up", description="Adds.")
    async def add(a: Annotated[int, "The first."]) -> int:
        """Not this."""
        return a

    (tool,) = (await result_of(server, modern("tools/list")))["tools"]
    assert (tool["name"], tool["description"]) == ("sum-up", "Adds.")
    assert tool["inputSchema"]["properties"]["a"]["description"] == "The first."


async def test_a_plain_function_blocks_no_other_call_and_reports_progress(server, peer):
    released = threading.Event()

    @server.tool
    def hold(ctx: Context) -> str:
        ctx.progress(1, 2)
        return str(released.wait(20))

    @server.tool
    def release() -> None:
        released.set()

    report = await peer.ask(modern("tools/call", {"name": "hold"}, progressToken="p"))
    assert report["params"]["progress"] == 1
    peer.send(call("release", id=2))
    replies = [await peer.receive(), await peer.receive()]
    assert [text_of(reply["result"]) for reply in replies if reply["id"] == 1] == ["True"]


async def test_a_plain_decorator_around_an_async_function(server):
    async def greet(name: str) -> str:
        return f"Hello, {name}"

    @server.tool
    @functools.wraps(greet)
    def logged(**arguments):
        return greet(**arguments)

    assert text_of(await result_of(server, call("greet", name="you"))) == "Hello, you"


async def test_a_default_list_is_not_shared_between_calls(server):
    @server.tool
    async def collect(items: list[str] = []) -> int:  # noqa: B006
        items.append("one")
        return len(items)

    assert [text_of(await result_of(server, call("collect"))) for _ in range(2)] == ["1", "1"]


@pytest.mark.parametrize(
    ("declared", "value", "structured"),
    [
        (AsStruct, {"name": "a"}, {"name": "a", "size": 1.5}),
        (AsDataclass, AsDataclass("a"), {"name": "a", "size": 1.5}),
        (AsDataclass, {"name": "a"}, {"name": "a", "size": 1.5}),
        (AsTypedDict, {"name": "a"}, {"name": "a"}),
        (Result[AsDataclass], Result(AsDataclass("a", 2), ["text"]), {"name": "a", "size": 2}),
        (Series, Series([1.5, None, float("nan")]), {"values": [1.5, None, None]}),
    ],
)
async def test_records_become_structured_content(server, declared, value, structured):
    result = await returning(server, value, declared)
    assert result["structuredContent"] == structured
    assert text_of(result)


@pytest.mark.parametrize(
    "value", [AsStruct("a", float("nan")), AsStruct("a", float("inf")), {"size": 1}, None, "text"]
)
async def test_a_result_that_breaks_its_schema_is_an_error_that_names_the_tool(server, value):
    result = await returning(server, value, AsStruct)
    assert result["isError"]
    assert "give ran, but its result does not fit" in text_of(result)


@pytest.mark.parametrize(
    ("value", "text"),
    [([], "[]"), ({}, "{}"), ([AsDataclass("a")], '[{"name":"a","size":1.5}]'), (0, "0")],
)
async def test_undeclared_data_becomes_json_text(server, value, text):
    assert text_of(await returning(server, value, object)) == text


async def test_a_dataclass_that_came_as_an_argument_keeps_its_defaults(server):
    @server.tool
    def wrap(thing: AsDataclass) -> list[AsDataclass]:
        return [thing]

    result = await result_of(server, call("wrap", thing={"name": "a"}))
    assert text_of(result) == '[{"name":"a","size":1.5}]'


async def test_a_prompt_holds_messages_of_both_roles(server):
    @server.prompt
    def example():
        return [
            "Describe this.",
            Image(b"", "image/png"),
            PromptMessage("assistant", "A square."),
            {"role": "user", "content": "And this?"},
            {"role": "assistant", "content": {"type": "text", "text": "A circle."}},
        ]

    messages = (await result_of(server, modern("prompts/get", {"name": "example"})))["messages"]
    assert [(each["role"], each["content"].get("text")) for each in messages] == [
        ("user", "Describe this."),
        ("user", None),
        ("assistant", "A square."),
        ("user", "And this?"),
        ("assistant", "A circle."),
    ]


async def test_only_a_records_own_fields_lose_their_nulls(server):
    data = {"by_name": {"a": None}, "anything": {"b": None}}
    unlimited = Limit(None)
    value = data | {"missing": None, "pair": (unlimited, None), "limits": [unlimited, None]}
    result = await returning(server, value, Gaps)
    assert result["structuredContent"] == data | {"pair": [{}, None], "limits": [{}, None]}


async def test_a_field_that_is_left_out_when_null_promises_no_default(server):
    await returning(server, Limit(None), Limit)
    schema = server.tools["give"].definition["outputSchema"]
    assert schema["properties"] == {"most": {"type": "integer"}}


@pytest.mark.parametrize(
    ("declared", "value", "contents"),
    [
        (dict[str, Any], {"a": None}, {"mimeType": "application/json", "text": '{"a":null}'}),
        (list[int], [1], {"mimeType": "application/json", "text": "[1]"}),
        (bytes, b"hi", {"mimeType": "application/octet-stream", "blob": "aGk="}),
        (Image, Image(b"hi", "image/png"), {"mimeType": "image/png", "blob": "aGk="}),
    ],
)
async def test_a_resource_is_sent_whole_and_with_its_type(server, declared, value, contents):
    @server.resource("s://thing")
    def thing() -> declared:
        return value

    result = await result_of(server, modern("resources/read", {"uri": "s://thing"}))
    assert result["contents"] == [{"uri": "s://thing", **contents}]


async def test_optional_arguments_however_they_are_written(server):
    @server.tool
    async def pick(
        outside: Annotated[int | None, msgspec.Meta(ge=1), "Outside."],
        inside: Annotated[int, "Inside."] | None,
        literal: Literal["a", None],
        limit: int | None = 10,
    ) -> str:
        return repr((outside, inside, literal, limit))

    fields = server.tools["pick"].definition["inputSchema"]["properties"]
    assert fields["outside"] == {"type": "integer", "minimum": 1, "description": "Outside."}
    assert fields["inside"] == {"type": "integer", "description": "Inside."}
    for sent in ({}, {"outside": None, "inside": None, "literal": None, "limit": None}):
        assert text_of(await result_of(server, call("pick", **sent))) == "(None, None, None, 10)"
    assert ">= 1" in text_of(await result_of(server, call("pick", outside=0)))


async def test_near_misses_inside_a_dict(server):
    @server.tool
    async def total(counts: dict[str, int]) -> int:
        return sum(counts.values())

    assert text_of(await result_of(server, call("total", counts={"a": "1", "b": 2}))) == "3"


@pytest.mark.parametrize(
    "text",
    ["Steps:\n1. Ask\n2. Write", "Add.\n\nArgs:\n    - a: One.", "Add.\n:param a: One."],
)
def test_a_docstring_in_another_style_loses_nothing(server, text):
    def add(a: int): ...

    add.__doc__ = text
    server.tool(add)
    assert server.tools["add"].definition["description"] == text


async def test_many_plain_functions_run_at_once(server):
    count = 40  # more than asyncio's own threads on any machine
    everyone = threading.Barrier(count)

    @server.tool
    def meet() -> int:
        return everyone.wait(10)

    results = await asyncio.gather(*(result_of(server, call("meet")) for _ in range(count)))
    assert set(map(text_of, results)) == set(map(str, range(count)))


async def test_sys_exit_in_a_tool_ends_only_its_call(server):
    @server.tool
    def leave():
        sys.exit(2)

    assert "internal error" in text_of(await result_of(server, call("leave")))


async def test_plain_functions_can_complete_and_list(server):
    links = [ResourceLink("s://one", "one")]

    @server.resource(
        "s://{name}",
        complete={"name": lambda typed: [typed + "ne"]},
        listing=lambda _: (links, None),
    )
    def item(name: str): ...

    typed = {"ref": {"type": "ref/resource", "uri": "s://{name}"}}
    typed["argument"] = {"name": "name", "value": "o"}
    completed = await result_of(server, modern("completion/complete", typed))
    assert completed["completion"]["values"] == ["one"]
    listed = await result_of(server, modern("resources/list"))
    assert listed["resources"] == [{"uri": "s://one", "name": "one"}]


async def test_a_role_that_the_protocol_lacks_is_not_sent(server, peer, caplog):
    @server.prompt
    def example():
        return PromptMessage("system", "Be brief.")

    assert (await peer.ask(modern("prompts/get", {"name": "example"})))["error"]["code"] == -32603
    assert "A role in example" in caplog.text


def bounded(count: Annotated[int, pydantic.Field(ge=1)]): ...
def field_default(count: int = pydantic.Field(3, ge=1)): ...
def takes_a_model(thing: Model): ...
def gives_models() -> list[Model]: ...
def hidden_type(price: "Decimal"): ...
def untyped(thing): ...
def either(thing: int | str): ...
def starred(*things: str): ...


def yielding():
    yield "one"


def misdescribed(a: int):
    """Do it.

    Args:
        b: Not there.
    """


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (bounded, r"bounded\.count uses pydantic.*msgspec\.Meta\(ge=1"),
        (field_default, r"field_default\.count uses pydantic.*msgspec\.Meta"),
        (takes_a_model, r"takes_a_model\.thing has the type .*Model.*Use a msgspec\.Struct"),
        (gives_models, r"gives_models\.return has the type .*Model"),
        (hidden_type, r"hidden_type\.price has the type Decimal.*TYPE_CHECKING"),
        (untyped, r"untyped\.thing needs a definite type"),
        (either, r"either\.thing is a union"),
        (starred, r"starred\.things cannot be passed by name"),
        (yielding, "yielding uses yield"),
        (misdescribed, "misdescribed describes no argument: b"),
    ],
)
def test_what_would_go_wrong_is_refused_when_declared(server, function, message):
    with pytest.raises(TypeError, match=message):
        server.tool(function)


def test_mistakes_in_registering(server):
    def plain(): ...

    with pytest.raises(ValueError, match="name= of 1 to 64"):
        server.tool(name="two words")(plain)
    with pytest.raises(TypeError, match="Give a URI"):
        server.resource(plain)
    with pytest.raises(TypeError, match=r"plain takes \[\], but would be given \['name'\]"):
        server.resource("s://{name}")(plain)
    server.tool(plain)
    with pytest.raises(ValueError, match="twice"):
        server.tool(plain)
