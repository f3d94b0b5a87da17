"""Brave's news endpoint, and the extra snippets that some plans send."""

import json

from quartet_web_tools.arguments import Search
from quartet_web_tools.search.brave.replies import parse_results
from stand_ins.brave import KEY, NEWS_PATH, BraveStandIn


async def test_news_comes_with_dates_from_beside_the_web_endpoint(site, serve):
    site.add(NEWS_PATH, BraveStandIn(total_results=3))
    async with serve(brave_api_key=KEY) as tools:
        first = await tools.search(kind="news", count=2)
        last = await tools.search(kind="news", count=2, page=2)
    assert first["content"][0]["text"].startswith("1. Sample result 1 (2026-03-01)\n")
    assert first["structuredContent"]["next_page"] == 2
    assert [hit["rank"] for hit in last["structuredContent"]["results"]] == [3]
    assert "next_page" not in last["structuredContent"]


async def test_news_never_leaves_a_users_own_endpoint(site, serve):
    async with serve(brave_api_key=KEY, brave_url=f"{site.url}/gateway") as tools:
        assert "--brave-url" in await tools.search_error(kind="news")
    assert site.seen == []


def test_extra_snippets_are_shown_unless_they_repeat():
    result = {
        "url": "https://example.com/",
        "title": "Tides",
        "description": "High at six. Low at noon.",
        "extra_snippets": ["Low at noon.", "<b>Neap</b> tides.", "Neap tides."],
    }
    found = parse_results(json.dumps({"web": {"results": [result]}}).encode(), Search("tides"))
    assert found.as_text().endswith("\n   High at six. Low at noon.\n   Neap tides.")
