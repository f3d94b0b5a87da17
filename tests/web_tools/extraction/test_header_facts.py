"""The author, the date, the next page and the place of a fragment, as the page declares them."""

import json

import pytest

from quartet_web_tools.extraction import extract, refresh_target
from tests.web_tools.extraction.pages import OPENING, URL, article


def with_head(head, body=""):
    return extract(article(body).replace("</head>", f"{head}</head>"), URL)


def json_ld(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


@pytest.mark.parametrize(
    ("head", "body"),
    [
        ('<meta name="author" content="A. Keeper"><meta name="date" content="2 Mar 2014">', ""),
        (
            '<meta name="author" content="A. Keeper">'
            '<meta property="article:published_time" content="2014-03-02T23:30:00-08:00">',
            "",
        ),
        (json_ld({"@type": "NewsArticle", "author": "A. Keeper", "datePublished": "20140302"}), ""),
        (
            json_ld(
                {
                    "@graph": [
                        {"@type": "Person", "@id": "#a", "name": "A. Keeper"},
                        {"@type": "Article", "author": {"@id": "#a"}, "datePublished": "2014-3-2"},
                    ]
                }
            ),
            "",
        ),
        (
            "",
            '<span itemprop="author">A. Keeper</span>'
            '<time itemprop="datePublished" datetime="2014-03-02">Sunday</time>',
        ),
    ],
)
def test_a_declared_author_and_date(head, body):
    page = with_head(head, body)
    assert (page.author, page.published) == ("A. Keeper", "2014-03-02")


@pytest.mark.parametrize(
    ("head", "body"),
    [
        ("", "<p>By A. Keeper, 2 March 2014</p>"),
        ('<meta name="date" content="02/03/2014">', ""),
        ('<meta name="date" content="1970-01-01">', ""),
        ('<meta property="article:author" content="https://example.org/keeper">', ""),
        ('<meta property="article:modified_time" content="2014-03-02">', ""),
        ('<script type="application/ld+json">{broken</script>', ""),
        ("", '<div itemtype="https://schema.org/Comment"><b itemprop="author">Bo</b></div>'),
        (json_ld([{"@type": "Article", "datePublished": f"2014-03-0{n}"} for n in (1, 2, 3)]), ""),
    ],
)
def test_nothing_is_guessed(head, body):
    page = with_head(head, body)
    assert (page.author, page.published) == ("", "")


@pytest.mark.parametrize(
    ("head", "body", "target"),
    [
        ('<link rel="next" href="2.html">', "", "https://example.org/guide/2.html"),
        ("", '<nav><a rel="next nofollow" href="/2">Next</a></nav>', "https://example.org/2"),
        ("", '<a rel="next" href="#part-2">Next</a>', ""),
        ("", '<a rel="next" href="javascript:next()">Next</a>', ""),
    ],
)
def test_the_next_page(head, body, target):
    assert with_head(head, body).next_page == target


@pytest.mark.parametrize(
    ("target", "fragment"),
    [
        ('<h2 id="neaps">Neaps</h2>', "neaps"),
        ('<a name="neaps"></a><h2>Neaps</h2>', "neaps"),
        ('<section id="小潮"><h2>Neaps</h2></section>', "%E5%B0%8F%E6%BD%AE"),
        ('<h2 id="user-content-neaps">Neaps</h2>', "neaps:~:text=Neaps"),
    ],
)
@pytest.mark.parametrize("whole", [False, True])
def test_a_fragment_gives_the_offset_of_its_line(target, fragment, whole):
    page = extract(article(target), URL, fragment=fragment, whole=whole)
    assert page.markdown[page.start :].startswith("## Neaps")
    assert page.markdown == extract(article(target), URL, whole=whole).markdown


@pytest.mark.parametrize("fragment", ["nowhere", "legal"])
def test_a_fragment_that_is_not_in_the_text_has_no_offset(fragment):
    page = extract(article().replace("<footer>", '<footer id="legal">'), URL, fragment=fragment)
    assert page.start is None and OPENING in page.markdown


def test_a_refresh_header_follows_the_rule_of_the_meta_tag():
    assert refresh_target("0; url=/new", URL) == "https://example.org/new"
    assert refresh_target("600; url=/logout", URL) is None
