"""The `quartet` command line: pick the subcommand, run it, and turn errors into exit codes."""

import argparse
import asyncio
import importlib
import io
import os
import signal
import sys
from collections.abc import Coroutine, Sequence

from quartet_host import __version__
from quartet_host.errors import HostError
from quartet_host.terminal.screen import note

# Each has a module in `commands` with add_arguments(parser) and async run(args) -> exit code.
COMMANDS = {
    "tour": "see all four servers at work, offline",
    "list": "show each server's tools, resources and prompts",
    "call": "call a tool",
    "read": "read a resource",
    "prompt": "fill in a prompt",
    "chat": "talk to a model that can use the tools",
    "install": "add the servers to a desktop host",
}
_OPTIONS_THAT_TAKE_A_NAME = ("--config", "--server", "--run")
_INTERRUPTED = 130
_TERMINATED = 143


def main(argv: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a Windows pipe would get a legacy code page
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    name, rest = _pick_command(list(sys.argv[1:] if argv is None else argv))
    # Imported by name, so that no command waits for another's libraries.
    command = importlib.import_module(f"quartet_host.commands.{name}")
    parser = argparse.ArgumentParser(
        f"quartet {name}",
        description=command.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
        conflict_handler="resolve",  # `call` has a --help of its own
    )
    command.add_arguments(parser)
    args = parser.parse_intermixed_args(rest)
    try:
        sys.exit(asyncio.run(_until_terminated(command.run(args))))
    except HostError as error:
        note(str(error), "red")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except asyncio.CancelledError:
        sys.exit(_TERMINATED)
    except BrokenPipeError:  # as in `quartet list | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


async def _until_terminated(command: Coroutine[None, None, int]) -> int:
    """Unwind as for Ctrl+C when killed or when the terminal closes, so that the servers stop."""
    running = asyncio.create_task(command)

    def stop() -> None:
        if not running.cancelling():  # a second cancellation would cut the clean-up short
            running.cancel()

    if sys.platform != "win32":  # there a process is ended with no warning
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                asyncio.get_running_loop().add_signal_handler(number, stop)
    return await running


def _pick_command(words: list[str]) -> tuple[str, list[str]]:
    """The subcommand, and the words left for it. Its options may stand on either side of it."""
    for index, word in enumerate(words):
        is_an_options_value = index > 0 and words[index - 1] in _OPTIONS_THAT_TAKE_A_NAME
        if word in COMMANDS and not is_an_options_value:
            return word, words[:index] + words[index + 1 :]
    parser = argparse.ArgumentParser(
        "quartet",
        description="A small MCP host. With no --config it runs Quartet's own four servers.",
        epilog="`quartet COMMAND --help` lists a command's options.",
    )
    parser.add_argument("--version", action="version", version=f"quartet {__version__}")
    subcommands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subcommands.add_parser(name, help=summary)
    parser.parse_args(words)
    parser.print_help()
    parser.exit(2)
