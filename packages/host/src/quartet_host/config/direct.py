"""A server that is named on the command line, with no config file."""

import os
import shlex
import sys

from quartet_host.config.entry import Entry
from quartet_host.errors import HostError

NAME = "server"
TOKEN_VARIABLE = "QUARTET_URL_TOKEN"


def command_entry(command: str) -> Entry:
    """No shell runs it. Like any entry, it gets none of the keys in the user's environment."""
    splitter = shlex.shlex(command, posix=True)
    splitter.whitespace_split = True
    splitter.commenters = ""
    if sys.platform == "win32":  # there a backslash is part of a path, and only " quotes
        splitter.escape = ""
        splitter.quotes = '"'
    try:
        program, *arguments = map(os.path.expanduser, splitter)
    except ValueError as error:
        raise HostError(
            '--run needs a command with its quotes closed, like "node x.js".'
        ) from error
    return Entry(NAME, [program, *arguments])


def url_entry(url: str) -> Entry:
    if not url.lower().startswith(("http://", "https://")):
        raise HostError("--url must start with http:// or https://.")
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    return Entry(NAME, url=url, headers={"Authorization": f"Bearer {token}"} if token else {})
