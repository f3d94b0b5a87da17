"""Proxies and HTTPS, with loopback servers as the proxy and as the secure site."""

import datetime
import select
import socket
import ssl
import threading

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from quartet_mcp.kit import outbound
from stand_ins.web import Site, page, redirect, text, wire


@pytest.fixture(autouse=True)
def fresh_trust():
    """A process reads SSL_CERT_FILE once, and these tests change it."""
    outbound._trusting_context.cache_clear()
    yield
    outbound._trusting_context.cache_clear()


@pytest.fixture
def secure_site(tmp_path, monkeypatch):
    """A site with a trusted certificate for localhost and secure.test."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=Test")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    hosts = x509.SubjectAlternativeName([x509.DNSName("localhost"), x509.DNSName("secure.test")])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    certificate = builder.add_extension(hosts, critical=False).sign(key, hashes.SHA256())
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    file = tmp_path / "site.pem"
    file.write_bytes(
        certificate.public_bytes(pem)
        + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    )
    monkeypatch.setenv("SSL_CERT_FILE", str(file))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(file)
    with Site({"/": text("secure")}, tls=tls) as running:
        yield running


def tunnel_to(port):
    def route(exchange):
        exchange.close_connection = True
        with socket.create_connection(("127.0.0.1", port)) as far:
            exchange.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            other_end = {far: exchange.connection, exchange.connection: far}
            while True:
                for ready in select.select(list(other_end), [], [])[0]:
                    if not (data := ready.recv(65536)):
                        return
                    other_end[ready].sendall(data)

    return route


def answer_in_plain_http(listener):
    with listener.accept()[0] as connection:
        connection.recv(65536)
        connection.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")


async def test_the_certificate_is_checked_against_the_name(secure_site, serve):
    async with serve(allow_host=("localhost", "127.0.0.1")) as tools:
        assert await tools.body(f"https://localhost:{secure_site.port}/") == "secure"
        assert "certificate" in await tools.fetch_error(secure_site.url)


async def test_https_goes_through_a_tunnel(site, secure_site, serve):
    site.add("secure.test:443", tunnel_to(secure_site.port))
    async with serve(proxy_url=site.url) as tools:
        assert await tools.body("secure.test") == "secure"


@pytest.mark.parametrize("source", ["flag", "HTTP_PROXY", "all_proxy"])
async def test_a_proxy_is_used_and_the_guard_stays_on(site, serve, monkeypatch, source):
    proxy = f"sample:s3cret@127.0.0.1:{site.port}"
    site.add("http://public.test/", text("by proxy"))
    site.add("http://public.test/out", redirect(f"{site.url}/secret"))
    if source != "flag":
        monkeypatch.setenv(source, f"http://{proxy}")
    async with serve(allow_host=(), proxy_url=proxy if source == "flag" else None) as tools:
        assert await tools.body("http://public.test/") == "by proxy"
        assert "Refused" in await tools.fetch_error("http://public.test/out")
        assert "Refused" in await tools.fetch_error(f"http://localhost:{site.port}/secret")
    assert site.seen[0].headers["Proxy-Authorization"] == "Basic c2FtcGxlOnMzY3JldA=="
    assert not any("secret" in target for target in site.targets)


async def test_loopback_and_no_proxy_hosts_go_direct(site, serve, monkeypatch):
    with Site() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", ".direct.test")
        async with serve() as tools:
            assert await tools.body(site.add("/", text("direct"))) == "direct"
            assert "name was not found" in await tools.fetch_error("http://www.direct.test/")
    assert proxy.seen == []


async def test_a_failing_proxy_is_named_and_its_password_is_not(site, serve):
    site.add("secure.test:443", page("", status=407))
    site.add("secure.test:444", wire(b""))
    for scheme, url in [("http", "secure.test"), ("http", "secure.test:444"), ("ftp", "a.test")]:
        async with serve(proxy_url=f"{scheme}://sample:s3cret@127.0.0.1:{site.port}") as tools:
            error = await tools.fetch_error(url)
        assert "proxy" in error
        assert "s3cret" not in error


async def test_a_socks_proxy_that_does_not_speak_socks(serve):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer_in_plain_http, args=[listener], daemon=True).start()
        async with serve(proxy_url=f"socks5://127.0.0.1:{listener.getsockname()[1]}") as tools:
            assert "through the proxy" in await tools.fetch_error("http://public.test/")


async def test_a_bad_setting_is_named(site, serve, monkeypatch, tmp_path):
    for name, value in ("proxy_url", "http://"), ("brave_url", "ftp://a.test"):
        async with serve(**{name: value}) as tools:
            assert f"--{name.replace('_', '-')}" in await tools.fetch_error(site.url)
    (tmp_path / "words.pem").write_text("not a certificate", encoding="utf-8")
    for name in "words.pem", "missing.pem":
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / name))
        async with serve() as tools:
            assert "SSL_CERT_FILE" in await tools.fetch_error(f"https://127.0.0.1:{site.port}/")


async def test_a_plain_http_site_named_without_its_scheme(serve):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer_in_plain_http, args=[listener], daemon=True).start()
        async with serve() as tools:
            assert "Try http://" in await tools.fetch_error(
                f"127.0.0.1:{listener.getsockname()[1]}"
            )
