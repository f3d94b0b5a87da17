"""Search, lists and their pages."""

import random
import sqlite3

import pytest

from quartet_notes import limits
from quartet_notes.language import snippets, words
from quartet_notes.storage import schema
from tests.notes.support import (
    call,
    refusal,
    text_of,
    titles,
)
from tests.support import fuzz_count

NOTES = {
    "Taxes": "The return is due on 15 April.",
    "Small talk": "What is it that you do? What's the thing that they did there?",
    "Exercise": "She runs by the river and studies on Sundays.",
    "Paris": "Le café près de l'hôtel. Straße. Ødegård in Łódź. ﬁnance ＷＩＦＩ",
    "Templates": "In C++17, prefer concepts.",
    "Records": "In C#, prefer records.",
    "Pointers": "In C, prefer arrays.",
    "Joined": "Use foo-bar before the long and tedious release.",
    "Apart": "bar, then foo",
    "Warning": "Don't touch the red lever.",
    "Japanese": "明日の会議は東京で行います。コーヒーを買う。",
    "Chinese": "我的猫在北京，用Python写代码。",
    "Korean": "내일 서울에서 회의가 있습니다",
    "Thai": "พรุ่งนี้มีประชุมที่กรุงเทพ",
    "Hindi": "कल दिल्ली में बैठक है",
    "Russian": "Встреча в Москве, ёлка",
    "Cluster": "Upgrade Kubernetes. Shipped🎉",
    "Helpdesk": "Ring IT on extension 4417.",
}


@pytest.fixture
async def search(book):
    for title, content in NOTES.items():
        await book.save(title, content)

    async def search(question):
        return [note.title for note in (await book.search(question, limit=20)).notes]

    return search


async def test_questions_find_only_the_note_meant(search):
    meant = {
        "Taxes": ["what's due?", "What’s due", "when are my taxes due"],
        "Exercise": ["running", "study"],
        "Paris": ["CAFE", "hotel", "pre\u0300s", "strasse", "odegard", "lodz", "finance", "wifi"],
        "Templates": ["C++"],
        "Records": ["c#"],
        "Warning": ["don't", "don’t"],
        "Japanese": ["東京", "ｺｰﾋｰ"],
        "Chinese": ["猫", "python", "代码"],
        "Korean": ["서울", "회의"],
        "Hindi": ["दिल्ली"],
        "Russian": ["МОСКВЕ", "елка"],
        "Cluster": ["kuber", "🎉", "shipped"],
    }
    for title, questions in meant.items():
        for question in questions:
            assert await search(question) == [title], question


async def test_the_best_match_comes_first(search):
    first = {
        "foo-bar": "Joined",
        '"foo bar"': "Joined",
        "会議はどこですか": "Japanese",
        "我的猫在哪里": "Chinese",
        "ประชุม": "Thai",
        "what is the number for IT": "Helpdesk",
        "prefer c++": "Templates",
    }
    for question, title in first.items():
        assert (await search(question))[0] == title, question


@pytest.mark.parametrize("question", ['"', "*", "(", "-", "^", " ", "\0", "zebra:", "NEAR(x1 x2)"])
async def test_search_syntax_is_only_text(search, question):
    assert await search(question) == []


async def test_operators_are_words(search):
    assert set(await search("AND")) == {"Exercise", "Joined"}
    assert await search("NOT lever") == ["Warning"]


async def test_titles_outrank_text_and_the_exact_title_leads(client):
    await call(client, "save_note", title="Misc", content="budget " * 30)
    await call(client, "save_note", title="Budget", content="other words " * 200)
    await call(client, "save_note", title="Garden plan", content="some words here")
    await call(client, "save_note", title="Some words", content="garden plan here")
    assert titles(await call(client, "search_notes", query="budget")) == ["Budget", "Misc"]
    assert titles(await call(client, "search_notes", query="garden"))[0] == "Garden plan"


async def test_the_snippet_is_the_matching_passage_as_written(client):
    filler = "Nothing of interest here. " * 400
    text = f"{filler}Zoë studied at the Café.\n{filler}"
    await call(client, "save_note", title="Long", content=text)
    for query in ("cafe", "studies"):
        [found] = (await call(client, "search_notes", query=query))["notes"]
        assert found["snippet"].startswith("…Zoë studied at the Café.")
        assert len(found["snippet"]) <= snippets.LENGTH + 2


async def test_the_snippet_prefers_the_text_to_the_front_matter(client):
    await call(client, "save_note", title="N", content="---\nalias: otter seal\n---\nAn otter.")
    [found] = (await call(client, "search_notes", query="otter"))["notes"]
    assert found["snippet"] == "An otter."
    [found] = (await call(client, "search_notes", query="seal"))["notes"]
    assert "seal" in found["snippet"]


async def test_search_follows_edits(client):
    await call(client, "save_note", title="Pet", content="walrus")
    await call(client, "edit_note", title="Pet", old_text="walrus", new_text="otter")
    assert titles(await call(client, "search_notes", query="walrus")) == []
    assert titles(await call(client, "search_notes", query="otter")) == ["Pet"]


async def test_a_tag_finds_the_tags_nested_under_it(client):
    tagged = {"a": ["Work"], "b": ["work/x", "work/y"], "c": ["workshop"], "d": ["work-out"]}
    for title, tags in tagged.items():
        await call(client, "save_note", title=title, content="same", tags=tags)
    listed = await call(client, "list_notes", tag="#WORK")
    assert (titles(listed), listed["total"]) == (["b", "a"], 2)
    assert sorted(titles(await call(client, "search_notes", query="same", tag="work"))) == [
        "a",
        "b",
    ]
    assert titles(await call(client, "search_notes", query="workshop")) == ["c"]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("list_notes", {}),
        ("list_notes", {"order": "title", "tag": "t"}),
        ("search_notes", {"query": "same"}),
        ("search_notes", {"query": "sam"}),
    ],
)
async def test_pages_hold_every_note_once(client, tool, arguments):
    names = [f"Note {n:02}" for n in range(12)]
    for name in names:
        await call(client, "save_note", title=name, content="same", tags=["t"])
    pages = [await call(client, tool, limit=4, **arguments)]
    while cursor := pages[-1].get("next_cursor"):
        pages.append(await call(client, tool, limit=4, cursor=cursor, **arguments))
    assert len(pages) == 3
    seen = [title for page in pages for title in titles(page)]
    assert seen == (names if "order" in arguments else names[::-1])
    assert "not from this list" in await refusal(client, tool, cursor="nonsense", **arguments)
    other = arguments | {"tag": "other", "cursor": pages[0]["next_cursor"]}
    assert "not from this list" in await refusal(client, tool, **other)


async def test_deleting_between_pages_skips_nothing(client):
    for name in "abcd":
        await call(client, "save_note", title=name, content="")
    first = await call(client, "list_notes", limit=2)
    await call(client, "delete_note", title="d")
    assert titles(await call(client, "list_notes", cursor=first["next_cursor"])) == ["b", "a"]


async def test_query_limit(client):
    await call(client, "save_note", title="Pet", content="otter")
    query = "otter".rjust(limits.QUERY_CHARACTERS)
    assert titles(await call(client, "search_notes", query=query)) == ["Pet"]
    assert "2,000" in await refusal(client, "search_notes", query=query + "s")


@pytest.mark.parametrize(("place", "found"), [(200, ["Pet"]), (201, [])])
async def test_only_the_first_200_terms_count(client, place, found):
    await call(client, "save_note", title="Pet", content="the otter")
    query = " ".join([*(f"word{number}" for number in range(1, place)), "otter"])
    assert titles(await call(client, "search_notes", query=query)) == found


def test_fuzz_no_question_is_a_syntax_error_and_a_text_finds_itself():
    index = sqlite3.connect(":memory:")
    index.execute(next(statement for statement in schema.INDEX if "fts5" in statement))
    pieces = [*"\"'’*^:(){}+-#., \n\\éß東京の한ก\u0301\u0e49🎉½", "AND", "NEAR", "c", "n't", "runs"]
    rng = random.Random(2)
    for _ in range(fuzz_count(2000)):
        text = "".join(rng.choices(pieces, k=rng.randrange(8))) + chr(rng.randrange(1, 0xD800))
        query = words.parse(text + " end9")
        index.execute("INSERT INTO search (content) VALUES (?)", [words.searchable(text + " end9")])
        for expression in (query.exact, query.loose):
            assert index.execute("SELECT 1 FROM search(?)", [expression]).fetchall(), text
        index.execute("SELECT 1 FROM search(?)", [query.neighbours]).fetchall()
        assert len(snippets.excerpt(text, snippets.beginnings(query))) <= len(text) + 1
        index.rollback()
    index.close()


async def test_a_short_prefix_matches_with_or_without_its_hyphen(book):
    await book.save("Router", "Nothing of interest here. " * 20 + "The Wi-Fi key is on the back.")
    await book.save("Contacts", "\nHer email is new.")
    [router] = (await book.search("wifi", limit=5)).notes
    [contacts] = (await book.search("e-mail", limit=5)).notes
    assert router.snippet == "…The Wi-Fi key is on the back."
    assert contacts.snippet == "Her email is new."


@pytest.mark.parametrize(
    ("question", "meant", "other"),
    [
        ("where is the credit card?", "credit card, school", "card, school credit"),
        ("Otters or seals? Where do otters sleep?", "otters swim", "seals swim"),
    ],
    ids=["words that stand together", "a word that is asked twice"],
)
async def test_what_the_question_stresses_breaks_a_tie(book, search, question, meant, other):
    await book.save("Older", meant)
    await book.save("Newer", other)
    assert await search(question) == ["Older", "Newer"]


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Купить новую лопату", "лопата"),
        ("Wir haben die Häuser gesehen und das ist nicht alles.", "Haus"),
        ("Nous avons acheté des chevaux pour la ferme", "cheval"),
        ("Compramos las canciones para el niño", "canción"),
        ("Kupiłem nową łopatę", "łopata"),
        ("أرض للبيع", "ارض"),
        ("ذهبت إلى المدرسة", "مدرسة"),
        ("سافرنا بالسيارة", "سيارات"),
        ("دفعت فاتورة الماء", "الفاتورة"),
        ("خرید کتاب", "كتاب"),
        ("موعد الاجتمـــاع", "الاجتماع"),
        ("Купити мʼясо", "м'ясо"),
        ("Ring Søren", "soren"),
    ],
)
async def test_other_forms_and_spellings_match(book, text, question):
    await book.save("One", text)
    await book.save("Two", "Nothing that is of any interest")
    page = await book.search(question, limit=5)
    assert ([note.title for note in page.notes], page.remark) == (["One"], None)


async def test_a_typo_is_corrected_and_the_reply_says_so(client):
    await call(client, "save_note", title="Taxes", content="Keep the receipt for that boiler.")
    result = await client.call_tool("search_notes", {"query": "reciept"})
    assert titles(result["structuredContent"]) == ["Taxes"]
    assert 'searched for "receipt"' in text_of(result)
    assert await call(client, "search_notes", query="zeppelin") == {"notes": []}
