"""How to reach one server, whichever host's file said so."""

import re
from itertools import pairwise
from pathlib import Path

import msgspec

_SECRET_NAME = re.compile("key|token|secret|passw|auth|cookie|credential", re.IGNORECASE)
_URL_SECRET = re.compile(r"(?<=://)[^/@\s]+(?=@)|(?<=\?).+")
_FLAG = re.compile(r"--?[\w-]+")
_JOINED = re.compile(r"([\w-]+)[=:](.+)")
_SHORTEST_SECRET = 6  # hiding "1" or "true" would only garble the text


class Entry(msgspec.Struct, frozen=True):
    """A command to launch or a URL to call. An entry that cannot work has a `problem`."""

    name: str
    command: list[str] = []
    env: dict[str, str] = {}
    cwd: Path | None = None
    url: str = ""
    headers: dict[str, str] = {}
    problem: str = ""

    def without_secrets(self, text: str) -> str:
        """A failing server often echoes its settings, and people paste failures in public."""
        secrets = [*self._named_secrets(), *self._url_secrets()]
        for secret in sorted(secrets, key=len, reverse=True):
            if len(secret) >= _SHORTEST_SECRET and secret != "Bearer":
                text = text.replace(secret, "[hidden]")
        return text

    def _named_secrets(self) -> list[str]:
        """Each word of each setting whose name sounds like that of a secret."""
        settings = [*self.env.items(), *self.headers.items(), *_named_values(self.command[1:])]
        values = [value for name, value in settings if _SECRET_NAME.search(name)]
        return " ".join(values).split()

    def _url_secrets(self) -> list[str]:
        """The passwords and the queries of URLs."""
        urls = [word for word in (self.url, *self.command, *self.env.values()) if "://" in word]
        return [secret for url in urls for secret in _URL_SECRET.findall(url)]


def _named_values(arguments: list[str]) -> list[tuple[str, str]]:
    """Settings on a command line: `--name value`, `--name=value`, `NAME=value`, `Name: value`."""
    named = []
    for word, following in pairwise([*arguments, "-"]):
        if _FLAG.fullmatch(word) and not following.startswith("-"):
            named.append((word, following))
        elif joined := _JOINED.match(word):
            named.append((joined[1], joined[2]))
    return named
