"""Nothing is cut out of the content, furniture goes, and the reader can ask for everything."""

import json

import pytest

from quartet_web_tools.extraction import extract
from tests.web_tools.extraction.pages import (
    CLOSING,
    MIDDLE,
    OPENING,
    URL,
    article,
    markdown,
    paragraphs,
    site,
    written,
)

PROSE = [OPENING, *MIDDLE, CLOSING]


def test_a_manual_keeps_every_signature_remark_and_short_section():
    signature = "<span>tide.</span><span>read{}</span><span>(</span><em>port</em><span>)</span>"
    functions = "".join(
        f"""<dl class="py function"><dt class="sig">{signature.format(n)}</dt>
        <dd><p>{text} See <code>gauge</code>.</p>
        <div class="versionadded"><p>New in version 1.{n}.</p></div></dd></dl>"""
        for n, text in enumerate(PROSE)
    )
    last = '<div class="refsect1"><h2>See also</h2><p><a href="/gauge">gauge</a></p></div>'
    text = markdown(site(f"<h1>API</h1>{functions}{last}", "API"))
    for n, prose in enumerate(PROSE):
        assert f"tide.read{n}(port)\n\n{prose} See `gauge`.\n\nNew in version 1.{n}." in text
    assert text.endswith("## See also\n\n[gauge](https://example.org/gauge)")


@pytest.mark.parametrize(
    "question",
    [
        '<button aria-expanded="false">{}</button>',
        '<button aria-expanded="false"><span>{}</span></button>',
        '<div class="toggle"><a href="#" aria-expanded="false">{}</a></div>',
    ],
)
@pytest.mark.parametrize("words", ["Is it safe?", "Parking"])
def test_each_question_comes_before_its_answer(question, words):
    items = "".join(
        f"""<div class="item">{question.format(words)}
        <div hidden><p>{n}: {CLOSING[:80]}.</p></div></div>"""
        for n in range(3)
    )
    text = written(items)
    for n in range(3):
        assert f"{words}\n\n{n}: " in text


@pytest.mark.parametrize(
    "notes",
    [
        '<aside class="footnote-list"><aside id="f1" role="note"><p>{}</p></aside></aside>',
        '<footer><section role="doc-endnotes"><ol><li>{}</li></ol></section></footer>',
        '<div class="footnotes"><hr><ol><li><p>{} <a href="#r1">↩</a></p></li></ol></div>',
    ],
)
def test_footnotes_stay(notes):
    html = site(f"<article><h1>Tides</h1>{paragraphs(PROSE)}{notes.format('At Dover.')}</article>")
    assert markdown(html).endswith("At Dover.")


def test_a_closing_sentence_stays_though_it_is_mostly_links():
    link = '<a href="/all">a complete list of every table that the office has printed so far</a>'
    closing = f"<p>For the other ports, and for the years before this one, you can read {link}.</p>"
    html = site(f"<img src=a.png><h1>Tides</h1>{paragraphs(PROSE)}{closing}")
    assert markdown(html).endswith("printed so far](https://example.org/all).")


def test_an_example_stays_in_a_box_with_the_name_of_furniture():
    assert "tide()" in written('<aside class="sidebar"><p>Try</p><pre>tide()</pre></aside>')


def teasers(title):
    cards = "".join(
        f"""<div><a href="/{n}"><img src="/{n}.jpg" alt="">
        <h3>Warum Hafen {n} jetzt neue Tore braucht</h3></a><span>vor 2 Stunden</span></div>"""
        for n in range(4)
    )
    return f"<div><h2>{title}</h2>{cards}</div>"


@pytest.mark.parametrize("code", ["", "<pre>tide()</pre>"])
@pytest.mark.parametrize(
    "furniture",
    [
        teasers("Meistgelesen"),
        '<div><h3>Post vom Hafen</h3><input type="email"><button>Anmelden</button></div>',
        '<div class="share-bar"><span>Teilen</span><a href="/a">A</a> <a href="/b">B</a></div>',
    ],
)
def test_furniture_goes_from_the_middle_and_the_end_in_any_language(furniture, code):
    def page(extra):
        text = f"{paragraphs(PROSE[:3])}{code}{extra}{paragraphs(PROSE[3:])}{extra}"
        return markdown(site(f"<article><h1>How tides work</h1>{text}</article>"))

    assert page(furniture) == page("")


def test_the_whole_page_has_menus_footers_and_hidden_parts():
    page = extract(article("<p hidden>Folded away.</p>"), URL, whole=True)
    for text in ("Section 7", "We use cookies", "Folded away.", OPENING, "All rights reserved"):
        assert text in page.markdown
    assert "track()" not in page.markdown
    assert (page.left_out, page.much_left_out) == (0, False)


def test_leaving_out_comments_is_much_and_leaving_out_menus_is_not():
    comments = "".join(f'<div class="comment"><p>{n}. {CLOSING}</p></div>' for n in range(5))
    plain = extract(article(), URL)
    commented = extract(article().replace("</main>", f"</main><aside>{comments}</aside>"), URL)
    assert commented.markdown == plain.markdown
    assert (plain.much_left_out, commented.much_left_out) == (False, True)
    assert commented.left_out - plain.left_out == 5 * len(f"0. {CLOSING}")


def test_without_links_only_their_text_is_left():
    html = article('<p>See <a href="/map">the map</a>: <img src="a.png" alt="A chart"></p>')
    text = extract(html, URL, links=False).markdown
    assert "See the map: ![A chart]\n" in text and "example.org" not in text


def post(name, text, inside=""):
    return f"""<div class="head"><a class="username" href="/{name}">{name}</a></div>
    <div class="text"><p>{text}</p></div>{inside}"""


def nested_thread():
    def item(name, text, replies=""):
        return f'<div class="post">{post(name, text, f"<div class=replies>{replies}</div>")}</div>'

    replies = item("bo", PROSE[1], item("cy", PROSE[2])) + item("di", PROSE[3])
    return item("al", PROSE[0], replies) + item("ed", PROSE[4])


def indented_thread():
    rows = zip(("al", "bo", "cy", "di", "ed"), (0, 1, 2, 1, 0), PROSE, strict=True)
    return "".join(f'<div data-depth="{n}">{post(name, text)}</div>' for name, n, text in rows)


@pytest.mark.parametrize("thread", [nested_thread(), indented_thread()])
@pytest.mark.parametrize("whole", [False, True])
def test_a_thread_says_who_answered_whom(thread, whole):
    text = extract(site(f"<h1>Tides</h1>{thread}"), URL, links=False, whole=whole).markdown
    bylines = ["al", "bo (in reply to al)", "cy (in reply to bo)", "di (in reply to al)", "ed"]
    assert "\n\n".join(map("\n\n".join, zip(bylines, PROSE, strict=True))) in text


def product(*things):
    script = f'<script type="application/ld+json">{json.dumps(things)}</script>'
    return markdown(article().replace("</head>", f"{script}</head>"))


CLOCK = {
    "@type": "Product",
    "name": "Clock",
    "description": "A <b>brass</b> clock.",
    "offers": {"price": 49.5, "priceCurrency": "EUR", "availability": "https://schema.org/InStock"},
}


def test_a_product_gains_what_it_only_declares():
    facts = "\n\nDeclared price: 49.5 EUR, InStock\n\nDeclared description: A brass clock."
    assert product(CLOCK) == markdown(article()) + facts


def test_nothing_is_declared_twice_or_for_a_list_of_products():
    assert product({**CLOCK, "description": OPENING, "offers": {"price": "0"}}) == product()
    assert product(CLOCK, {**CLOCK, "name": "Bell"}) == product()


def test_an_empty_shell_gives_the_text_that_it_declares_and_says_so():
    story = json.dumps({"@type": "NewsArticle", "articleBody": OPENING})
    html = f'<script type="application/ld+json">{story}</script><script></script><div id="app">'
    reason, text = markdown(html).split("\n\n")
    assert "needs JavaScript" in reason and text == f"Declared text: {OPENING}"


def test_a_paragraph_stays_when_each_has_a_wrapper_and_its_own_is_unusual():
    kinds = ["text", "text", "info-extra", "text", "text"]
    wrapped = "".join(
        f'<div class="{kind}"><p>{text}</p></div>' for kind, text in zip(kinds, PROSE, strict=True)
    )
    assert "\n\n".join(PROSE) in markdown(site(f"<img src=a.png><h1>Tides</h1>{wrapped}"))


def test_a_section_may_be_called_comments():
    section = '<h2 id="comments">Comments</h2><p>They start with <code>#</code>.</p>'
    assert written(section) == "## Comments\n\nThey start with `#`."


def test_a_closing_heading_goes_with_its_teasers():
    rail = teasers("").replace("<h2></h2>", "")
    text = f"<h1>How tides work</h1><h2>Ebb</h2>{paragraphs(PROSE)}<h2>Mehr zum Thema</h2>{rail}"
    assert markdown(site(f"<article>{text}</article>")).endswith(CLOSING)
