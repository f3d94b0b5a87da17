"""URLs as they are typed, and as redirects give them."""

import random

import pytest

from quartet_web_tools.errors import WebError
from quartet_web_tools.net.urls import MAX_URL_LENGTH, follow, host_and_port, parse_url, shown
from tests.support import fuzz_count


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("example.com/a?b=1", "https://example.com/a?b=1"),
        ("example.com:8443/a", "https://example.com:8443/a"),
        ("//example.com/a", "https://example.com/a"),
        (" <HTTP://Example.COM/A#part>\n", "http://example.com/A"),
        ("https://example.com/a b/é", "https://example.com/a%20b/%C3%A9"),
        ("https://example.com/a%2Fb?q=%26", "https://example.com/a%2Fb?q=%26"),
        ("https://bücher.example/", "https://xn--bcher-kva.example/"),
        ("https://user:secret@example.com/", "https://example.com/"),
    ],
)
def test_a_typed_url_is_understood(typed, meant):
    assert shown(parse_url(typed)) == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("file:///notes.txt", "not file:"),
        ("ftp://example.com/", "not ftp:"),
        ("data:text/plain,hi", "not data:"),
        ("", "no valid host"),
        ("what is a tide", "no valid host"),
        ("http://%31%32%37.0.0.1/", "no valid host"),
        ("http://example.com:65536/", "port"),
        ("http://example.com/\r\nHost: other", "not valid"),
    ],
)
def test_a_bad_url_names_its_fault(typed, cause):
    with pytest.raises(WebError, match=cause):
        parse_url(typed)


def test_the_length_limit():
    longest = "https://example.com/".ljust(MAX_URL_LENGTH, "a")
    assert str(parse_url(longest)) == longest
    with pytest.raises(WebError, match="longer than 8,192"):
        parse_url(longest + "a")


def test_a_password_follows_a_redirect_only_within_its_site():
    base = parse_url("https://user:secret@example.com/a/b")
    assert follow(base, "../c").password == "secret"
    assert follow(base, "//other.example/c").password == ""


def test_fuzz_any_text_is_a_usable_url_or_a_clear_error():
    rng = random.Random(2)
    bits = [
        *"/:@[]#?%.\\ \n\0é。-_0",
        "http://",
        "//",
        "::1",
        "xn--",
        "a.test",
        "%2e",
        "0x7f",
        "99",
    ]
    base = parse_url("https://example.com/a")
    for _ in range(fuzz_count(3000)):
        typed = "".join(rng.choices(bits, k=rng.randrange(8)))
        try:
            url = parse_url(typed) if rng.random() < 0.5 else follow(base, typed)
        except WebError:
            continue
        assert url.scheme in ("http", "https")
        assert url.host, typed
        assert host_and_port(parse_url(shown(url))) == host_and_port(url), typed
