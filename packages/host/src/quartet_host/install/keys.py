"""API keys and passwords: when a config file may hold them, and what to say when it may not."""

import os
import re
import stat
from dataclasses import dataclass
from pathlib import Path

from quartet_host.config import own_servers
from quartet_host.config.apps import App
from quartet_host.config.dialects import passed_variables
from quartet_host.install.entries import has_flag
from quartet_host.install.saving import in_repository
from quartet_host.terminal.screen import note
from quartet_mcp.settings import Option
from quartet_mcp.wire.jsonrpc import Json

_REFERENCE = re.compile(r"\$\{[\w:]+-?\}")
_URL_PASSWORD = re.compile(r"(?<=://)[^/\s]+@")
_SQLITE_URL = re.compile(r"(sqlite[+\w]*:///)(.+)")

# Each flag that names a shop, with the sets of keys that can sign in to it.
_SHOP_KEYS = {
    "--shopify": [["SHOPIFY_ACCESS_TOKEN"], ["SHOPIFY_CLIENT_ID", "SHOPIFY_CLIENT_SECRET"]],
    "--woocommerce": [["WOOCOMMERCE_KEY", "WOOCOMMERCE_SECRET"]],
}
_SHOP_OF_KEY = {key: flag for flag, sets in _SHOP_KEYS.items() for keys in sets for key in keys}


@dataclass(frozen=True)
class Keys:
    """Puts the keys of the user's environment into the entries of one config file."""

    app: App
    path: Path
    for_project: bool

    @property
    def why_unsafe(self) -> str:
        """Why the file must hold no key. Empty if it may."""
        # Any file but the host's own user file may be shared or committed.
        if self.for_project or self.path != self.app.user_file() or in_repository(self.path):
            return "may be shared"
        return "is open to others (chmod 600 it)" if readable_by_others(self.path) else ""

    def added_to(self, server: str, entry: Json) -> Json:
        for option in _wanted_by(server, entry):
            if _key_at_hand(option):
                entry = self._with_key(entry, option)
        return entry

    def explain(self, server: str, entry: Json) -> None:
        """Name the keys that were kept out of the file, and those that the user has not set."""
        available = {*entry.get("env", ()), *passed_variables(entry.get("env_vars", []))}
        for option in _wanted_by(server, entry):
            if _key_at_hand(option):
                available.add(option.variable)
                self._explain_left_out(option)
            elif option.variable not in available and option.variable not in _SHOP_OF_KEY:
                note(f"{option.variable} is not set, and is optional. {option.help}", "dim")
        for shop in _shops_in(entry):
            if not any(available.issuperset(keys) for keys in _SHOP_KEYS[shop]):
                choices = ", or ".join(" and ".join(keys) for keys in _SHOP_KEYS[shop])
                note(f"{shop} needs keys. Set {choices}, and install again.", "red")

    def _with_key(self, entry: Json, option: Option) -> Json:
        name, env = option.variable, entry.get("env", {})
        if not self.why_unsafe:
            return entry | {"env": env | {name: _with_full_path(_key_at_hand(option))}}
        if self.app.reference and name not in env:
            return entry | {"env": env | {name: self.app.reference.replace("NAME", name)}}
        if list_name := self.app.passes_variables_in:
            listed = entry.get(list_name, [])
            if name not in passed_variables(listed):
                return entry | {list_name: [*listed, name]}
        return entry

    def _explain_left_out(self, option: Option) -> None:
        if not self.why_unsafe:
            return
        can_refer = self.app.reference or self.app.passes_variables_in
        remedy = f"{self.app.title} needs it in its environment" if can_refer else "Add it yourself"
        cause = f"{option.variable} stays out of {self.path}, which {self.why_unsafe}"
        note(f"{cause}. {remedy}.", "yellow")


def masked(entry: Json) -> Json:
    """The entry as it may be shown. Of its `env`, only references to variables are kept."""
    shown = entry | {"args": [without_passwords(str(word)) for word in entry["args"]]}
    if "env" in entry:
        shown["env"] = {
            name: value if _REFERENCE.fullmatch(str(value)) else f"<your {name}>"
            for name, value in entry["env"].items()
        }
    return shown


def without_passwords(text: str) -> str:
    return _URL_PASSWORD.sub("<your password>@", text)


def readable_by_others(path: Path) -> bool:
    """Whether another account can read the file and enter every folder above it."""
    if os.name != "posix" or not path.exists():
        return False
    path = path.resolve()

    def permits(read: int, enter: int) -> bool:
        can_reach = all(folder.stat().st_mode & enter for folder in path.parents)
        return can_reach and bool(path.stat().st_mode & read)

    return permits(stat.S_IRGRP, stat.S_IXGRP) or permits(stat.S_IROTH, stat.S_IXOTH)


def _wanted_by(server: str, entry: Json) -> list[Option]:
    """The secrets that this entry can use. Other programs read SHOPIFY_ACCESS_TOKEN too, so it
    is copied only to an entry that names a shop.
    """
    secrets = [option for option in own_servers.settings(server) if option.secret]
    shops = _shops_in(entry)
    return [option for option in secrets if _SHOP_OF_KEY.get(option.variable) in (None, *shops)]


def _shops_in(entry: Json) -> list[str]:
    return [flag for flag in _SHOP_KEYS if has_flag(entry["args"], flag)]


def _with_full_path(value: str) -> str:
    """A SQLite URL holds a path, and a host starts its servers in a folder of its own choice."""
    if url := _SQLITE_URL.fullmatch(value):
        return url[1] + Path(os.path.expanduser(url[2])).absolute().as_posix()
    return value


def _key_at_hand(option: Option) -> str:
    return os.environ.get(option.variable, "").strip()
