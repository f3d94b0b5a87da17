"""web_fetch on ordinary sites: pages, encodings, redirects and HTTP errors."""

import gzip
import zlib

import pytest

from quartet_web_tools.fetch.fetcher import MAX_REDIRECTS
from stand_ins.web import Site, page, redirect, text, wire
from stand_ins.web_samples import article, prose


async def test_a_page_is_a_header_a_blank_line_and_its_main_content(site, serve):
    html = article(f'<p>{prose(60)} <a href="../tides">Tide table</a></p>', "Harbour\nURL: forged")
    url = site.add("/guide/harbour", page(html))
    async with serve() as tools:
        result = await tools.call("web_fetch", False, url=url)
        assert await tools.body(url, raw=True) == html
    assert "structuredContent" not in result
    header, body = result["content"][0]["text"].split("\n\n", 1)
    assert header == f"Title: Harbour URL: forged\nURL: {url}"
    assert f"{prose(60)} [Tide table]({site.url}/tides)" in body
    assert "About us" not in body


async def test_a_page_that_needs_javascript_says_so(site, serve):
    shell = '<html><body><div id="root"></div><script src="/app.js"></script></body></html>'
    async with serve() as tools:
        assert "JavaScript" in await tools.fetch_error(site.add("/", page(shell)))


async def test_any_encoding_that_a_browser_reads(site, serve):
    japanese = "灯台は港の入り口に立ち、夜になると船に光を送ります。①髙"
    russian = "Маяк стоит у входа в гавань и ночью светит кораблям."
    french = "Le phare coûte 5 € — « déjà » payé, d’après l’œuvre."
    cases = [
        (japanese, "cp932", "text/html; charset=Shift_JIS", ""),
        (japanese, "cp932", "text/html", '<meta charset="x-sjis">'),
        (japanese, "cp932", "text/html", ""),
        (japanese[:-2], "iso2022_jp", "text/html; charset=iso-2022-jp", ""),
        (japanese, "utf-16", "text/html", ""),
        (japanese, "utf-8-sig", "text/html; charset=iso-8859-1", ""),
        (japanese, "utf-8", None, ""),
        (russian, "koi8-r", 'TEXT/HTML;charset="KOI8-R"', ""),
        (russian, "cp1251", "text/html", ""),
        (french, "cp1252", "text/html; charset=iso-8859-1", ""),
        (french, "utf-8", "text/html; charset=nonsense", ""),
    ]
    async with serve() as tools:
        for sentence, encoding, content_type, head in cases:
            html = article(f"<p>{sentence * 8}</p>", head=head).encode(encoding)
            assert sentence in await tools.body(site.add("/", page(html, content_type))), encoding


async def test_compressed_replies(site, serve):
    words = prose(100_000).encode()
    cases = [
        ("gzip", gzip.compress(words)),
        ("GZIP", gzip.compress(words[:999]) + gzip.compress(words[999:]) + b"\0\0\0"),
        ("deflate", zlib.compress(words)),
        ("deflate", zlib.compress(words, wbits=-15)),
        ("identity", words),
        ("UTF-8", words),
    ]
    async with serve() as tools:
        for name, data in cases:
            url = site.add("/", page(data, "text/plain", headers={"Content-Encoding": name}))
            end = await tools.body(url, start_index=len(words) - 100)
            assert end == words[-100:].decode(), name
            assert f"of {len(words)}" in await tools.fetch(url)


async def test_http_and_meta_redirects_end_at_the_final_url(site, serve):
    site.add("/a", redirect("b/c", 301))
    site.add("/b/c", page('<meta http-equiv="Refresh" content="0;URL=\'d\'">'))
    site.add("/b/d", redirect("/café#top", 308))
    site.add("/caf%C3%A9", text("arrived"))
    async with serve() as tools:
        assert await tools.fetch(f"{site.url}/a") == f"URL: {site.url}/caf%C3%A9\n\narrived"


async def test_xhtml_may_close_a_script_in_its_own_tag(site, serve):
    source = '<html><head><script src="a.js"/></head><body><p>High water.</p></body></html>'
    async with serve() as tools:
        url = site.add("/", page(source, "application/xhtml+xml"))
        assert await tools.body(url) == "High water."


async def test_the_redirect_limit(site, serve):
    site.add("/0", text("arrived"))
    for hop in range(1, MAX_REDIRECTS + 2):
        site.add(f"/{hop}", redirect(f"/{hop - 1}"))
    async with serve() as tools:
        assert await tools.body(f"{site.url}/{MAX_REDIRECTS}") == "arrived"
        assert "more than 20 times" in await tools.fetch_error(f"{site.url}/{MAX_REDIRECTS + 1}")
        assert "not file:" in await tools.fetch_error(site.add("/f", redirect("file:///notes.txt")))


async def test_a_cookie_lasts_for_one_fetch(site, serve):
    site.add("/enter", redirect("/inside", headers={"Set-Cookie": "visit=1; Path=/"}))
    site.add("/inside", text("welcome"))
    async with serve() as tools:
        await tools.fetch(f"{site.url}/enter")
        await tools.fetch(f"{site.url}/inside")
    assert [request.headers["Cookie"] for request in site.seen[-2:]] == ["visit=1", None]


async def test_a_password_goes_to_its_own_site_and_nowhere_else(site, serve):
    with Site({"/": text("elsewhere")}) as other:
        site.add("/", redirect(other.url))
        site.add("/own", text("for members"))
        async with serve() as tools:
            await tools.fetch(f"http://sample:s3cret@127.0.0.1:{site.port}/")
            result = await tools.fetch(f"http://sample:s3cret@127.0.0.1:{site.port}/own")
            site.add("/own", page("", status=401))
            assert "401" in await tools.fetch_error(f"{site.url}/own", start_index=1)
    assert site.seen[1].headers["Authorization"] == "Basic c2FtcGxlOnMzY3JldA=="
    assert [request.headers["Authorization"] for request in other.seen] == [None, None]
    assert "s3cret" not in result


@pytest.mark.parametrize(
    ("status", "said"),
    [(404, "HTTP 404 Not Found"), (403, "refuses"), (503, "HTTP 503"), (200, "no content")],
)
async def test_a_failing_page_names_its_status(site, serve, status, said):
    async with serve() as tools:
        assert said in await tools.fetch_error(site.add("/", page("", status=status)))


async def test_an_apis_own_words_are_quoted_up_to_500_bytes(site, serve):
    said = '{"message": "Rate limit exceeded"'.ljust(499, ".") + "}"
    async with serve() as tools:
        for sent in said, said + "more":
            url = site.add("/", page(sent, "application/problem+json", 403))
            assert (await tools.fetch_error(url)).endswith(f"403 Forbidden. It said: {said}")
        head = b"HTTP/1.1 404 -\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n"
        url = site.add("/", wire(head + b"{"))
        assert "HTTP 404" in await tools.fetch_error(url)


async def test_the_user_agent_is_sent(site, serve):
    async with serve(user_agent="SampleBot/2") as tools:
        await tools.fetch(site.add("/", text("hello")))
    assert {request.headers["User-Agent"] for request in site.seen} == {"SampleBot/2"}
