"""The address guard. Other hosts appear only as values: no socket is opened to one."""

import random
from ipaddress import IPv4Address, ip_address

import httpcore
import pytest

from quartet_web_tools.errors import WebError
from quartet_web_tools.net import guard
from quartet_web_tools.net.guard import Guard, is_public, literal_address
from quartet_web_tools.net.transport import GuardedBackend
from stand_ins.web import page, redirect, text
from tests.support import fuzz_count

PUBLIC, PUBLIC_V6 = "93.184.216.34", "2606:2800:220:1::1"
NOT_PUBLIC = """
    0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 127.255.255.254 169.254.10.10 172.16.0.1
    172.31.255.255 192.0.0.192 192.0.2.1 192.88.99.1 192.168.1.1 198.18.0.1 224.0.0.1 240.0.0.1
    255.255.255.255 :: ::1 ::7f00:1 ::ffff:127.0.0.1 ::ffff:0:a00:1 64:ff9b::a00:1 64:ff9b:1::1
    2001::1 2001:db8::1 2002:7f00:1:: 3fff::1 fc00::1 fd12::1 fe80::1 fec0::1 ff0e::1
"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_private_and_reserved_addresses_are_not_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize(
    "address", [PUBLIC, PUBLIC_V6, "172.32.0.1", f"::ffff:{PUBLIC}", f"64:ff9b::{PUBLIC}"]
)
def test_public_addresses_are(address):
    assert is_public(ip_address(address))


def test_fuzz_every_spelling_of_an_address_gets_the_same_verdict():
    rng = random.Random(1)
    for _ in range(fuzz_count(2000)):
        a, b, c, d = rng.choice([10, 127, 172, 192, rng.randrange(255)]), *rng.randbytes(3)
        address = IPv4Address(bytes([a, b, c, d]))
        number = int(address)
        spellings = [f"{number}", f"{number:#x}", f"0{a:o}.{b:#x}.{c}.{d}", f"{address}."]
        spellings += [f"{a}.{number & 0xFFFFFF}", f"::ffff:{address}", f"64:ff9b::{address}"]
        assert is_public(literal_address(rng.choice(spellings))) == is_public(address)


class FakeSockets:
    def __init__(self, unreachable=()):
        self.unreachable = unreachable
        self.asked = []

    async def connect_tcp(self, host, port, timeout):
        self.asked.append(host)
        if host in self.unreachable:
            raise httpcore.ConnectError("unreachable")
        return "a stream"


@pytest.fixture
def dns_answers(monkeypatch):
    """Each look-up takes the next answer from this list."""
    answers = []

    async def resolve(host):
        return [ip_address(address) for address in answers.pop(0)]

    monkeypatch.setattr(guard, "resolve", resolve)
    return answers


async def test_a_name_that_changes_its_answer_is_checked_on_each_connection(dns_answers):
    dns_answers += [[PUBLIC], ["127.0.0.1"]]
    sockets = FakeSockets()
    backend = GuardedBackend(Guard([]), sockets)
    await backend.connect_tcp("rebind.test", 80)
    with pytest.raises(WebError, match=r"127\.0\.0\.1 is a private"):
        await backend.connect_tcp("rebind.test", 80)
    assert sockets.asked == [PUBLIC]


async def test_one_private_address_among_public_ones_is_enough_to_refuse(dns_answers):
    dns_answers.append([PUBLIC, "10.0.0.1"])
    with pytest.raises(WebError, match="Refused"):
        await GuardedBackend(Guard([]), FakeSockets()).connect_tcp("mixed.test", 80)


async def test_the_next_address_is_tried_when_one_is_unreachable(dns_answers):
    dns_answers.append([PUBLIC_V6, PUBLIC])
    sockets = FakeSockets(unreachable=[PUBLIC])
    assert await GuardedBackend(Guard([]), sockets).connect_tcp("both.test", 80) == "a stream"
    assert sockets.asked == [PUBLIC, PUBLIC_V6]


@pytest.mark.parametrize(
    ("entry", "host", "port", "allowed"),
    [
        ("Wiki.Test", "wiki.test.", 8080, True),
        ("a.test, wiki.test", "wiki.test", 80, True),
        ("wiki.test", "sub.wiki.test", 80, False),
        ("wiki.test:8080", "wiki.test", 8080, True),
        ("wiki.test:8080", "wiki.test", 22, False),
        ("wiki.test:443", "wiki.test", 22, False),
        ("http://wiki.test/docs", "wiki.test", 80, True),
        ("http://wiki.test/docs", "wiki.test", 22, False),
        ("wiki.test:8080/docs", "wiki.test", 22, False),
        ("wiki.test/Help:Contents", "wiki.test", 80, True),
        ("::1", "0:0:0:0:0:0:0:1", 80, True),
        ("[::1]:3000", "::1", 3000, True),
        ("127.0.0.1", "wiki.test", 80, False),
    ],
)
async def test_allow_host_opens_only_what_it_names(dns_answers, entry, host, port, allowed):
    dns_answers.append(["127.0.0.1"])
    if allowed:
        assert await Guard([entry]).addresses(host, port)
    else:
        with pytest.raises(WebError, match="Refused"):
            await Guard([entry]).addresses(host, port)


@pytest.mark.parametrize("entry", ["*.test", "192.168.1.0/24", "fd00::/8"])
def test_allow_host_takes_no_wildcards_or_ranges(entry):
    with pytest.raises(WebError, match="HOST or HOST:PORT"):
        Guard([entry])


@pytest.mark.parametrize("host", ["localhost", "a.localhost", "nas.local.", "0x7f.1", "127.0x.1"])
async def test_local_names_never_reach_a_proxy(host):
    with pytest.raises(WebError, match="Refused"):
        await Guard([]).check_for_proxy(host, 80)


async def test_our_own_site_is_refused_by_default_in_every_spelling(site, serve):
    site.add("/", text("private"))
    hosts = ["127.0.0.1", "localhost", "LOCALHOST", "127.1", "2130706433", "0x7f000001"]
    hosts += ["[::ffff:127.0.0.1]", "example.com@127.0.0.1", "127。0。0。1"]
    async with serve(allow_host=()) as tools:
        for host in hosts:
            assert "--allow-host" in await tools.fetch_error(f"http://{host}:{site.port}/")
    assert site.seen == []


@pytest.mark.parametrize("how", ["header", "meta refresh", "Refresh", "robots.txt"])
async def test_a_redirect_cannot_leave_the_allowed_host(site, serve, how):
    secret = site.add("/secret", text("private"))
    refreshes = {
        "meta refresh": page(f'<meta http-equiv="refresh" content="0; url={secret}">'),
        "Refresh": page("", headers={"Refresh": f"0; url={secret}"}),
    }
    site.add("/", refreshes.get(how, redirect(secret)))
    if how == "robots.txt":
        site.add("/robots.txt", redirect(secret))
    async with serve(allow_host=("localhost",)) as tools:
        error = await tools.fetch_error(f"http://localhost:{site.port}/")
    assert "Refused to connect to 127.0.0.1" in error
    assert "/secret" not in site.targets
