"""Truncation, continuing from the cache, and jumping to headings."""

import asyncio
import json
import random
import re
import time

import pytest

from quartet_mcp.kit.limits import MAX_RESULT_BYTES
from quartet_web_tools.arguments import Fetch
from quartet_web_tools.convert.documents import Document, Heading
from quartet_web_tools.convert.outline import outlined
from quartet_web_tools.fetch.cache import Cache
from quartet_web_tools.fetch.parts import contents, part_end
from quartet_web_tools.service import WebTools
from quartet_web_tools.settings import Settings
from stand_ins.web import page, redirect, text
from stand_ins.web_samples import manual
from tests.support import fuzz_count


async def read_in_parts(tools, url, **arguments):
    parts, start = [], 0
    while True:
        part, _, notice = (await tools.body(url, start_index=start, **arguments)).partition(
            "\n\n[Truncated]"
        )
        parts.append(part)
        if not notice:
            return parts
        start = int(re.search(r"start_index=(\d+)", notice)[1])


async def test_parts_join_exactly_and_the_site_is_asked_once(site, serve):
    url = site.add("/", page(manual(30)))
    async with serve() as tools:
        parts = await read_in_parts(tools, url, max_length=3000)
        assert site.targets.count("/") == 1
        assert "".join(parts) == await tools.body(url, max_length=500_000)
    assert len(parts) > 10
    for part in parts[:-1]:
        assert len(part) <= 3000
        assert part.endswith("\n\n")
        assert part.count("```") % 2 == 0


async def test_the_notice_lists_headings_that_can_be_jumped_to(site, serve):
    url = site.add("/", page(manual(8)))
    async with serve() as tools:
        part, _, notice = (await tools.body(url, max_length=2500)).partition("[Truncated]")
        assert "## Section 1" in part
        listed = re.findall(r"^(\d+) (#.*)", notice, re.MULTILINE)
        assert [title for _, title in listed] == [f"## Section {n}" for n in range(2, 8)]
        for offset, title in listed:
            assert (await tools.body(url, start_index=int(offset))).startswith(title + "\n")


async def test_the_default_length_and_its_limits(site, serve):
    async with serve() as tools:
        assert await tools.body(site.add("/", text("x" * 50_000))) == "x" * 50_000
        url = site.add("/", text("x" * 50_001))
        assert await read_in_parts(tools, url) == ["x" * 50_000, "x"]
        assert "has 50001 characters" in await tools.fetch_error(url, start_index=50_001)
        assert "max_length" in await tools.fetch_error(url, max_length=500_001)


async def test_a_part_fits_the_result_cap_in_any_script(site, serve):
    url = site.add("/", text("港" * 500_000))
    async with serve() as tools:
        for find in (None, "港"):
            result = await tools.call("web_fetch", False, url=url, max_length=500_000, find=find)
            assert 900_000 < len(json.dumps(result, ensure_ascii=False).encode()) < MAX_RESULT_BYTES
        assert "".join(await read_in_parts(tools, url, max_length=500_000)) == "港" * 500_000


async def test_continuing_keeps_the_old_text_but_a_new_read_is_fresh(site, serve):
    first, final = site.add("/first", redirect("/final")), site.add("/final", text("old words"))
    async with serve() as tools:
        await tools.fetch(first, max_length=4)
        site.add("/final", text("new wording"))
        assert await tools.body(first, start_index=4) == "words"
        assert await tools.body(final, start_index=4) == "words"
        assert await tools.body(first) == "new wording"


async def test_continuing_a_page_that_is_not_cached_says_so_and_fetches_once(site, serve):
    url = site.add("/", text("some words"))
    async with serve() as tools:
        replies = await asyncio.gather(*(tools.fetch(url, start_index=5) for _ in range(3)))
    assert sum("Note: fetched anew" in reply for reply in replies) == 1
    assert site.targets.count("/") == 1


async def test_callers_do_not_share_cached_pages(site):
    url = site.add("/", text("first words"))
    web = WebTools(Settings(allow_host=("127.0.0.1",)))

    async def rest_for(caller):
        return (await web.fetch(Fetch(url, 100, start_index=6), caller)).text.split("\n\n")[1]

    try:
        assert await rest_for("one") == "words"
        site.add("/", text("other wording"))
        assert (await rest_for("two"), await rest_for("one")) == ("wording", "words")
    finally:
        await web.close()


async def test_a_copy_ages_while_the_computer_sleeps(site, serve, monkeypatch):
    url = site.add("/", text("old words"))
    async with serve() as tools:
        await tools.fetch(url)
        site.add("/", text("new words"))
        assert "old words" in await tools.body(url, find="words")
        tomorrow = time.time() + 86_400
        monkeypatch.setattr(time, "time", lambda: tomorrow)  # the monotonic clock stays
        assert "new words" in await tools.body(url, find="words")


def test_the_cache_is_bounded_in_entries_bytes_and_age():
    cache = Cache(max_entries=2, max_bytes=100)
    cache.put("a", "A", 50)
    cache.put("b", "B", 50)
    assert cache.get("a", max_age=60) == "A"
    cache.put("c", "C", 0)
    assert [cache.get(key, 60) for key in "abc"] == ["A", None, "C"]
    cache.put("d", "D", 101)
    assert [cache.get(key, 60) for key in "acd"] == [None, None, "D"]
    assert cache.get("d", max_age=0) is None


def test_comments_in_code_are_not_headings():
    markdown = "# One\n\n````md\n```\n# not\n```\n````\n\n```x``` y\n\n## [Two](http://a.test/b)"
    document = outlined("", markdown)
    assert document.headings == [Heading(0, 1, "One"), Heading(markdown.index("## ["), 2, "Two")]
    assert [markdown[a:b] for a, b in document.code_blocks] == ["````md\n```\n# not\n```\n````"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_heading_stays_with_its_text(newline):
    markdown = f"{'a' * 60}\n\n## Next\n\nb\n{'b' * 60}".replace("\n", newline)
    assert markdown[part_end(outlined("", markdown), 0, 100) :].startswith("## Next")


def test_text_without_blocks_is_cut_between_lines_or_words():
    assert part_end(Document("", "one two\nthree four five"), 0, 14) == len("one two\n")
    assert part_end(Document("", "one two three four five"), 0, 15) == len("one two three ")


def test_a_long_list_of_headings_is_thinned_but_reaches_the_end():
    nested = [Heading(n, 2 if n % 10 == 0 else 3, f"H{n}") for n in range(300)]
    assert contents(nested).splitlines()[:-1] == [f"{n} ## H{n}" for n in range(0, 300, 10)]
    flat = contents([Heading(n, 2, f"H{n}") for n in range(400)]).splitlines()
    assert (len(flat), flat[-2]) == (41, "390 ## H390")


def test_fuzz_parts_always_advance_and_stay_within_their_length():
    rng = random.Random(3)
    bits = ["\n", "\n\n", "# ", "### ", "```", "~~~", "word ", "港。", "\r\n", "[a](b)"]
    for _ in range(fuzz_count(1000)):
        document = outlined("", "".join(rng.choices(bits, k=rng.randrange(40))))
        assert all(document.text[heading.offset] == "#" for heading in document.headings)
        start, max_length = 0, rng.randint(1, 60)
        while start < len(document.text):
            end = part_end(document, start, max_length)
            assert start < end <= min(start + max_length, len(document.text))
            start = end
