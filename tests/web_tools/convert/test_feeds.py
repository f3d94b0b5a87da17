"""RSS and Atom."""

import random

import pytest

from quartet_web_tools.arguments import View
from quartet_web_tools.convert import worker
from quartet_web_tools.convert.documents import Document, Download
from quartet_web_tools.convert.feed import MAX_FEED_BYTES
from stand_ins.web import page
from stand_ins.web_documents import rss
from stand_ins.web_samples import prose
from tests.support import fuzz_count

ATOM = """
<?xml version="1.0" encoding="windows-1251"?>
<feed xmlns="http://www.w3.org/2005/Atom"><title>Маяк</title><link rel="next" href="?page=2"/>
<entry><title>Vec&lt;T&gt;</title><link href="/one"/><link rel="enclosure" href="/one.mp3"/>
<updated>2026-03-01T23:30:00-02:00</updated><author><name>Sample Person</name></author>
<content type="html">&lt;p&gt;One&lt;/p&gt;&lt;p&gt;Two&lt;/p&gt;</content></entry></feed>"""


def convert(body, **view):
    return worker.convert(Download("http://a.test/", "feed", "text/xml", body, View(**view)))


async def test_rss_is_a_dated_list_and_raw_gives_its_xml(site, serve):
    feed = rss(["High <b>tide</b> at the café."])
    async with serve() as tools:
        for label in ("application/rss+xml", "text/xml", "text/html", None):
            url = site.add("/", page(feed, label))
            assert await tools.fetch(url) == (
                f"Title: A sample feed\nURL: {url}\n\n"
                "## Entry 1\n2026-03-01 08:30 UTC\nhttps://example.com/1\n\nHigh tide at the café."
            )
        assert await tools.body(url, raw=True) == feed
        assert "example.com" not in await tools.body(url, links=False)


async def test_atom_in_its_own_encoding_with_relative_links(site, serve):
    url = site.add("/feed", page(ATOM.encode("cp1251"), "application/atom+xml"))
    async with serve() as tools:
        assert await tools.fetch(url) == (
            f"Title: Маяк\nURL: {url}\nNext: {url}?page=2\n\n"
            "## Vec<T>\nupdated 2026-03-02 01:30 UTC, Sample Person\n"
            f"{site.url}/one\nAttached: {site.url}/one.mp3\n\nOne Two"
        )


async def test_a_long_entry_is_cut_with_a_note_and_can_still_be_found(site, serve):
    url = site.add("/", page(rss([f"<p>{prose(200)}</p><p>The zeppelin.</p>"]), "text/xml"))
    async with serve() as tools:
        reply = await tools.fetch(url)
        assert "zeppelin" not in reply
        assert "whole=true gives them" in reply
        assert (await tools.body(url, whole=True)).endswith("\n\nThe zeppelin.")
        assert "The zeppelin." in await tools.body(url, find="zeppelin")


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Sun, 1 Mar 2026 23:00:00 -0800", "2026-03-02 07:00 UTC"),
        ("1 Mar 2026 23:00 EST", "2026-03-02 04:00 UTC"),
        ("1 Mar 2026 23:00 -0000", "2026-03-01 23:00 UTC"),
        ("2026-03-01T23:00:00.5Z", "2026-03-01 23:00 UTC"),
        ("Sun, 1 Mar 2026 23:00:00 JST", None),
        ("2026-03-01 23:00:00", None),
        ("2026-03-01", None),
        ("01/03/2026", None),
    ],
)
def test_a_date_is_in_utc_only_if_its_time_zone_is_known(written, shown):
    item = f"<item><title>A</title><pubDate>{written}</pubDate></item>"
    feed = f"<rss><channel>{item}</channel></rss>"
    assert convert(feed.encode()).text == f"## A\n{shown or written}"


def test_a_broken_or_vast_feed_says_so():
    assert "entries may be missing" in convert(rss(["a", "b"]).encode()[:-30]).notes[0]
    assert "no feed entries" in convert(rss([]).encode()).notes[0]
    assert "over 8 MB" in convert(rss(["a" * MAX_FEED_BYTES]).encode()).notes[0]


def test_entities_neither_read_files_nor_fill_the_memory(tmp_path):
    file = tmp_path / "sample.txt"
    file.write_text("from the disk", encoding="utf-8")
    entities = [f'<!ENTITY file SYSTEM "{file.as_uri()}">', '<!ENTITY e0 "ha">']
    entities += [f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10)]
    for separator in ("\n", ""):
        doctype = separator.join(["<!DOCTYPE rss [", *entities, "]>"])
        feed = rss(["a"]).replace("\n", separator + doctype).replace("Entry 1", "&file; &e10;")
        text = convert(feed.encode()).text
        assert "from the disk" not in text
        assert len(text) < 10_000_000  # of 20,000 million
    assert "from the disk" not in convert(str(file).encode()).text


def test_fuzz_a_damaged_feed_is_still_a_document():
    rng = random.Random(8)
    bits = [b"<", b">", b"&", b"&#xD800;", b"\xff", b"]]>", b"<entry>", b'"', b"http://[", b"\0"]
    for _ in range(fuzz_count(300)):
        feed = rng.choice([ATOM.encode("cp1251"), rss(["<p>a</p>", "b"]).encode()])
        for _ in range(rng.randrange(1, 4)):
            place = rng.randrange(len(feed))
            feed = feed[:place] + rng.choice(bits) + feed[place + rng.randrange(9) :]
        outcome = convert(feed, whole=rng.random() < 0.5)
        assert isinstance(outcome, Document), outcome.traceback
        assert outcome.text.encode()
