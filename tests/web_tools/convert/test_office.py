"""Office files, OpenDocument and EPUB."""

import random
import socket
import sys

import pytest

from quartet_web_tools.convert import worker
from quartet_web_tools.convert.documents import Document, Download
from stand_ins.web import page
from stand_ins.web_documents import docx, epub, odt, pptx, xlsx, zipped
from tests.support import fuzz_count

pytest.importorskip("anydoc", reason="it has no build for Windows on Arm")

BOOK = epub(
    '<h1 id="tides">Tides</h1><p>See <a href="#neap">below</a> and the '
    '<a href="https://example.com/chart">chart</a>.</p><pre>table[0](x)</pre>'
    '<h2 id="neap">Neap tides</h2><p>They are small.</p>'
)
SAMPLES = [
    (docx(["Flut um sechs", "灯台"]), "Flut um sechs\n\n灯台"),
    (pptx("High tide"), "High tide"),
    (odt("Marée haute"), "Marée haute"),
    (xlsx([["Item", "Debit", "Credit"], ["Refund", "", "40"]]), "| Refund |  | 40 |"),
    (BOOK, "## Neap tides\n\nThey are small."),
    (rb"{\rtf1\ansi Low tide\par}", "Low tide"),
]


def convert(file):
    return worker.convert(Download("http://a.test/", "office", "", file))


def download(file):
    return page(file, "application/octet-stream")


async def test_each_format_becomes_markdown_without_a_label(site, serve):
    async with serve() as tools:
        for file, ending in SAMPLES:
            assert (await tools.body(site.add("/", download(file)))).endswith(ending)


async def test_a_note_names_what_the_format_may_lose(site, serve):
    async with serve() as tools:
        assert "Note: any hidden cells" in await tools.fetch(site.add("/", download(xlsx(["a"]))))


async def test_links_and_fragments_in_a_book(site, serve):
    url = site.add("/", download(BOOK))
    async with serve() as tools:
        assert "See below and the [chart](https://example.com/chart)." in await tools.body(url)
        without_links = await tools.body(url, links=False)
        assert await tools.body(f"{url}#neap-tides") == "## Neap tides\n\nThey are small."
    assert "See below and the chart." in without_links
    assert "table[0](x)" in without_links


async def test_an_unreadable_file_says_why(site, serve):
    cases = [
        (docx([" " * 140_000_000]), "unfolds to more than can be read"),
        (docx(["<a>" * 5000 + "</a>" * 5000]), "unfolds to more than can be read"),
        (docx(["cut short"])[:300], "damaged"),
        (docx([]), "no text"),
        (zipped({"photos/one.txt": "an archive"}), "binary file"),
    ]
    async with serve() as tools:
        for file, cause in cases:
            assert cause in await tools.fetch_error(site.add("/", download(file)))


def test_without_the_library_the_error_says_what_to_do(monkeypatch):
    monkeypatch.setitem(sys.modules, "anydoc", None)
    monkeypatch.delitem(sys.modules, "quartet_web_tools.convert.office", raising=False)
    assert "Windows on Arm" in convert(docx(["tide"])).message


def test_fuzz_a_damaged_file_is_read_or_refused_and_never_sent_anywhere(monkeypatch):
    asked = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *arguments: asked.append(arguments) or [])
    rng = random.Random(7)
    for _ in range(fuzz_count(500)):
        file = bytearray(rng.choice(SAMPLES)[0])
        for _ in range(rng.randrange(4)):
            file[rng.randrange(len(file))] = rng.randrange(256)
        outcome = convert(bytes(file))
        assert isinstance(outcome, Document) or not outcome.traceback
    assert asked == []
