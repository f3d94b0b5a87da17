"""Printing a result, or saving it to a file."""

import argparse
from pathlib import Path

from quartet_host.errors import HostError
from quartet_host.servers.parts import Binary, parts_of
from quartet_host.terminal.screen import as_json, note, say
from quartet_mcp.wire.jsonrpc import Json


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
