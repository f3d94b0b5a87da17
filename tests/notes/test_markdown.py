"""Markdown files as people and their editors save them."""

import random

import pytest

from quartet_notes.markdown import document as markdown
from quartet_notes.markdown.document import Document
from quartet_notes.markdown.meaning import meaning_of
from quartet_notes.model import names
from tests.support import fuzz_count


def read(data):
    return markdown.parse(markdown.decode(data)[0])


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings_and_line_endings(encoding, newline):
    text = "---\ntitle: Café\ntags: [été]\n---\n\nIt’s a crème brûlée.\n".replace("\n", newline)
    assert read(text.encode(encoding)) == Document("Café", ["été"], "It’s a crème brûlée.\n", {})


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("明日の会議は東京で行います。", "cp932"),
        ("明天的会议在北京举行。", "gb18030"),
        ("내일 회의는 서울에서 열립니다", "cp949"),
        ("Привет, это заметка о встрече", "cp1251"),
        ("Привет, это заметка о встрече", "koi8-r"),
        ("明日の会議は東京で行います。", "euc-jp"),
        ("Spotkanie w środę: kupić mąkę, masło i żółty ser.", "cp1250"),
        ("Spotkanie w środę: kupić mąkę, masło i żółty ser.", "iso8859-2"),
        ("Schůzka ve středu, přinést účty a smlouvu.", "cp1250"),
        ("Η συνάντηση είναι την Τετάρτη το πρωί.", "cp1253"),
        ("Toplantı çarşamba sabahı, faturaları değiştir.", "cp1254"),
        ("הפגישה תתקיים ביום רביעי בבוקר", "cp1255"),
        ("الاجتماع يوم الأربعاء في الصباح", "cp1256"),
        ("Susitikimas trečiadienį, reikia atnešti sąskaitų.", "cp1257"),
        ("พรุ่งนี้มีประชุมที่กรุงเทพ", "cp874"),
        ("The rent is £950 a month, and is due on the first.", "cp1252"),
        ("A naïve résumé costs £5.", "cp1252"),
        ("La reunión es mañana por la tarde.", "cp1252"),
        pytest.param("plain " * 50_000 + "é", "utf-8", id="one accent at the very end"),
        ("\x1b[31mé\x1b[0m", "utf-8"),
        ("x", "utf-8"),
        ("", "utf-8"),
    ],
)
def test_other_scripts(text, encoding):
    assert read(text.encode(encoding)).content == text


@pytest.mark.parametrize(
    "entry",
    [
        "tags: [one, no]",
        "tags:\n  - one\n  - no",
        "tags:\n- one\n- 'no'",
        "tags:\n\t- one\n\t- no",
        "Tags: one, no",
        "tag: one no",
        "tags: #one #no",
        "tags:\n  - #one\n  - #no",
        "tags:\n  - one  # the first\n  - no",
        'tags: ["#one", "#no"]',
        "tags: [#one, #no]",
        "tags: [\n  one,\n  no\n]",
    ],
)
def test_ways_to_write_tags(entry):
    document = markdown.parse(f"---\n{entry}\n---\nText")
    assert (names.clean_tags(document.tags), document.content) == (["one", "no"], "Text")


@pytest.mark.parametrize("title", ["007", "2026-09-14", "Plan: part 2", "Bug #12", "null"])
def test_a_title_stays_as_typed(title):
    assert markdown.parse(f"---\ntitle: {title}\n---\n").title == title


@pytest.mark.parametrize(
    "text",
    [
        "---\nA rule, not front matter\n---\nText",
        "---\ntitle: never closed\n",
        "---\ntitle: {{title}}\naliases: [x\n---\nText",
        pytest.param("---\ntags: " + "[" * 5000 + "\n---\nText", id="absurd nesting"),
        pytest.param(f"---\ntitle: {'x' * 301}\n---\nText", id="a title past the limit"),
        pytest.param(f"---\ntags: [{'x' * 101}]\n---\nText", id="a tag past the limit"),
        "---\nbook:\n  title: Nested\n---\nText",
    ],
)
def test_what_is_not_understood_stays_in_the_text(text):
    assert markdown.parse(text) == Document(None, [], text, {})


@pytest.mark.parametrize("nothing", ["", "null", "~", "[]"])
def test_ways_to_write_no_tags(nothing):
    assert markdown.parse(f"---\ntags: {nothing}\n---\nText") == Document(None, [], "Text", {})


def test_other_entries_stay_as_written_and_rejoin_the_front_matter():
    document = markdown.parse("---\ndue:   2026-01-02 # firm\ntitle: T\naliases:\n- x\n---\nText")
    assert document.content == "---\ndue:   2026-01-02 # firm\naliases:\n- x\n---\nText"
    assert markdown.render(document).count(b"---") == 2


def test_inline_tags():
    text = (
        "# Heading\n#todo, #work/acme. #日本語。 #1984 #ff8800 C# a#b http://x/#y [[N#part]]\n"
        "`a #code` and\n```c\n#include <x>\n```\n#last [the #rules](x.md)\n\n    #indented"
    )
    assert meaning_of(text).hashtags == ["todo", "work/acme", "日本語", "last"]


@pytest.mark.parametrize(
    "embed",
    [
        "![[my pic (1).png]]",
        "![[my pic (1).png|300]]",
        "![[my pic (1).png#outline]]",
        "| ![[my pic (1).png\\|300]] |",
        "![alt](my%20pic%20%281%29.png?raw=1)",
        '![alt](my pic (1).png "A title")',
        "![](<my pic (1).png>)",
        "![alt][x]\n\n[x]: my%20pic%20(1).png",
        '<img width="9" src="my pic (1).png">',
    ],
)
def test_ways_to_embed(embed):
    others = "[[a.png]] ![](https://example.com/a.png) `![[code.png]]`\n"
    assert meaning_of(others + embed).embedded_names() == ["my pic (1).png"]


def test_fuzz_any_text_parses_and_any_note_reads_back_exactly():
    pieces = [
        *"\n\n\r\t #:-[]{}'\"`&*!|é\x1b\x85\u2028\ufeff",
        "---\n",
        "title: ",
        "tags: ",
        "a: b\n",
    ]
    pieces += ["quartet-notes: ", "![[a.png]]", "...\n"]
    rng = random.Random(6)
    for _ in range(fuzz_count(500)):
        start = rng.choice(["", "---\n"])
        text = (
            start + "".join(rng.choices(pieces, k=rng.randrange(12))) + rng.choice(["", "\n---\n"])
        )
        assert meaning_of(markdown.parse(text).content).embedded_names() in ([], ["a.png"])
        name = names.clean_title("x" + "".join(rng.choices(" #:-[]'\"é🙂", k=rng.randrange(5))))
        document = Document(name, rng.choice([[], [name]]), text, rng.choice([{}, {name: name}]))
        assert read(markdown.render(document)) == document
