"""The server that the official conformance suite expects, on the public API alone.

Run it with `--http PORT`. Names and texts are the suite's contract.
"""

import asyncio
import io
import wave
from typing import Annotated, Literal

import msgspec
from PIL import Image as Picture

from quartet_mcp import Audio, Context, EmbeddedResource, Image, Server, ToolError
from quartet_mcp.wire.revisions import LOG_LEVEL

server = Server(
    "conformance", version="1.0.0", announces_changes=True, capabilities={"logging": {}}
)
tool = server.tool(read_only=True)
ROOTS = {"method": "roots/list", "params": {}}


def red_pixel():
    Picture.new("RGB", (1, 1), "red").save(file := io.BytesIO(), "PNG")
    return Image(file.getvalue(), "image/png")


def form(message, **fields):
    schema = {"type": "object", "properties": fields, "required": list(fields)}
    return {
        "method": "elicitation/create",
        "params": {"message": message, "requestedSchema": schema},
    }


def text_form(message, name):
    return form(message, **{name: {"type": "string"}})


def sampling(text):
    messages = [{"role": "user", "content": {"type": "text", "text": text}}]
    return {"method": "sampling/createMessage", "params": {"messages": messages, "maxTokens": 100}}


def answer(ctx, key, question):
    return ctx.request({key: question})[key]


@tool
async def test_simple_text():
    """Return text."""
    return "This is a simple text response for testing."


@tool
async def test_image_content():
    """Return an image."""
    return red_pixel()


@tool
async def test_audio_content():
    """Return a moment of silence."""
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16))
    return Audio(file.getvalue(), "audio/wav")


@tool
async def test_embedded_resource():
    """Return an embedded resource."""
    text = "This is an embedded resource content."
    return EmbeddedResource.of("test://embedded-resource", text, "text/plain")


@tool
async def test_multiple_content_types():
    """Return three kinds of content."""
    data = '{"test":"data","value":123}'
    resource = EmbeddedResource.of("test://mixed-content-resource", data, "application/json")
    return ["Multiple content types test:", red_pixel(), resource]


@tool
async def test_error_handling():
    """Fail."""
    raise ToolError("This tool intentionally returns an error for testing")


@tool
async def test_tool_with_progress(ctx: Context):
    """Report progress three times."""
    for done in (0, 50, 100):
        ctx.progress(done, 100)
        await asyncio.sleep(0.05)
    return "Done"


@tool
async def test_tool_with_logging(ctx: Context):
    """Log three messages, if the client has asked for their level."""
    for text in ("Tool execution started", "Tool processing data", "Tool execution completed"):
        if ctx.meta.get(LOG_LEVEL) in ("debug", "info"):
            ctx.notify("notifications/message", {"level": "info", "data": text})
        await asyncio.sleep(0.05)
    return "Done"


@tool
async def test_logging_tool(ctx: Context):
    """The same, under the name that the stateless scenario calls."""
    return await test_tool_with_logging(ctx)


@tool
async def test_custom_header(
    region: Annotated[str, msgspec.Meta(extra_json_schema={"x-mcp-header": "Region"})],
):
    """Take an argument that is repeated in a header."""
    return f"Region: {region}"


@tool
async def test_trigger_tool_change():
    """Announce a change to the tools."""
    server.list_changed("tools")
    return "Announced"


@tool
async def test_trigger_prompt_change():
    """Announce a change to the prompts."""
    server.list_changed("prompts")
    return "Announced"


@tool
async def test_sampling(prompt: str, ctx: Context):
    """Ask the client's model."""
    return f"LLM response: {answer(ctx, 'sample', sampling(prompt))['content']['text']}"


@tool
async def test_missing_capability(ctx: Context):
    """Need sampling, which the suite does not declare."""
    return await test_sampling("Hello", ctx)


class Account(msgspec.Struct):
    username: str
    email: str


@tool
async def test_elicitation(message: str, ctx: Context):
    """Ask the user."""
    return f"User response: {ctx.ask(message, Account)}"


@tool
async def test_streaming_elicitation(ctx: Context):
    """Ask the user, without sending the client a request."""
    return await test_elicitation("Who are you?", ctx)


class Defaults(msgspec.Struct):
    name: str = "John Doe"
    age: int = 30
    score: float = 95.5
    status: Literal["active", "inactive", "pending"] = "active"
    verified: bool = True


@tool
async def test_elicitation_sep1034_defaults(ctx: Context):
    """Ask with a default for each type of field."""
    return f"Elicitation completed: {ctx.ask('Check these details', Defaults)}"


@tool
async def test_elicitation_sep1330_enums(ctx: Context):
    """Ask with every kind of choice."""
    plain = {"type": "string", "enum": ["option1", "option2", "option3"]}
    titled = [{"const": f"value{number}", "title": f"Choice {number}"} for number in (1, 2, 3)]
    question = form(
        "Choose",
        untitledSingle=plain,
        titledSingle={"type": "string", "oneOf": titled},
        legacyEnum={"type": "string", "enum": ["opt1", "opt2"], "enumNames": ["One", "Two"]},
        untitledMulti={"type": "array", "items": plain},
        titledMulti={"type": "array", "items": {"anyOf": titled}},
    )
    return f"Elicitation completed: {answer(ctx, 'choices', question)}"


@tool
async def test_input_required_result_elicitation(ctx: Context):
    """Ask for a name."""
    given = answer(ctx, "user_name", text_form("What is your name?", "name"))
    return f"Hello, {given.get('content', {}).get('name')}!"


@tool
async def test_input_required_result_sampling(ctx: Context):
    """Ask the model."""
    given = answer(ctx, "capital_question", sampling("What is the capital of France?"))
    return given["content"]["text"]


@tool
async def test_input_required_result_list_roots(ctx: Context):
    """Ask for the roots."""
    return f"Roots: {answer(ctx, 'client_roots', ROOTS)['roots']}"


@tool
async def test_input_required_result_request_state(ctx: Context):
    """Ask, and say whether the answer came with signed state."""
    answer(ctx, "confirm", form("Please confirm", ok={"type": "boolean"}))
    return "no state" if ctx.volunteered else "state-ok"


@tool
async def test_input_required_result_tampered_state(ctx: Context):
    """The same, for the suite to tamper with."""
    return await test_input_required_result_request_state(ctx)


@tool
async def test_input_required_result_multiple_inputs(ctx: Context):
    """Ask three things at once."""
    name, greeting = text_form("What is your name?", "name"), sampling("Generate a greeting")
    return str(ctx.request({"user_name": name, "greeting": greeting, "client_roots": ROOTS}))


@tool
async def test_input_required_result_multi_round(ctx: Context):
    """Ask two things in turn."""
    name = answer(ctx, "step1", text_form("Step 1: What is your name?", "name"))
    color = answer(ctx, "step2", text_form("Step 2: What is your favorite color?", "color"))
    return f"{name['content']['name']} likes {color['content']['color']}"


@tool
async def test_input_required_result_capabilities(ctx: Context):
    """Ask only what the client can answer."""
    questions = {"elicitation": text_form("Name?", "name"), "sampling": sampling("Hello")}
    return str(ctx.request({key: questions[key] for key in questions if key in ctx.capabilities}))


@server.resource("test://static-text")
async def static_text():
    """Some text."""
    return "This is the content of the static text resource."


@server.resource("test://static-binary", mime_type="image/png")
async def static_binary():
    """An image."""
    return red_pixel().data


@server.resource("test://watched-resource")
async def watched_resource():
    """Something to subscribe to."""
    return "Watched"


@server.resource("test://template/{id}/data", mime_type="application/json")
async def template_data(id: str):
    """Data for any id."""
    data = {"id": id, "templateTest": True, "data": f"Data for ID: {id}"}
    return msgspec.json.encode(data).decode()


@server.prompt()
async def test_simple_prompt():
    """A prompt without arguments."""
    return "This is a simple prompt for testing."


async def words(typed):
    return [word for word in ("paris", "park", "party") if word.startswith(typed)]


@server.prompt(complete={"arg1": words})
async def test_prompt_with_arguments(arg1: str, arg2: str):
    """A prompt with two arguments."""
    return f"Prompt with arguments: arg1='{arg1}', arg2='{arg2}'"


@server.prompt()
async def test_prompt_with_embedded_resource(resourceUri: str):
    """A prompt that embeds a resource."""
    text = "Embedded resource content for testing."
    resource = EmbeddedResource.of(resourceUri, text, "text/plain")
    return [resource, "Please process the embedded resource above."]


@server.prompt()
async def test_prompt_with_image():
    """A prompt with an image."""
    return [red_pixel(), "Please analyze the image above."]


@server.prompt()
async def test_input_required_result_prompt(ctx: Context):
    """A prompt that asks first."""
    question = text_form("What context should the prompt use?", "context")
    return f"Use this context: {answer(ctx, 'user_context', question)['content']['context']}"


if __name__ == "__main__":
    server.run()
