"""Talk to a model that can use the servers' tools. Each call is shown, and waits for your yes.

ANTHROPIC_API_KEY=... quartet chat
OPENAI_API_KEY=... quartet chat "Where is order 1042?" --allow get_order_status
quartet chat --base-url http://localhost:11434/v1 --model qwen3 --context 16384
"""

import argparse
import asyncio
import contextlib
import signal
import urllib.parse
from collections.abc import Coroutine

from quartet_host.chat import endpoints
from quartet_host.chat.agent import Agent
from quartet_host.chat.asking import Limits
from quartet_host.chat.permissions import Permissions
from quartet_host.commands.support import options
from quartet_host.commands.support.launch import open_host
from quartet_host.errors import HostError
from quartet_host.terminal.keyboard import Keyboard
from quartet_host.terminal.screen import note


def url(text: str) -> str:
    parts = urllib.parse.urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise argparse.ArgumentTypeError("write it like http://localhost:11434/v1")
    return text


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", nargs="*", help="answer this and exit")
    parser.add_argument(
        "--api",
        choices=endpoints.API_CHOICES,
        help="default: openai with --base-url, or else the one whose key is set",
    )
    default_models = " or ".join(endpoints.DEFAULT_MODELS.values())
    parser.add_argument("--model", help=f"default: {default_models}")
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
        help='run this tool without asking: NAME, SERVER/NAME or "SERVER/*" (repeatable)',
    )
    parser.add_argument(
        "--max-steps",
        type=count,
        default=Limits.steps,
        metavar="N",
        help="the most model requests for one question (default: %(default)s)",
    )
    parser.add_argument(
        "--context",
        type=count,
        metavar="TOKENS",
        help="the model's context size; results are cut and old questions dropped to fit it",
    )
    parser.add_argument(
        "--model-timeout",
        type=options.seconds,
        default=Limits.silence,
        metavar="SECONDS",
        help="how long the model may send nothing (default: %(default)s)",
    )
    options.add_server_options(parser)


async def run(args: argparse.Namespace) -> int:
    api, endpoint = endpoints.choose(args.api, args.model, args.base_url)
    limits = Limits(args.max_steps, args.model_timeout, args.context)
    keyboard = Keyboard()
    async with contextlib.AsyncExitStack() as stack:
        # An SDK takes a second to import, in which the servers can start.
        loading = asyncio.get_running_loop().run_in_executor(None, endpoints.connect, api, endpoint)
        stack.callback(loading.cancel)
        host = await stack.enter_async_context(open_host(args, keyboard=keyboard))
        model = await loading
        stack.push_async_callback(model.close)
        agent = Agent(host, model, Permissions(host, keyboard, args.allow), limits)
        if question := " ".join(args.question).strip():
            await agent.answer(question)
        else:
            note(f"{endpoint.model} with {len(host.tools)} tools.", "dim")
            await _converse(agent, keyboard)
    return 0


async def _converse(agent: Agent, keyboard: Keyboard) -> None:
    note("Ctrl+C stops an answer, /new forgets the conversation, /quit leaves.", "dim")
    while (line := await keyboard.ask("\nyou: ")) not in (None, "/quit", "/exit"):
        if line == "/new":
            agent.forget()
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
