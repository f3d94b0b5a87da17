"""URI templates with simple variables, such as `notes://note/{title}` (RFC 6570, level 1)."""

import re
from urllib.parse import quote, unquote

_VARIABLE = re.compile(r"\{(\w+)\}")


def expand_uri(template: str, **values: str) -> str:
    """Fill in a template. A value is escaped whole, so a slash in it stays part of the value."""
    return _VARIABLE.sub(lambda variable: quote(values[variable[1]], safe=""), template)


class UriTemplate:
    def __init__(self, template: str) -> None:
        parts = _VARIABLE.split(template)
        literals, self.variables = parts[::2], parts[1::2]
        if any("{" in literal for literal in literals):
            raise ValueError(f"{template}: only simple variables such as {{name}} are supported")
        # With a slash between any two variables, matching needs no search and takes linear time.
        if any("/" not in literal for literal in literals[1:-1]):
            raise ValueError(f"{template}: put a slash between variables")
        self._pattern = re.compile("([^/]+)".join(map(re.escape, literals)))

    def match(self, uri: str) -> dict[str, str] | None:
        found = self._pattern.fullmatch(uri)
        if found is None:
            return None
        return dict(zip(self.variables, map(unquote, found.groups()), strict=True))
