"""Which calls may run. Only the user decides: a server's read-only hint is just its own word."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from quartet_host.errors import HostError
from quartet_host.servers.connection import Tool
from quartet_host.servers.host import Host
from quartet_host.terminal.keyboard import Keyboard
from quartet_host.terminal.screen import one_line


class Permissions:
    def __init__(self, host: Host, keyboard: Keyboard, allowed: Sequence[str]) -> None:
        self._keyboard = keyboard
        self._allowed = [tool for pattern in allowed for tool in _matching(host, pattern)]

    async def grant(self, tool: Tool) -> bool:
        if tool in self._allowed:
            return True
        prompt = f"  Run it? [y]es, [N]o, [a]lways {one_line(tool.full_name)} in this chat: "
        answer = (await self._keyboard.ask(prompt) or "").lower()
        if answer in ("a", "always"):
            self._allowed.append(tool)
        return answer in ("y", "yes", "a", "always")


def _matching(host: Host, pattern: str) -> list[Tool]:
    if "*" not in pattern:
        return [host.tool(pattern)]  # refuses a name that two servers have
    # Server and tool are matched apart, so that no tool's name can pose as another server's.
    server, _, name = pattern.rpartition("/")
    tools = [
        tool
        for tool in host.tools
        if fnmatchcase(tool.server.name, server or "*") and fnmatchcase(tool.name, name)
    ]
    if not tools:
        raise HostError(f"--allow {pattern} matches no tool. `quartet list` shows them.")
    return tools
