"""Make the addresses in a page absolute, and safe to put in a Markdown link."""

import re
from urllib.parse import quote, urljoin, urlsplit

_SCHEMES = ("http:", "https:", "mailto:", "tel:", "ftp:")
_ENDS_A_LINK = re.compile(r"[\s()<>\\|\x00-\x1f]")
_LONGEST = 2_000


class Addresses:
    def __init__(self, base: str) -> None:
        self.base = base
        parts = urlsplit(base)
        self._origin = f"{parts.scheme}://{parts.netloc}"

    def absolute(self, address: str | None) -> str | None:
        """None for what cannot be followed: data URIs, scripts and malformed addresses."""
        address = (address or "").strip()
        if not address or len(address) > _LONGEST:
            return None
        # urljoin is slow enough to show on pages of links, and most need none.
        if address[0] == "/" and address[1:2] != "/" and "/." not in address:
            address = self._origin + address
        elif not address.startswith(_SCHEMES):
            try:
                address = urljoin(self.base, address)
            except ValueError:
                return None
        return address if address[:7].lower().startswith(_SCHEMES) else None

    def target(self, address: str | None) -> str | None:
        """The address as it goes between a link's parentheses."""
        absolute = self.absolute(address)
        return absolute and _ENDS_A_LINK.sub(lambda match: quote(match[0]), absolute)
