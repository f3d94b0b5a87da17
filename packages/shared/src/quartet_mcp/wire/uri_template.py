"""URI templates (RFC 6570). `{name}` is one part of a path, and `{+name}` may hold slashes."""

import re
from urllib.parse import quote, unquote

_VARIABLE = re.compile(r"(\{\+?\w+\})")


def escape_uri(uri: str) -> str:
    """One spelling for a URI, whether its spaces and accents came escaped or not."""
    escaped = quote(uri, safe="%:/?#[]@!$&'()*+,;=")
    return re.sub("%[0-9a-fA-F]{2}", lambda escape: escape[0].upper(), escaped)


def expand_uri(template: str, **values: str) -> str:
    return UriTemplate(template).expand(values)


class UriTemplate:
    def __init__(self, template: str) -> None:
        parts = _VARIABLE.split(re.sub(r"\{(\w+)\*\}", r"{+\1}", template))  # FastMCP's {path*}
        literals, self._slots = parts[::2], parts[1::2]
        if any("{" in literal for literal in literals):
            raise ValueError(f"{template}: write a variable as {{name}}, or {{+name}} for a path")
        # These two rules leave one way to match, which takes linear time to find.
        if any("/" not in literal for literal in literals[1:-1]):
            raise ValueError(f"{template}: put a slash between variables")
        if sum("+" in slot for slot in self._slots) > 1:
            raise ValueError(f"{template}: only one variable may hold slashes")
        self._literals = [escape_uri(literal) for literal in literals]
        self.variables = [slot.strip("{+}") for slot in self._slots]
        self.looseness = ("{+" in "".join(self._slots), len(self._slots))
        self.text = _interleave(self._literals, self._slots)
        groups = ["(.+)" if "+" in slot else "([^/]+)" for slot in self._slots]
        self._pattern = _interleave([re.escape(each) for each in self._literals], groups)

    def expand(self, values: dict[str, str]) -> str:
        escaped = [
            quote(values[name], safe="/" if "+" in slot else "")
            for name, slot in zip(self.variables, self._slots, strict=True)
        ]
        return _interleave(self._literals, escaped)

    def match(self, uri: str) -> dict[str, str] | None:
        found = re.fullmatch(self._pattern, escape_uri(uri))
        if found is None:
            return None
        values = [unquote(group) for group in found.groups()]
        for slot, value in zip(self._slots, values, strict=True):
            if "+" in slot and _leaves_its_folder(value):
                return None
        return dict(zip(self.variables, values, strict=True))


def _interleave(literals: list[str], between: list[str]) -> str:
    return "".join(a + b for a, b in zip(literals, [*between, ""], strict=True))


def _leaves_its_folder(path: str) -> bool:
    """A handler is likely to join such a value to a folder of its own."""
    parts = re.split(r"[/\\]", path)
    return ".." in parts or parts[0] == "" or re.match("[A-Za-z]:", path) is not None
