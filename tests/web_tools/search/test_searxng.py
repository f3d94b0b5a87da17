"""web_search against a loopback stand-in for SearXNG, and against recordings of a real one."""

import json
import random

import pytest

from quartet_web_tools.settings import Settings
from stand_ins.searxng import PATH, SearxngStandIn
from stand_ins.web import page, redirect, wire
from tests.support import SHARED_DATA, fuzz_count


@pytest.fixture
def searxng(site):
    site.add(PATH, SearxngStandIn())
    return site.routes[PATH]


@pytest.fixture
def own(serve, site):
    return lambda **settings: serve(**{"searxng_url": site.url, "allow_host": (), **settings})


def numbers(result):
    return [int(hit["url"].rpartition("/")[2]) for hit in result["structuredContent"]["results"]]


async def test_it_needs_no_key_and_opens_nothing_to_web_fetch(site, searxng, own):
    async with own(brave_api_key="unused") as tools:
        result = await tools.search(count=1)
        assert "Refused" in await tools.fetch_error(site.url)
    assert result["content"][0]["text"] == (
        "1. Sample result 1\n   https://example.com/1\n   Salt & tide.\n\n"
        "For more, search again with page=2."
    )
    assert "unused" not in str(site.seen[0].headers)


async def test_pages_of_any_size_give_each_result_once(searxng, own):
    async with own() as tools:
        pages = [await tools.search(count=6, page=number) for number in range(1, 6)]
    assert [number for each in pages for number in numbers(each)] == list(range(1, 21))
    assert [each["structuredContent"].get("next_page") for each in pages] == [2, 3, 4, None, None]


async def test_news_has_dates_and_options_are_spelled_its_way(searxng, own):
    async with own() as tools:
        result = await tools.search(kind="news", freshness="week", language="German", country="AT")
        assert "day, week, month or year" in await tools.search_error(freshness="3 days")
    expected = {"categories": "news", "time_range": "week", "language": "de-AT"}
    assert searxng.last_params.items() >= expected.items()
    assert result["content"][0]["text"].startswith("1. Sample result 1 (2026-03-01)\n")


async def test_an_option_that_it_cannot_use_is_named(searxng, own):
    async with own() as tools:
        result = await tools.search(country="DE")
    assert "Note: country was not used" in result["content"][0]["text"]


async def test_failed_engines_are_never_no_results(searxng, own):
    async with own() as tools:
        searxng.failed_engines = [["lookup", "CAPTCHA"]]
        assert "lookup (CAPTCHA)" in (await tools.search())["structuredContent"]["note"]
        searxng.page_sizes = ()
        assert "lookup (CAPTCHA)" in await tools.search_error()
        searxng.failed_engines = []
        assert (await tools.search())["content"][0]["text"] == 'No results for "tides".'


async def test_a_query_holds_no_commands_and_no_redirect_is_followed(site, searxng, own):
    async with own() as tools:
        assert numbers(await tools.search("!!w css !important :hover a!b", count=1)) == [1]
        assert searxng.last_params["q"] == '"!!w" css "!important" ":hover" a!b'
        site.add(PATH, redirect("/another-site"))
        assert "Redirects are not followed" in await tools.search_error()
    assert "/another-site" not in site.targets


@pytest.mark.parametrize("path", ["/searx", "/searx/", "/searx/search"])
async def test_its_address_may_have_a_path(site, own, path):
    site.add("/searx/search", SearxngStandIn())
    async with own(searxng_url=site.url + path) as tools:
        assert numbers(await tools.search(count=2)) == [1, 2]


def test_its_address_needs_a_scheme():
    with pytest.raises(ValueError, match="http://"):
        Settings(searxng_url="localhost:8888")


@pytest.mark.parametrize(
    ("status", "said"), [(403, "search.formats"), (429, "limiter"), (200, "not a SearXNG result")]
)
async def test_a_refusal_names_the_setting_to_change(site, own, status, said):
    site.add(PATH, page("<h1>No</h1>", status=status))
    async with own() as tools:
        assert said in await tools.search_error()


@pytest.mark.skipif(not (SHARED_DATA / "searxng").exists(), reason="needs the recordings")
@pytest.mark.parametrize(
    ("name", "fails", "said"),
    [
        ("results", False, "1. A title\n   https://example.org/a\n   some & text"),
        ("engines-failed", True, "broken (Suspended: HTTP error)"),
        ("format-off", True, "search.formats"),
        ("bad-input", True, "Invalid value bad"),
        ("bang-redirect", True, "Redirects are not followed"),
    ],
)
async def test_recorded_replies(site, own, name, fails, said):
    recording = (SHARED_DATA / "searxng" / f"{name}.http").read_text(encoding="utf-8")
    _, head, body = recording.split("\n\n", 2)
    site.add(PATH, wire(f"{head}\n\n".replace("\n", "\r\n").encode() + body.encode()))
    async with own() as tools:
        result = await tools.call("web_search", fails, query="hi")
    assert said in result["content"][0]["text"]


async def test_fuzz_an_odd_reply_is_a_result_or_an_error_of_ours(site, own):
    rng = random.Random(5)
    values = [None, "", "<b>", "a\nb", "\ud800", 7, [], {}, "2026-13-99", "https://example.com/"]
    fields = ["url", "title", "content", "publishedDate"]
    async with own() as tools:
        for _ in range(fuzz_count(100)):
            result = {field: rng.choice(values) for field in rng.sample(fields, rng.randrange(5))}
            site.add(PATH, page(json.dumps({"results": [result]}), "application/json"))
            reply = await tools.client.call_tool("web_search", {"query": "tides"})
            assert not reply.get("isError") or "not a SearXNG" in reply["content"][0]["text"]
