"""web_search against a loopback stand-in for Brave."""

import asyncio
import json
import logging
import random
import re

import pytest

from quartet_web_tools.arguments import Search
from quartet_web_tools.errors import WebError
from quartet_web_tools.search.brave.replies import explain, parse_problem, parse_results
from stand_ins.brave import KEY, PATH, BraveStandIn, failure
from stand_ins.web import Endless, page, redirect, text, wire
from tests.support import SHARED_DATA, fuzz_count

RECORDING = SHARED_DATA / "brave" / "web-hello-world.json"


@pytest.fixture
def brave(site):
    site.add(PATH, BraveStandIn())
    return site.routes[PATH]


@pytest.fixture
def keyed(serve):
    return lambda **settings: serve(**{"brave_api_key": KEY, "allow_host": (), **settings})


async def test_results_come_as_text_and_as_structure(brave, keyed):
    async with keyed() as tools:
        result = await tools.search(count=2, page=2)
    assert result["content"][0]["text"] == (
        '3. Sample result 3\n   https://example.com/3\n   The sample snippet of "result 3".\n\n'
        '4. Sample result 4\n   https://example.com/4\n   The sample snippet of "result 4".\n\n'
        "For more, search again with page=3."
    )
    assert result["structuredContent"]["next_page"] == 3
    assert result["structuredContent"]["results"][0] == {
        "rank": 3,
        "title": "Sample result 3",
        "url": "https://example.com/3",
        "snippet": 'The sample snippet of "result 3".',
    }


async def test_options_reach_brave_in_its_own_spelling(brave, keyed):
    async with keyed() as tools:
        await tools.search("C# & 灯台 +x=1", freshness="week", country="UK", language="ja")
    expected = {"q": "C# & 灯台 +x=1", "freshness": "pw", "country": "GB", "search_lang": "jp"}
    assert brave.last_params.items() >= {**expected, "count": "5"}.items()


async def test_the_last_page_and_no_results_are_answers(brave, keyed):
    async with keyed() as tools:
        assert "next_page" not in (await tools.search(count=20, page=3))["structuredContent"]
        assert "next_page" not in (await tools.search(count=1, page=10))["structuredContent"]
        assert "count" in await tools.search_error(count=21)
        assert "page" in await tools.search_error(page=11)
        brave.total_results = 0
        result = await tools.search()
    assert result["content"][0]["text"] == 'No results for "tides".'
    assert result["structuredContent"]["results"] == []


async def test_without_a_key_search_says_how_to_get_one_and_fetch_works(site, serve):
    async with serve() as tools:
        assert re.search(r"https://api-dashboard.*BRAVE_API_KEY", await tools.search_error())
        assert site.seen == []
        assert await tools.body(site.add("/", text("hello"))) == "hello"


async def test_a_wrong_key_is_named_but_never_shown(brave, keyed, caplog):
    caplog.set_level(logging.INFO)
    for key in ("s3cret-but-wrong", "s3cret\nsplit", "s3creté"):
        async with keyed(brave_api_key=key) as tools:
            error = await tools.search_error()
        assert "BRAVE_API_KEY" in error
        assert "s3cret" not in error + caplog.text
    async with keyed(brave_api_key=f" {KEY}\n") as tools:
        await tools.search()


async def test_each_failure_is_named_and_not_retried(site, keyed):
    spent = {"X-RateLimit-Limit": "1, 2000", "X-RateLimit-Remaining": "1, 0"}
    complaint = {"errors": [{"loc": ["query", "q"], "msg": f"bad input {KEY}"}]}
    cases = [
        (page(failure(429, "QUOTA_LIMITED"), status=429), "monthly quota"),
        (page(failure(402, "USAGE_LIMIT_EXCEEDED"), status=402), "spending limit"),
        (page(failure(400, "OPTION_NOT_IN_PLAN"), status=400), "plan"),
        (page(failure(422, "VALIDATION", meta=complaint), status=422), "query.q: bad input [key]"),
        (page('{"errors": [{"code": "SUBSCRIPTION_TOKEN_INVALID"}]}', status=422), "invalid"),
        (page("", status=401), "invalid"),
        (page("<html>Bad gateway</html>", status=502), "HTTP 502"),
        (page("<html>Sign in to the Wi-Fi</html>"), "not a Brave search result"),
        (page("{}"), "not a Brave search result"),
        (redirect("/elsewhere"), "HTTP 302"),
        (page("", status=429, headers={"Retry-After": "3600"}), "Try again in 3600 s"),
        (page(failure(429, "RATE_LIMITED"), status=429, headers=spent), "monthly quota"),
    ]
    for route, cause in cases:
        site.add(PATH, route)
        site.seen.clear()
        async with keyed() as tools:
            assert cause in await tools.search_error()
        assert len(site.seen) == 1


@pytest.mark.parametrize("sent", [b"", b'HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{"web":{}}'])
async def test_a_reply_that_is_cut_short_is_not_no_results(site, keyed, sent):
    site.add(PATH, wire(sent))
    async with keyed() as tools:
        assert "cut short" in await tools.search_error()


async def test_a_hanging_search_times_out(site, keyed):
    site.add(PATH, Endless())
    async with keyed(timeout=0.2) as tools:
        assert "timed out" in await tools.search_error()


@pytest.mark.parametrize(("per_second", "searches"), [(1, 3), (10, 25)])
async def test_parallel_searches_keep_to_the_announced_rate(brave, keyed, per_second, searches):
    brave.per_second = per_second
    async with keyed() as tools:
        await asyncio.gather(*(tools.search() for _ in range(searches)))
    assert (brave.served, brave.rate_limited) == (searches, 0)


async def test_an_outage_does_not_make_us_forget_the_rate(site, brave, keyed):
    brave.per_second = 1
    site.add(PATH, page("Bad gateway", status=502))
    async with keyed() as tools:
        await tools.search_error()
        site.add(PATH, brave)
        await asyncio.gather(tools.search(), tools.search())
    assert brave.rate_limited == 0


async def test_blank_options_are_left_out(brave, keyed):
    async with keyed() as tools:
        await tools.search(freshness=" ", country="", language=" ")
    assert not {"freshness", "country", "search_lang"} & set(brave.last_params)


async def test_a_rate_limited_search_is_retried(site, brave, keyed):
    def limited_once(exchange):
        site.add(PATH, brave)
        # A monthly limit of 0 means that there is none, not that it is spent.
        headers = {"X-RateLimit-Limit": "50, 0", "X-RateLimit-Remaining": "0, 0"}
        exchange.reply(failure(429, "RATE_LIMITED"), "application/json", 429, headers)

    site.add(PATH, limited_once)
    async with keyed() as tools:
        assert len((await tools.search())["structuredContent"]["results"]) == 5
    assert len(site.seen) == 2


async def test_a_private_search_endpoint_stays_closed_to_fetch(site, brave, keyed):
    async with keyed() as tools:
        await tools.search()
        assert "Refused" in await tools.fetch_error(site.url + PATH)


def test_markup_goes_but_text_that_looks_like_markup_stays():
    result = {
        "url": "https://example.com/",
        "title": "<strong>Vec</strong><T> &amp; the <b> element",
        "description": "Use &lt;div&gt; if <strong>a</strong> < b\n2. &amp;lt; isn&#x27;t",
    }
    reply = {"query": {"altered": "vectors"}, "web": {"results": [result]}}
    found = parse_results(json.dumps(reply).encode(), Search("vectrs"))
    assert found.results[0].title == "Vec<T> & the <b> element"
    assert found.results[0].snippet == "Use <div> if a < b 2. &lt; isn't"
    assert found.as_text().startswith('Brave corrected the query to "vectors".')


@pytest.mark.skipif(not RECORDING.exists(), reason="needs the recorded reply")
def test_a_recorded_reply():
    found = parse_results(RECORDING.read_bytes(), Search("hello world", 20))
    assert (len(found.results), found.next_page) == (20, 2)
    assert found.results[0].snippet.startswith('A "Hello, World!" program is usually a simple')
    assert not re.search(r"</?strong>|&#?\w+;", found.as_text())


def test_fuzz_any_reply_is_results_or_a_clear_error():
    rng = random.Random(6)
    names = "query web results url title description age altered error errors code meta loc"

    def value(depth):
        shape = rng.randrange(6) if depth else 0
        if shape == 0:
            return rng.choice([None, 1, True, "", "<b>&#xD800;&#99999999999;", "\ud800"])
        if shape == 1:
            return [value(depth - 1)]
        return {name: value(depth - 1) for name in rng.sample(names.split(), 2)}

    for _ in range(fuzz_count(1000)):
        body = json.dumps(value(4)).encode()
        assert explain(422, parse_problem(body), KEY).startswith("Brave")
        try:
            assert parse_results(body, Search("q")).as_text().encode()
        except WebError as error:
            assert "not a Brave search result" in str(error)
