"""What several commands share: their options, opening the host, arguments in, results out."""

import argparse
import asyncio
import contextlib
import json
import math
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from pathlib import Path
from typing import TypeVar

from quartet_host import config, own_servers
from quartet_host.apps import APPS
from quartet_host.connection import Connection, Options
from quartet_host.content import Binary, parts_of
from quartet_host.display import show_wire
from quartet_host.entry import Entry
from quartet_host.errors import HostError
from quartet_host.host import Host
from quartet_host.questions import Questions
from quartet_host.terminal import Keyboard, as_json, note, say
from quartet_mcp.client import Client
from quartet_mcp.jsonrpc import Json

T = TypeVar("T")
_CRASH = "Traceback (most recent call last)"


def user_path(text: str) -> Path:
    return Path(os.path.expanduser(text))


def seconds(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def add_wire_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--wire", action="store_true", help="print each message on stderr")


def add_server_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--config",
        metavar="FILE",
        help=f"a config file, or the host whose file to read: {', '.join(APPS)} "
        "(default: Quartet's four servers)",
    )
    parser.add_argument(
        "--server", action="append", metavar="NAME", help="start only this server (repeatable)"
    )
    parser.add_argument(
        "--timeout",
        type=seconds,
        default=Options.timeout,
        metavar="SECONDS",
        help="how long to wait for a server's reply (default: %(default)s)",
    )
    add_wire_option(parser)


def add_result_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the whole result as JSON")
    parser.add_argument(
        "--output",
        type=user_path,
        metavar="FILE",
        help="save the result's image or other binary part, or else its exact text",
    )


@contextlib.asynccontextmanager
async def open_host(
    args: argparse.Namespace, target: str = "", keyboard: Keyboard | None = None
) -> AsyncIterator[Host]:
    """Start the servers, and report those that fail. A target SERVER/NAME needs only its own."""
    entries = _chosen_entries(args)
    entries = [entry for entry in entries if target.startswith(f"{entry.name}/")] or entries
    # In a script nobody can answer, and servers have a better way when they know that.
    keyboard = keyboard or (Keyboard() if os.isatty(0) else None)
    options = Options(
        args.timeout,
        on_question=Questions(keyboard).answer if keyboard else None,
        on_wire=show_wire if args.wire else None,
    )
    host = Host(entries, options)
    try:
        async with host:
            for server in host.servers:
                if server.failure:
                    note(f"Could not start {server.failure}", "red")
            yield host
    finally:  # only now that the servers have stopped are their logs whole
        for server in host.servers:
            log = server.unseen_stderr()
            if log and (args.wire or _CRASH in log):
                note(f"The log of {server.name}:{log}", "dim")


async def survey(
    host: Host, request: Callable[[Client], Awaitable[T]]
) -> list[tuple[Connection, T]]:
    """Ask every running server the same thing. One that fails is reported and left out."""

    async def ask(server: Connection) -> list[tuple[Connection, T]]:
        try:
            return [(server, await server.use(request))]
        except HostError as error:
            server.failure = str(error)
            note(server.failure, "red")
            return []

    return [pair for answer in await asyncio.gather(*map(ask, host.running)) for pair in answer]


def _chosen_entries(args: argparse.Namespace) -> list[Entry]:
    if args.config is None:
        entries = own_servers.default_entries()
    else:
        path = APPS[args.config].user_file() if args.config in APPS else user_path(args.config)
        entries = config.load(path)
        if not entries:
            raise HostError(f"{path} has no enabled servers.")
    names = [entry.name for entry in entries]
    for wanted in args.server or ():
        if wanted not in names:
            raise HostError(f"There is no server {wanted}. Configured: {', '.join(names)}.")
    return [entry for entry in entries if entry.name in (args.server or names)]


def parse_arguments(words: Sequence[str], properties: Json | None = None) -> Json:
    """NAME=VALUE words, or one JSON object. A value is text unless its schema says otherwise."""
    if len(words) == 1 and words[0].lstrip().startswith("{"):
        try:
            return dict(json.loads(words[0]))
        except (ValueError, RecursionError) as error:
            raise HostError(f"The arguments are not valid JSON: {error}.") from error
    arguments = {}
    for word in words:
        name, equals, text = word.partition("=")
        if not name or not equals:
            raise HostError(f"Write each argument as NAME=VALUE, not as {word!r}.")
        if name in arguments:
            raise HostError(f'{name} is given twice. For a list, write {name}=\'["a", "b"]\'.')
        arguments[name] = _typed(text, (properties or {}).get(name))
    return arguments


def _typed(text: str, schema: object) -> object:
    if not isinstance(schema, dict):
        return text
    variants = [schema, *schema.get("anyOf", ()), *schema.get("oneOf", ())]
    kinds = [variant.get("type", []) for variant in variants if isinstance(variant, dict)]
    if any("string" in kind for kind in kinds):  # a kind is one type's name, or a list of them
        return text
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = text  # the server's own error will say what it wanted
    if any("array" in kind for kind in kinds) and not isinstance(value, list):
        items = next((v["items"] for v in variants if isinstance(v, dict) and "items" in v), None)
        if text.startswith("[") and text.endswith("]"):  # the shell ate the quotes of ["a","b"]
            return [_typed(item.strip(), items) for item in text[1:-1].split(",")]
        return [_typed(text, items)]
    return value


def show_result(result: Json, args: argparse.Namespace) -> int:
    """Print a result and return the exit code."""
    parts = parts_of(result)
    binaries = [part for part in parts if isinstance(part, Binary)]
    failed = bool(result.get("isError"))
    if args.json:
        say(as_json(result, indent=2))
    elif failed:
        note("\n".join(map(str, parts)), "red")
    elif binaries or not args.output:
        say("\n".join(map(str, parts)))
    if args.output and not failed:
        _save(args.output, binaries[0].data if binaries else "\n".join(map(str, parts)).encode())
    elif binaries and not args.json:
        note("Add --output FILE to save the binary part.", "dim")
    return int(failed)


def _save(path: Path, data: bytes) -> None:
    try:
        path.write_bytes(data)
    except OSError as error:
        raise HostError(f"Cannot write {path}: {error.strerror}.") from error
    note(f"Saved {path} ({len(data):,} bytes).", "dim")
