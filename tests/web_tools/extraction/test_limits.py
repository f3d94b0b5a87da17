"""Markup past a limit is refused before it is parsed, and sloppy markup is not."""

import pytest

from quartet_web_tools.extraction import UnreadablePage
from quartet_web_tools.extraction.nesting import MAX_DEPTH, MAX_ELEMENTS, check_nesting
from tests.web_tools.extraction.pages import markdown


def test_depth_just_under_and_just_over():
    assert markdown("<div>" * MAX_DEPTH + "deep") == "deep"
    with pytest.raises(UnreadablePage, match="nest more than 20,000 deep"):
        markdown("<div>" * (MAX_DEPTH + 1) + "deep")


def test_elements_just_under_and_just_over():
    check_nesting("<br>" * MAX_ELEMENTS)
    with pytest.raises(UnreadablePage, match="more than 500,000 elements"):
        check_nesting("<br>" * (MAX_ELEMENTS + 1))


def test_total_depth_just_under_and_just_over():
    check_nesting("<div>" * 10_000 + "<br>" * 35_000)
    with pytest.raises(UnreadablePage, match="too many tags that nest"):
        check_nesting("<div>" * 10_000 + "<br>" * 35_001)


@pytest.mark.parametrize(
    "unit",
    [
        *("<div>", "<B>", "<x-y>", "<div/>", "<ul><li>", "<table><tr><td>", "<svg>", "<dl><dd>"),
        *("<div></span>", "<span><div></span>", "<div><!--</div>-->", '<div a="></div>">'),
        *("<div><script></div></script>", "<b><div></b>", "<x-y><section></x-y>"),
    ],
)
def test_every_way_of_nesting_is_refused(unit):
    with pytest.raises(UnreadablePage, match="nest"):
        markdown(unit * 100_000)


def test_formatting_that_the_parser_would_copy_into_every_paragraph_is_refused():
    with pytest.raises(UnreadablePage, match="elements"):
        markdown("<p>" + "".join(f"<b id={n}>" for n in range(2_000)) + "<p>a" * 2_000)


@pytest.mark.parametrize(
    "unit",
    [
        *("<p>a", "<li>a", "<dt>a<dd>b", "<option>a", "<a name=x>a", "<br>"),
        *(
            "<tr><td><font size=2>a<td><b>b",
            "<p><font color=red>a",
            "<li><span>a",
            "<b><i>a</b></i>",
        ),
        *("<svg><path/></svg>", "<font><p>a</font>"),
    ],
)
def test_unclosed_tags_that_do_not_nest_are_accepted(unit):
    check_nesting("<table>" + unit * 30_000)


def test_an_unclosed_wrapper_for_each_post_keeps_its_structure():
    text = markdown("".join(f"<div><h2>Post {n}</h2><p>It says <b>{n}</b>." for n in range(3_000)))
    assert text.count("## Post") == 3_000
    assert text.endswith("It says **2999**.")


@pytest.mark.parametrize("unit", ["<blockquote>", "<ul><li>", "<b>", "<table><tr><td>", "<code>"])
def test_structure_deeper_than_python_recurses_keeps_its_text(unit):
    assert "deep" in markdown(unit * 2_000 + "deep")


def test_spans_cannot_inflate_a_table():
    row = "<tr><td colspan=99999 rowspan=99999>a<td>b"
    assert len(markdown(f"<table>{row * 50}</table>")) < 50_000
