"""Properties that hold for any markup at all."""

import random
import re
from itertools import compress

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from quartet_web_tools.extraction import UnreadablePage, extract
from quartet_web_tools.extraction.addresses import Addresses
from quartet_web_tools.extraction.blocks import outline_of
from quartet_web_tools.extraction.choose.pruning import prune
from quartet_web_tools.extraction.write.markdown import write_markdown
from tests.support import fuzz_count
from tests.web_tools.extraction.pages import URL

TAGS = [
    "a",
    "b",
    "blockquote",
    "body",
    "br",
    "button",
    "caption",
    "code",
    "dd",
    "details",
    "div",
    "em",
    "footer",
    "form",
    "frameset",
    "h1",
    "h2",
    "img",
    "input",
    "li",
    "main",
    "math",
    "meta",
    "mfrac",
    "msup",
    "nav",
    "noscript",
    "ol",
    "p",
    "pre",
    "rt",
    "script",
    "select",
    "span",
    "sub",
    "sup",
    "svg",
    "table",
    "td",
    "template",
    "th",
    "time",
    "title",
    "tr",
    "ul",
    "article",
    "base",
    "dt",
    "iframe",
    "video",
]
ATTRIBUTES = [
    *("", "", "", "", "hidden", "style", "class", "href", "colspan=3", "rowspan=²", "start=-1"),
    *('class="note"', 'class="post author"', 'class="language-c line"', 'class="katex-mathml"'),
    *('href="/a b"', 'href="//["', 'href="#"', 'href="data:,x"', "href=HTTP://[", "alttext=x"),
    *('src="data:,x" alt="A chart"', "src=a alt=[chart", 'type="math/tex"', "shadowrootmode"),
    *("http-equiv=refresh content=0;a", "http-equiv=refresh content", "type=checkbox disabled"),
    *("id=a", "class=username", "indent=1", "indent=²", "aria-expanded", "role=navigation"),
    *('style="white-space:pre"', "class=line", "class=code", "class=katex-html", "class=mfrac"),
    *("data-cfemail=0101", "data-cfemail=z", "width=²", "src=a", "srcset", "itemprop=author"),
]
TEXTS = [
    "word",
    "Some words.",
    " ",
    "\n",
    "\0",
    "&#0;",
    "\ud800",
    "潮",
    "|",
    "```",
    "# ",
    "<",
    "\xa0",
]


def soup(rng):
    parts = []
    for _ in range(rng.randrange(30)):
        tag = rng.choice(TAGS)
        start = f"<{tag} {rng.choice(ATTRIBUTES)}>"
        parts.append(rng.choice([start, start, f"</{tag}>", *rng.sample(TEXTS, 2)]))
    return "".join(parts)


def test_fuzz_any_markup_gives_markdown_or_a_reason():
    rng = random.Random(1)
    for _ in range(fuzz_count(3_000)):
        html = soup(rng)
        whole, links = rng.random() < 0.3, rng.random() < 0.7
        try:
            page = extract(html, URL, whole=whole, links=links, fragment="a")
        except UnreadablePage as error:
            assert str(error).startswith("The page"), html
            continue
        assert page.markdown.strip() or page.redirect, html
        assert page.start is None or 0 <= page.start <= len(page.markdown), html
        assert b"\0" not in (page.title + page.markdown).encode(), html
        assert not re.search(r"\]\((?!https?:)", page.markdown, re.IGNORECASE), html


def nested(rng, depth, words, listings):
    """Well-formed content. Each word and each listing is also noted in order."""
    kind = rng.choice(["p", "pre", "table", "h2", *(["ul", "ol", "blockquote", "div"] * depth)])
    if kind in ("ul", "ol", "blockquote", "div"):
        item = "li" if kind in ("ul", "ol") else "div"
        inner = [f"<{item}>{nested(rng, depth - 1, words, listings)}</{item}>" for _ in range(2)]
        return f"<{kind}>{''.join(inner)}</{kind}>"
    words.append(word := f"w{len(words)}x")
    if kind == "pre":
        listings.append(word + rng.choice(["", "\n  b", "\n\n# c", "\n```", "\n> d"]))
        return f"<pre>{listings[-1]}</pre>"
    if kind == "table":
        return f"<table><tr><th>{word}<th>|<tr><td>a<td>b</table>"
    return f"<{kind}>{rng.choice(['', '```', '~~~ ', '# ', '&gt; '])} {word}</{kind}>"


def test_fuzz_a_markdown_parser_reads_back_the_words_and_the_code():
    rng, parser = random.Random(2), MarkdownIt().enable("table")
    for _ in range(fuzz_count(300)):
        words, listings = [], []
        html = nested(rng, 3, words, listings)
        tokens = parser.parse(extract(html, URL).markdown)
        assert re.findall(r"w\d+x", " ".join(token.content for token in tokens)) == words, html
        assert [token.content[:-1] for token in tokens if token.type == "fence"] == listings, html


def test_fuzz_exactly_the_chosen_blocks_are_written():
    tags = ["a", "b", "blockquote", "br", "code", "div", "h2", "li", "ol", "p", "pre", "span"]
    tags += ["table", "caption", "td", "th", "tr", "ul"]
    rng = random.Random(3)
    for _ in range(fuzz_count(2_000)):
        html = "".join(
            rng.choice([f"<{tag}>", f"<{tag}>", f"</{tag}>", f" w{n}x "])
            for n, tag in enumerate(rng.choices(tags, k=30))
        )
        outline = outline_of(LexborHTMLParser(f"w{html}").body)
        keep = [True, *(rng.random() < 0.5 for _ in outline.blocks[1:])]
        chosen = " ".join(block.text for block in compress(outline.blocks, keep))
        prune(outline, keep)
        text = write_markdown(outline, {}, Addresses(URL))
        assert sorted(re.findall(r"w\d+x", text)) == sorted(re.findall(r"w\d+x", chosen)), html
