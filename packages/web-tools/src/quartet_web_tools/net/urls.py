"""URLs as people, models and redirects write them, made into ones that we can request."""

import re

import httpx

from quartet_web_tools.errors import WebError

MAX_URL_LENGTH = 8192
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))", re.IGNORECASE)  # not "host:8080"
_HOST = re.compile(rb"([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?|[0-9a-f.]*:[0-9a-f:.]*", re.I)


def parse_url(text: str) -> httpx.URL:
    """A typed URL. One with no scheme is taken as https."""
    text = _unwrapped(text)
    if not _SCHEME.match(text):
        text = "https://" + text.removeprefix("//")
    return _usable(text, base=None)


def fragment_of(text: str) -> str:
    """What follows the "#". It is never sent, so the URLs that this file makes do not have it."""
    return _unwrapped(text).partition("#")[2]


def follow(base: httpx.URL, location: str) -> httpx.URL:
    """Where a redirect from `base` leads."""
    try:
        return _usable(location.strip(), base)
    except WebError as error:
        raise WebError(f"{shown(base)} redirects to a URL that cannot be read. {error}") from None


def shown(url: httpx.URL) -> str:
    """The URL without its password, for results and messages."""
    return str(url.copy_with(userinfo=b"") if url.userinfo else url)


def host_and_port(url: httpx.URL) -> tuple[str, int]:
    return url.raw_host.decode(), url.port or (443 if url.scheme == "https" else 80)


def _unwrapped(text: str) -> str:
    text = text.strip()
    is_wrapped = text[:1] + text[-1:] in ("<>", '""', "''")
    return text[1:-1] if is_wrapped else text


def _usable(text: str, base: httpx.URL | None) -> httpx.URL:
    if len(text) > MAX_URL_LENGTH:
        raise WebError(f"The URL is longer than {MAX_URL_LENGTH:,} characters.")
    text = text.partition("#")[0]
    try:
        url = base.join(text) if base else httpx.URL(text)
        _ = url.host  # reading it is what checks an xn-- name
    except (httpx.InvalidURL, ValueError) as error:
        raise WebError(f"The URL is not valid: {error}") from None
    if url.scheme not in ("http", "https"):
        raise WebError(f"Only http and https URLs can be read, not {url.scheme}: URLs.")
    # A proxy might decode an odd host, such as %31%32%37.0.0.1, into one that we never checked.
    if not _HOST.fullmatch(url.raw_host):
        raise WebError("The URL has no valid host. Write it like https://example.com/page.")
    if url.port is not None and not 0 < url.port < 65536:
        raise WebError(f"The URL's port, {url.port}, is not between 1 and 65535.")
    return url
