"""Talk to a model that can use the servers' tools. Each call is shown, and waits for your yes.

ANTHROPIC_API_KEY=... quartet chat
OPENAI_API_KEY=... quartet chat "Where is order 1042?" --allow get_order_status
quartet chat --base-url http://localhost:11434/v1 --model qwen3
"""

import argparse
import asyncio
import contextlib
import importlib
import os
import signal
import urllib.parse
from collections.abc import Coroutine

from quartet_host.chat.agent import Agent
from quartet_host.chat.model import Endpoint, Model
from quartet_host.chat.permissions import Permissions
from quartet_host.commands.support import options
from quartet_host.commands.support.launch import open_host
from quartet_host.errors import HostError
from quartet_host.terminal.keyboard import Keyboard
from quartet_host.terminal.screen import note

_DEFAULT_MODELS = {"anthropic": "claude-sonnet-5-6", "openai": "gpt-5.5"}


def url(text: str) -> str:
    parts = urllib.parse.urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise argparse.ArgumentTypeError("write it like http://localhost:11434/v1")
    return text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", nargs="*", help="answer this and exit")
    parser.add_argument(
        "--api",
        choices=_DEFAULT_MODELS,
        help="default: openai with --base-url, or else the one whose key is set",
    )
    parser.add_argument("--model", help=f"default: {' or '.join(_DEFAULT_MODELS.values())}")
    parser.add_argument(
        "--base-url",
        type=url,
        metavar="URL",
        help="a compatible service; its key, if it needs one, goes in QUARTET_CHAT_API_KEY",
    )
    parser.add_argument(
        "--allow",
        action="append",
        default=[],
        metavar="TOOL",
        help="run this tool without asking: NAME, SERVER/NAME or 'SERVER/*' (repeatable)",
    )
    parser.add_argument(
        "--max-steps",
        type=int,
        default=20,
        metavar="N",
        help="the most model requests for one question (default: %(default)s)",
    )
    options.add_server_options(parser)


async def run(args: argparse.Namespace) -> int:
    if args.max_steps < 1:
        raise HostError("--max-steps must be at least 1.")
    api, endpoint = choose_endpoint(args)
    keyboard = Keyboard()
    async with contextlib.AsyncExitStack() as stack:
        # An SDK takes a second to import, in which the servers can start.
        loading = asyncio.get_running_loop().run_in_executor(None, _load, api, endpoint)
        stack.callback(loading.cancel)
        host = await stack.enter_async_context(open_host(args, keyboard=keyboard))
        model = await loading
        stack.push_async_callback(model.close)
        agent = Agent(host, model, Permissions(host, keyboard, args.allow), args.max_steps)
        if question := " ".join(args.question).strip():
            await agent.answer(question)
        else:
            note(f"{endpoint.model} with {len(host.tools)} tools.", "dim")
            await _converse(agent, model, keyboard)
    return 0


def choose_endpoint(args: argparse.Namespace) -> tuple[str, Endpoint]:
    if args.base_url:
        if not args.model:
            raise HostError("With --base-url, name the model with --model.")
        # The key for Anthropic or OpenAI is not for whoever runs this address. Nor are the
        # headers that their SDKs take from the environment, which often hold a gateway's key.
        for api in _DEFAULT_MODELS:
            os.environ.pop(f"{api.upper()}_CUSTOM_HEADERS", None)
        key = os.environ.get("QUARTET_CHAT_API_KEY", "").strip()
        return args.api or "openai", Endpoint(args.model, key, args.base_url)
    apis = [args.api] if args.api else list(_DEFAULT_MODELS)
    if not args.api and args.model:
        apis = ["anthropic" if args.model.startswith("claude") else "openai"]
    for api in apis:
        if key := os.environ.get(f"{api.upper()}_API_KEY", "").strip():
            return api, Endpoint(args.model or _DEFAULT_MODELS[api], key)
    variables = " or ".join(f"{api.upper()}_API_KEY" for api in apis)
    raise HostError(f"Set {variables}, or name a local model with --base-url and --model.")


def _load(api: str, endpoint: Endpoint) -> Model:
    try:
        module = importlib.import_module(f"quartet_host.chat.{api}_api")
    except ModuleNotFoundError as error:
        install = f"uv tool install './packages/host[{api}]'"
        raise HostError(f"Chat needs the {api} package. In the checkout, run: {install}") from error
    model: Model = module.Conversation(endpoint)
    return model


async def _converse(agent: Agent, model: Model, keyboard: Keyboard) -> None:
    note("Ctrl+C stops an answer, /new forgets the conversation, /quit leaves.", "dim")
    while (line := await keyboard.ask("\nyou: ")) not in (None, "/quit", "/exit"):
        if line == "/new":
            model.messages.clear()
        elif line:
            try:
                await _until_interrupted(agent.answer(line))
            except HostError as error:
                note(str(error), "red")


async def _until_interrupted(work: Coroutine[object, object, None]) -> None:
    """Run `work`, with Ctrl+C cancelling it and not the whole program."""
    task, loop = asyncio.create_task(work), asyncio.get_running_loop()
    # Not loop.add_signal_handler, which Windows lacks.
    previous = signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(task.cancel))
    try:
        await asyncio.wait([task])
    finally:
        task.cancel()  # in case it is the whole program that is stopping
        signal.signal(signal.SIGINT, previous)
    if task.cancelled():
        raise HostError("\nStopped.")
    task.result()
