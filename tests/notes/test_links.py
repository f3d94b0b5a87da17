"""Names, links, sections, tags in the text and filters. They work alike in both modes."""

import datetime

import pytest

from tests.notes.support import call, refusal, titles

NOTES = {
    "Work/Shed": "---\naliases: [Hut]\n---\n# Shed\n\n## Tasks\n- [ ] buy felt\n\n## Log\nBegun.",
    "Work/Plan": "See [[shed#Log|the log]], [it](Shed.md), `[[Shed]]` and [[Nobody]]. #urgent",
    "Old/Plan": "Once [[Hut]], then [[Work/Shed]].\n```\n[[Shed]]\n```\n",
    "Old/Diary": "Read [[Plan]].",
}


@pytest.fixture
async def client(either):
    for title, text in NOTES.items():
        await call(either, "save_note", title=title, content=text)
    return either


async def texts(client):
    listed = titles(await call(client, "list_notes"))
    return {title: (await call(client, "read_note", title=title))["content"] for title in listed}


async def test_a_note_opens_by_any_name_that_fits_only_it(client):
    for name in ("shed", "Shed.md", "work/shed", "Hut"):
        assert (await call(client, "read_note", title=name))["title"] == "Work/Shed"
    assert '"Old/Plan", "Work/Plan"' in await refusal(client, "delete_note", title="Plan")


async def test_deleting_twice_does_not_go_on_to_a_namesake(client):
    await call(client, "save_note", title="Top", content="")
    await call(client, "save_note", title="Old/Top", content="")
    for _ in range(2):
        assert (await call(client, "delete_note", title="Top"))["title"] == "Top"
    assert (await call(client, "restore_note", title="Top"))["title"] == "Top"
    assert 'also fits "Old/Top"' in (await call(client, "read_note", title="Top"))["remark"]


async def test_links_and_backlinks(client):
    plan = await call(client, "read_note", title="Work/Plan")
    assert (plan["links"], plan["unresolved_links"]) == (["Work/Shed"], ["Nobody"])
    assert "backlinks" not in plan  # the diary means the plan beside it
    assert (await call(client, "read_note", title="Shed"))["backlinks"] == ["Old/Plan", "Work/Plan"]


async def test_a_rename_updates_links_outside_code_and_can_be_undone(client):
    done = await call(client, "edit_note", title="Shed", new_title="Yard/Big barn")
    assert done["remark"] == "Updated the links in 2 notes."
    after = await texts(client)
    assert after["Work/Plan"].startswith(
        "See [[Big barn#Log|the log]], [it](../Yard/Big%20barn.md), `[[Shed]]`"
    )
    assert after["Old/Plan"] == "Once [[Hut]], then [[Yard/Big barn]].\n```\n[[Shed]]\n```\n"
    await call(client, "restore_note", title="Big barn")
    assert await texts(client) == NOTES


async def test_a_rename_takes_over_no_link_and_breaks_none(client):
    await call(client, "edit_note", title="Old/Plan", new_title="Attic/Plan")
    await call(client, "edit_note", title="Work/Plan", new_title="Old/Plan")
    assert (await call(client, "read_note", title="Diary"))["links"] == ["Attic/Plan"]
    assert "[it](../Work/Shed.md)" in (await texts(client))["Old/Plan"]
    assert "would break" in await refusal(client, "edit_note", title="Shed", new_title="C# shed")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("---\nup: '[[Shed]]'\n---\n'[[Shed]]'", "---\nup: '[[Al''s hut]]'\n---\n'[[Al's hut]]'"),
        ("[a](./Shed.md) [[ Shed ]]", "[a](./Al's%20hut.md) [[ Al's hut ]]"),
        ('  [a]: <Shed.md> "Shed"', '  [a]: <Al\'s hut.md> "Shed"'),
        ("`a\nb` [[Shed]] `c\n[[Shed]]`", "`a\nb` [[Al's hut]] `c\n[[Shed]]`"),
        ("- `a\n- [[Shed]] `b\n\n[[Shed]] `", "- `a\n- [[Al's hut]] `b\n\n[[Al's hut]] `"),
    ],
)
async def test_a_renamed_link_keeps_its_form_and_still_leads_there(client, before, after):
    await call(client, "save_note", title="Work/Index", content=before)
    await call(client, "edit_note", title="Shed", new_title="Work/Al's hut")
    index = await call(client, "read_note", title="Index")
    assert (index["content"], index["links"]) == (after, ["Work/Al's hut"])
    assert "unresolved_links" not in index


async def test_a_moved_note_keeps_its_relative_wikilinks(client):
    await call(client, "save_note", title="Work/Index", content="[[./Shed]]")
    await call(client, "edit_note", title="Index", new_title="Old/Index")
    assert (await texts(client))["Old/Index"] == "[[../Work/Shed]]"


async def test_literal_text_is_found_whatever_its_line_ends_and_unicode_form(either):
    await call(either, "save_note", title="N", content="Cafe\u0301 menu\r\nSoup")
    [found] = (await call(either, "list_notes", contains="caf\u00e9 menu\nsoup"))["notes"]
    assert found["snippet"] == "Cafe\u0301 menu"


async def test_sections(client):
    await call(client, "edit_note", title="Shed", section="tasks", append="- [ ] paint")
    tasks = await call(client, "read_note", title="Shed", section="## Tasks")
    assert tasks["content"] == "## Tasks\n- [ ] buy felt\n- [ ] paint\n\n"
    assert '"Tasks", "Log"' in await refusal(client, "read_note", title="Shed", section="Costs")
    edit = {"title": "Shed", "section": "Log", "old_text": "felt", "new_text": ""}
    assert "not in the section" in await refusal(client, "edit_note", **edit)
    outline = (await call(client, "read_note", title="Shed", max_length=5))["outline"]
    assert [each["heading"] for each in outline] == ["# Shed", "## Tasks", "## Log"]
    log = await call(client, "read_note", title="Shed", start_index=outline[-1]["start_index"])
    assert log["content"] == "## Log\nBegun."


async def test_filters_and_the_overview(client):
    async def listed(**filters):
        return titles(await call(client, "list_notes", order="title", **filters))

    today = datetime.date.today()
    assert await listed(folder="work/") == ["Work/Plan", "Work/Shed"]
    assert await listed(links_to="Hut", folder="Old") == ["Old/Plan"]
    assert await listed(links_to="Nobody") == await listed(tag="urgent") == ["Work/Plan"]
    assert len(await listed(since=str(today - datetime.timedelta(1)), until=str(today))) == 4
    assert await listed(since=str(today + datetime.timedelta(1))) == []
    assert "such as" in await refusal(client, "list_notes", since="last week")
    [task] = (await call(client, "list_notes", contains="- [ ]"))["notes"]
    assert task["snippet"] == "- [ ] buy felt"
    overview = {"notes": 4, "trash": 0, "tags": {"urgent": 1}, "folders": {"Old": 2, "Work": 2}}
    assert await call(client, "notes_overview") == overview


async def test_tags_in_the_text_count(either):
    await call(either, "save_note", title="N", content="---\ntags: [a]\n---\n#b", tags=["c"])
    assert sorted((await call(either, "read_note", title="N"))["tags"]) == ["a", "b", "c"]
    assert "still has #b" in (await call(either, "edit_note", title="N", tags=["d"]))["remark"]
    assert (await call(either, "read_note", title="N"))["tags"] == ["d", "b"]
