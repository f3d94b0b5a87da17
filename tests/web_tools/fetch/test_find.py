"""The `find` argument of web_fetch."""

import random
import re

import pytest

from quartet_web_tools.convert.documents import Document
from quartet_web_tools.convert.outline import outlined
from quartet_web_tools.errors import WebError
from quartet_web_tools.fetch.finding import MAX_SECTION_LENGTH, find_sections
from stand_ins.web import page
from stand_ins.web_samples import manual, prose
from tests.support import fuzz_count

GUIDE = outlined(
    "",
    "# Lantern guide\n\nWelcome.\n\n"
    "## Install\n\nPick a location.\n\n"
    "### Linux\n\nUse the [package](https://example.com/windows).\n\n"
    "### Windows\n\nRun setup, then set max\\_length or connectTimeout.\n\n"
    "## Café\n\nThe cat sleeps by the 灯台です. Written in C++.",
)


def headings_found(words):
    return re.findall(r"^#+ (.*)", find_sections(GUIDE, words, 0, 5000)[1], re.MULTILINE)


@pytest.mark.parametrize(
    ("words", "headings"),
    [
        ("INSTALL", ["Install", "Linux", "Windows"]),
        ("install, linux", ["Linux"]),
        ("windows", ["Windows"]),
        ("lantern", ["Lantern guide"]),
        ('"max_length"', ["Windows"]),
        ("timeout", ["Windows"]),
        ("cafe", ["Café"]),
        ("cat", ["Café"]),
        ("灯台", ["Café"]),
        ("c++", ["Café"]),
        ("w.ndows", []),
    ],
)
def test_which_sections_match(words, headings):
    assert headings_found(words) == headings


@pytest.mark.parametrize(
    ("text", "words", "is_found"),
    [
        ("It is un**believ**able.", "unbelievable", True),
        ("PRAGMA *schema.***page-size**", "schema.page-size", True),
        ("Call `kiln`.[fire](https://example.com/)()", "kiln.fire", True),
        ("Pass **kwargs or a[0]", "**kwargs a[0]", True),
        ("The *spring*\ntide, at noon", '"Spring tide, at" noon', True),
        ("The spring tide", "“spring tide”", True),
        ("The tide in spring", '"spring tide"', False),
        ("The tide in spring", 'spring "tide', True),
    ],
)
def test_words_and_phrases_are_found_as_a_reader_sees_them(text, words, is_found):
    summary, _ = find_sections(Document("", text), words, 0, 5000)
    assert summary.endswith("with every word") == is_found


def test_a_short_reply_starts_where_the_word_is():
    document = Document("", f"{prose(200)}\n\nThe zeppelin landed.\n\n{prose(200)}")
    text = find_sections(document, "zeppelin", 0, 300)[1]
    assert text.startswith(f"[start_index={document.text.index('The zeppelin')}]\nThe zeppelin")


@pytest.mark.parametrize(
    "head", ["| Plot | Rent |\n| --- | --- |", "|  |  |\n| --- | --- |\n| Plot | Rent |"]
)
@pytest.mark.parametrize("before", ["", "| Other |\n| --- |\n\n## Rents\n\n"])
def test_rows_from_the_middle_of_a_table_come_with_the_names_of_its_columns(before, head):
    rows = "".join(f"\n| plot{number}x | 40 |" for number in range(1000))
    sheet = outlined("", before + head + rows)
    late = find_sections(sheet, "plot900x", 0, 50_000)[1]
    assert late.split("\n")[1] == "[In a table that begins] | Plot | Rent |"
    assert "In a table" not in find_sections(sheet, "plot1x", 0, 50_000)[1]


def test_the_best_partial_match_is_given_and_named_as_such():
    summary, text = find_sections(GUIDE, "setup windows zeppelin", 0, 5000)
    assert summary == "1 of 5 sections, with 2 of the 3 words"
    assert text.startswith(f"[start_index={GUIDE.text.index('### Windows')}] Install > Windows\n")


def test_no_match_offers_the_headings():
    assert "### Linux" in find_sections(GUIDE, "zeppelin", 0, 5000)[1]
    with pytest.raises(WebError, match="no words"):
        find_sections(GUIDE, "?!", 0, 5000)


def test_text_without_headings_is_searched_in_stretches():
    log = "\n".join([prose(20)] * 300 + ["the zeppelin landed"] + [prose(20)] * 300)
    text = find_sections(Document("", log), "zeppelin", 0, 50_000)[1]
    assert "the zeppelin landed" in text
    assert len(text) < MAX_SECTION_LENGTH + 50


async def test_find_reaches_past_the_first_part_without_asking_the_site_again(site, serve):
    url = site.add("/", page(manual(100)))
    async with serve() as tools:
        assert "topic99x" not in await tools.body(url)
        found = await tools.fetch(url, find="topic99x")
    assert "Found: 1 of 101 sections, with every word" in found
    assert re.findall(r"^## .*", found, re.MULTILINE) == ["## Section 99"]
    assert site.targets.count("/") == 1


def test_fuzz_paging_through_matches_gives_each_of_them_once():
    rng = random.Random(4)
    bits = ["\n\n# a\n\n", "\n\n## b\n\n", " 港 ", " word ", "\n", "\n```\n"]
    for _ in range(fuzz_count(500)):
        document = outlined("", "".join(rng.choices(bits, k=rng.randrange(1, 25))))
        start, seen, max_length = 0, 0, rng.randint(5, 120)
        while True:
            text = find_sections(document, "港", start, max_length)[1]
            seen += text.count("港")
            if not (more := re.search(r"\[Truncated\].*=(\d+)", text)):
                break
            assert int(more[1]) > start
            start = int(more[1])
        headed = any("港" in heading.title for heading in document.headings)
        assert headed or seen == document.text.count("港")
