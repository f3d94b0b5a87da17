"""How to reach one server, whichever host's file said so."""

import re
from pathlib import Path

import msgspec

_SECRET_NAME = re.compile("key|token|secret|passw|auth|cookie|credential", re.IGNORECASE)
_URL_SECRET = re.compile(r"(?<=://)[^/@\s]+(?=@)|(?<=\?).+")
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
        settings = self.env | self.headers
        values = [value for name, value in settings.items() if _SECRET_NAME.search(name)]
        urls = [word for word in (self.url, *self.command, *self.env.values()) if "://" in word]
        secrets = " ".join(values).split() + _URL_SECRET.findall("\n".join(urls))
        for secret in sorted(secrets, key=len, reverse=True):
            if len(secret) >= _SHORTEST_SECRET and secret != "Bearer":
                text = text.replace(secret, "[hidden]")
        return text
