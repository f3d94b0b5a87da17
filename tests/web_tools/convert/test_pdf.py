"""PDFs: pages, tables, forms, links and bookmarks."""

import random
import re
from collections import Counter
from types import SimpleNamespace

import pytest

from quartet_web_tools.arguments import View
from quartet_web_tools.convert.documents import Download
from quartet_web_tools.convert.pdf import convert, pace, reader
from quartet_web_tools.convert.pdf.rows import rows_of
from quartet_web_tools.convert.pdf.words import Word
from stand_ins.web import page
from stand_ins.web_documents import pdf, placed_table
from stand_ins.web_samples import prose
from tests.support import fuzz_count

STATEMENT = [
    ["Date", "Item", "Debit", "Credit", "Balance"],
    ["2026-03-01", "Wet clay", "40.00", "", "960.00"],
    ["2026-03-02", "Refund", "", "40.00", "1,000.00"],
    ["2026-03-03", "Glaze", "12.50", "", "987.50"],
]


def read(file, **view):
    return convert(Download("http://a.test/", "pdf", "", file, View(**view)))


def table_in(text):
    rows = [line.split("|")[1:-1] for line in text.split("\n") if line.startswith("|")]
    return [row for row in rows if set(row) != {"-"}]


def field(y, entries):
    return f"/Subtype /Widget /Rect [200 {y - 3} 300 {y + 10}] {entries}"


async def test_a_pdf_becomes_text_by_page_whatever_its_label(site, serve):
    report = pdf([["High tide at 6", "A well-", "known café"], [], ["Low tide at noon"]])
    async with serve() as tools:
        for content_type in ("application/pdf", "application/octet-stream", "text/html"):
            url = site.add("/", page(report, content_type))
            assert await tools.fetch(url) == (
                f"Title: A sample report\nURL: {url}\n"
                "Note: no text on 1 of 3 pages (scans are not read)\n\n"
                "## Page 1\n\nHigh tide at 6\nA well-known\ncafé\n\n"
                "## Page 2\n\n[No text on this page]\n\n## Page 3\n\nLow tide at noon"
            )
        assert (await tools.body(url, find="noon")).endswith("## Page 3\n\nLow tide at noon")
        assert await tools.body(f"{url}#page=3&zoom=50") == "## Page 3\n\nLow tide at noon"
        assert "#page=4 is not in this text" in await tools.fetch(f"{url}#page=4")


async def test_a_pdf_may_follow_a_scripts_warning(site, serve):
    download = page(b"Warning: line 3\n" + pdf([["High tide"]]), "application/octet-stream")
    async with serve() as tools:
        assert await tools.body(site.add("/", download)) == "## Page 1\n\nHigh tide"


async def test_an_unreadable_pdf_says_why(site, serve):
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ({'o' * 32}) /U ({'u' * 32}) >>"
    cases = [(pdf([[]]), "scan"), (b"%PDF-1.4 and no more", "damaged")]
    cases.append((pdf([["hidden"]], trailer=lock), "password"))
    async with serve() as tools:
        for file, cause in cases:
            assert cause in await tools.fetch_error(site.add("/", page(file, "application/pdf")))


async def test_find_sees_through_a_hyphen_at_the_end_of_a_line(site, serve):
    url = site.add("/", page(pdf([["A steady tempera-", "ture all night"]]), "application/pdf"))
    async with serve() as tools:
        assert "with every word" in await tools.fetch(url, find="temperature")


@pytest.mark.parametrize("spacing", [14, 45])
@pytest.mark.parametrize("order", ["by row", "by column"])
def test_a_debit_and_a_credit_keep_their_columns(order, spacing):
    cells = placed_table(STATEMENT, spacing=spacing)
    if order == "by column":
        cells.sort(key=lambda cell: cell[0])
    assert table_in(read(pdf([cells])).text) == STATEMENT


@pytest.mark.parametrize("rest", [[1, 3], [2], [1, 2, 2]])
def test_a_table_keeps_its_columns_on_a_page_without_headings(rest):
    continued = [STATEMENT[index] for index in rest]
    file = pdf([placed_table(STATEMENT), placed_table(continued)])
    assert table_in(read(file).text) == STATEMENT + continued


def test_a_heading_on_the_left_joins_its_figures_on_the_right():
    cells = [(50, 700, "Item"), (200, 700, "Sum"), (50, 686, "Clay"), (260, 686, "40")]
    assert table_in(read(pdf([cells])).text) == [["Item", "Sum"], ["Clay", "40"]]


def test_a_centred_heading_is_not_put_over_the_next_column():
    headings = [(85, 700, "Town"), (300, 700, "Sum")]
    row = [(50, 686, "Ely"), (200, 686, "Clay"), (300, 686, "40")]
    assert table_in(read(pdf([headings + row])).text) == [
        ["", "Town", "", "Sum"],
        ["Ely", "", "Clay", "40"],
    ]


def test_a_footnote_mark_does_not_part_a_label_from_its_figures():
    label = [Word("Clay", 50, 70, 700, 710), Word("9", 70, 73, 705, 711)]
    figures = [Word("(wet)", 75, 100, 700, 710), Word("40", 200, 210, 700, 710)]
    [row] = rows_of([label, figures])
    assert [cell.text for cell in row.cells] == ["Clay 9 (wet)", "40"]


def test_headings_stay_in_their_table_when_a_tall_cell_is_drawn_before_its_rows():
    headings = [(50, 700, "Kind"), (170, 700, "Item"), (300, 700, "Sum")]
    tall_cell = [(50, 650, "Clay")]
    rows = [(120, 680, "Red"), (300, 680, "4"), (120, 665, "White and grey"), (300, 665, "5")]
    assert table_in(read(pdf([headings + tall_cell + rows])).text)[0] == ["Kind", "Item", "Sum"]


def test_lists_and_two_columns_of_prose_are_no_tables():
    steps = [["1.", "Wedge the clay"], ["2.", "Centre it"]]
    assert read(pdf([placed_table(steps)])).text.endswith("1. Wedge the clay\n2. Centre it")
    lines = [prose(5, seed) for seed in range(60)]
    columns = [(50 + 270 * (n // 30), 700 - 14 * (n % 30), line) for n, line in enumerate(lines)]
    assert read(pdf([columns])).text.split("\n")[2:] == lines


def test_form_values_stand_beside_their_labels():
    labels = [(50, 700, "Name"), (50, 680, "Member"), (50, 660, "Smoker"), (50, 640, "Colour")]
    states = "/AP << /N << /Yes 3 0 R /Off 3 0 R >> >>"
    options = "/Opt [[(r) (Red)] [(g) (Green)]]"
    fields = [
        field(700, "/FT /Tx /T (name) /V (Sample Person)"),
        field(680, f"/FT /Btn /T (member) /V /Yes /AS /Yes {states}"),
        field(660, f"/FT /Btn /T (smoker) /V /Off /AS /Off {states}"),
        field(640, f"/FT /Ch /Ff 131072 /T (c) /TU (colour) /V (g) {options}"),
    ]
    assert table_in(read(pdf([labels], annotations=fields)).text) == [
        ["Name", "[name: Sample Person]"],
        ["Member", "[member: ticked (Yes)]"],
        ["Smoker", ""],
        ["Colour", "[colour: Green]"],
    ]


def test_a_scan_with_a_comment_still_says_that_it_was_not_read():
    document = read(pdf([[]], annotations=["/Subtype /Text /Rect [9 9 20 20] /Contents (Paid)"]))
    assert document.text.endswith("[No text on this page]\n[comment: Paid]")
    assert "scans are not read" in document.notes[0]


def test_a_link_keeps_its_address_unless_links_is_false():
    link = "/Subtype /Link /Rect [70 733 125 746] /A << /S /URI /URI (https://example.com/a b) >>"
    file = pdf([["Use the renewal today"]], annotations=[link])
    assert read(file).text.endswith("Use [the renewal](https://example.com/a%20b) today")
    assert read(file, links=False).text.endswith("Use the renewal today")


def test_bookmarks_become_headings_to_jump_to():
    pages = [["Preface", "1.2 Neap tides", "They are small."], ["A picture"]]
    document = read(pdf(pages, bookmarks=[("Neap tides", 0), ("Charts", 1)]))
    jumps = {each.title: document.text[each.offset :].split("\n")[0] for each in document.headings}
    assert jumps == {
        "Page 1": "## Page 1",
        "Neap tides (page 1)": "### 1.2 Neap tides",
        "Page 2": "## Page 2",
        "Charts (page 2)": "### Charts",
    }


def test_a_broken_title_does_not_cost_the_text():
    half_a_character = r"\376\377\330\000\000A"
    assert read(pdf([["High tide"]], title=half_a_character)).text.endswith("High tide")


def test_the_dots_of_a_table_of_contents_are_shortened():
    assert read(pdf([["Tides" + " ." * 40 + " 12"]])).text.endswith("\nTides ... 12")
    rows = [[name + "." * 12, "4", "5"] for name in ("A", "B")]
    assert table_in(read(pdf([placed_table(rows)])).text)[0] == ["A... ", "4", "5"]


@pytest.mark.parametrize(
    ("seconds_to_read_a_page", "arranged_pages"), [(0.01, 100), (0.05, 34), (0.18, 2)]
)
def test_a_slow_pdf_ends_in_time_as_plain_text(monkeypatch, seconds_to_read_a_page, arranged_pages):
    clock = SimpleNamespace(now=0.0)

    def taking(seconds, function):
        def slowed(*arguments):
            clock.now += seconds
            return function(*arguments)

        return slowed

    monkeypatch.setattr(pace, "time", SimpleNamespace(time=lambda: clock.now))
    monkeypatch.setattr(reader, "PageText", taking(seconds_to_read_a_page, reader.PageText))
    monkeypatch.setattr(reader, "rows_of", taking(3 * seconds_to_read_a_page, reader.rows_of))
    file = pdf([placed_table(STATEMENT)] * 100)
    document = convert(Download("http://a.test/", "pdf", "", file, deadline=20))

    assert clock.now < 20
    assert table_in(document.text) == STATEMENT * arranged_pages
    assert document.text.count("Glaze") == 100
    is_cut_short = arranged_pages < 100
    assert (f"from page {arranged_pages + 1} on" in "".join(document.notes)) == is_cut_short


def test_fuzz_no_word_is_lost_wherever_it_stands():
    rng = random.Random(6)
    for _ in range(fuzz_count(200)):
        places = [(x, y) for x in range(20, 560, 45) for y in range(500, 700, 11)]
        words = [
            (x + rng.randrange(8), y, rng.choice([f"w{number}", f"{number + 1000}"]))
            for number, (x, y) in enumerate(rng.sample(places, rng.randrange(1, 80)))
        ]
        if rng.random() < 0.5:
            words.sort(key=lambda word: (-word[1], word[0]))
        found = Counter(re.findall(r"w\d+|\d{4}", read(pdf([words, words])).text))
        assert found == {text: 2 for _, _, text in words}
