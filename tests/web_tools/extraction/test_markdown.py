"""What is chosen is written faithfully. Each fragment goes through the whole extractor."""

import pytest

from tests.web_tools.extraction.pages import article, markdown, written

INLINE = [
    ("10<sup>6</sup> litres of H<sub>2</sub>O", "10<sup>6</sup> litres of H<sub>2</sub>O"),
    ("a<b> bold </b>and <em>slanted</em> word", "a **bold** and *slanted* word"),
    ("<b>very <strong>bold</strong></b> <del>$9</del> $5", "**very bold** ~~$9~~ $5"),
    ("un<span>believ</span><span>able</span> co&shy;op", "unbelievable coop"),
    ('now <span style="text-decoration: line-through">$9</span> $5', "now ~~$9~~ $5"),
    ("click <button>Save</button> to keep it <button>Share</button>", "click Save to keep it"),
    (
        "a <svg><text>Clay</text><svg><text>Kiln</text><text> </text><text>Pot</text></svg></svg>",
        "a [Diagram with the labels: Clay; Kiln; Pot]",
    ),
    ("a <svg><text>Logo</text></svg>", "a"),
    ("one<br>two<br><br>three", "one\ntwo\n\nthree"),
    ("call <code>a*b &lt; c</code> or <code>`x`</code>", "call `a*b < c` or `` `x` ``"),
    ("# not a heading<br>```<br>&gt; nor a quote", "\\# not a heading\n\\```\n\\> nor a quote"),
    ('see <a href="../map?a=1&amp;b">it</a>', "see [it](https://example.org/map?a=1&b)"),
    ('see <a href="/a (b)">c]</a>', "see [c\\]](https://example.org/a%20%28b%29)"),
    ('see <a href="//cdn.example/x">it</a>', "see [it](https://cdn.example/x)"),
    ('see <a href="javascript:go()">a</a> <a href="data:,x">b</a>', "see a b"),
    ('see <a href="http://[">a</a> <a href="#below">b</a>', "see [a](http://[) b"),
    ('a <img src="c.png" alt="Tide chart">', "a ![Tide chart](https://example.org/guide/c.png)"),
    ('a <img src="data:image/png;base64,AAAA" alt="Tide chart">', "a"),
    ('a <img src="data:," data-src="/c.png" alt="Chart">', "a ![Chart](https://example.org/c.png)"),
    (
        'a <img src="blank.gif" data-original="/c.png" alt="Chart">',
        "a ![Chart](https://example.org/c.png)",
    ),
    (
        'a <img alt="Chart"><noscript><img src="/c.png" alt="Chart"></noscript>',
        "a ![Chart](https://example.org/c.png)",
    ),
    ('a <img srcset="/c.png 1x, /d.png 2x" alt="Chart">', "a ![Chart](https://example.org/c.png)"),
    ('a <img src="/c.png" width="800">', "a ![](https://example.org/c.png)"),
    ('a <img src="/c.png" width="1" height="1"><img src="/d.png" alt="">', "a"),
    ('get <a class="__cf_email__" data-cfemail="0160413330">[email protected]</a>', "get a@21"),
    (
        "so <math><mtable><mtr><mtd>1</mtd><mtd>25</mtd></mtr>"
        "<mtr><mtd>12</mtd><mtd>5</mtd></mtr></mtable></math>",
        "so 1, 25; 12, 5",
    ),
    ('so <span data-math="a/b"><span class="katex-html">ba</span></span>', "so $a/b$"),
    (
        'so <span class="katex-html"><span class="mfrac"><i>b</i><i>a</i></span></span>',
        "so (a)/(b)",
    ),
    ("<ruby>潮<rp>(</rp><rt>しお</rt><rp>)</rp></ruby>", "潮(しお)"),
    ('so <math alttext="x^2"><msup><mi>x</mi><mn>2</mn></msup></math>', "so $x^2$"),
    ("so <math><msup><mi>x</mi><mn>2</mn></msup></math>", "so x^(2)"),
    ("so <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "so (1)/(2)"),
    (
        'so <span class="katex"><span class="katex-mathml"><math><semantics><mi>a</mi>'
        '<annotation encoding="application/x-tex">a_1</annotation></semantics></math></span>'
        '<span class="katex-html">a1</span></span>',
        "so $a_1$",
    ),
]

CODE = [
    ("<p><code>\n    a<br>\n    &nbsp;b</code></p>", "", "a\n b"),
    ('<div style="white-space: pre">a\n  b</div>', "", "a\n  b"),
    ('<div><code class="language-py">a\n  b</code></div>', "py", "a\n  b"),
    (
        '<div class="fragment"><div class="line">a</div><div class="line"> b</div></div>',
        "",
        "a\n b",
    ),
    (
        '<pre><code class="language-py">if a:\n    b()\n\n\nc</code></pre>',
        "py",
        "if a:\n    b()\n\n\nc",
    ),
    (
        '<div class="highlight-rust"><div><pre><span></span>let a;\n</pre></div></div>',
        "rust",
        "let a;",
    ),
    ('<pre class="brush: js">a<br>  b</pre>', "js", "a\n  b"),
    ('<pre data-language="go"><div>a</div><div></div><div> b</div></pre>', "go", "a\n\n b"),
    ('<pre><span class="line">a</span><span class="line">b</span></pre>', "", "a\nb"),
    ('<pre><span class="line">a</span>\n<span class="line"></span>\n<i>b</i></pre>', "", "a\n\nb"),
    (
        '<pre><div class="token-line">a<br></div><div class="token-line">b<br></div></pre>',
        "",
        "a\nb",
    ),
    ('<pre><button>Copy</button><span class="linenos">1</span># a &lt;b&gt;</pre>', "", "# a <b>"),
    (
        '<table><tr><td class="linenos"><pre>1\n2</pre></td><td><pre>a\nb</pre></td></tr></table>',
        "",
        "a\nb",
    ),
]

BLOCKS = [
    ('<div style="white-space: pre-wrap">Only\nprose.</div>', "Only prose."),
    ("<ol><li>a<li><img src=a.png width=9><li>c</ol>", "1. a\n3. c"),
    ("<ol><li>a<li><img src=/a.png><li>c</ol>", "1. a\n2. ![](https://example.org/a.png)\n3. c"),
    (
        '<iframe title="Ebb" src="/v">No frames</iframe>',
        "[Embedded page: Ebb](https://example.org/v)",
    ),
    ('<video><source src="/v.mp4">No video</video>', "[Video](https://example.org/v.mp4)"),
    ('<iframe src="/count" width="0" height="0"></iframe>', ""),
    ('<h2>Neaps<a href="#neaps">¶</a></h2>', "## Neaps"),
    ("<h3><button>Is it safe?</button></h3>", "### Is it safe?"),
    ("<ul><li>a<ul><li>b</li></ul></li><li>c</li></ul>", "- a\n  - b\n- c"),
    ("<ul><li>a</li><ul><li>b</li></ul></ul>", "- a\n  - b"),
    ('<ol start="9"><li>a<li><p>b</p><p>c</p></ol>', "9. a\n10. b\n\n    c"),
    ("<ol><li>Run:<pre>a\n b</pre></li></ol>", "1. Run:\n\n   ```\n   a\n    b\n   ```"),
    ('<ul><li><input type="checkbox" disabled checked> done</li></ul>', "- [x] done"),
    ("<blockquote><p>a</p><footer>b</footer></blockquote>", "> a\n>\n> b"),
    ("<dl><dt>Ebb</dt><dd>The falling tide.</dd></dl>", "Ebb\n\nThe falling tide."),
    ("<details><summary>Why?</summary><p>The Moon.</p></details>", "Why?\n\nThe Moon."),
    ("<pre>```\na\n```</pre>", "````\n```\na\n```\n````"),
    (
        '<div class="admonition warning"><p class="admonition-title">Warning</p><p>Mud.</p></div>',
        "> Warning\n>\n> Mud.",
    ),
    (
        '<aside class="callout callout-danger">Do not wade.</aside>',
        "> **Danger**\n>\n> Do not wade.",
    ),
    ('<div class="alert alert-warning" role="alert">Mud.</div>', "> **Warning**\n>\n> Mud."),
    (
        "<table><caption>Heights</caption><tr><th>Port<th>m<tr><td>A|B<td>1<br>2<tr><td><td>3</table>",
        "Heights\n\n| Port | m |\n| --- | --- |\n| A\\|B | 1<br>2 |\n|  | 3 |",
    ),
    (
        "<table><tr><th colspan=2>a<th>b<tr><td rowspan=2>c<td>d<td rowspan=2>e<tr><td>f</table>",
        "| a |  | b |\n| --- | --- | --- |\n| c | d | e |\n| c | f | e |",
    ),
    (
        "<table><tr><th>Name<th>Use<tr><td>a<td><pre>b\nc</pre></table>",
        "| Name | Use |\n| --- | --- |\n| a | `b`<br>`c` |",
    ),
    (
        "<table><tr><td><p>Only a frame around some text.</p></table>",
        "Only a frame around some text.",
    ),
]


@pytest.mark.parametrize(("html", "expected"), INLINE)
def test_running_text(html, expected):
    assert written(f"<p>{html}</p>") == expected


@pytest.mark.parametrize(("html", "language", "code"), CODE)
def test_code_keeps_its_lines_and_language(html, language, code):
    assert written(html) == f"```{language}\n{code}\n```"


@pytest.mark.parametrize(("html", "expected"), BLOCKS)
def test_blocks(html, expected):
    assert written(html) == expected


def test_links_follow_the_base_element():
    html = article('<p>Read <a href="more">more</a> about how the heights are measured.</p>')
    assert "(https://example.org/v2/more)" in markdown(
        html.replace("<head>", '<head><base href="/v2/">')
    )


def test_a_card_links_from_its_heading():
    card = '<a href="/a"><div>New</div><h3>Almanac</h3><p>Every tide of the year.</p></a>'
    assert "### [Almanac](https://example.org/a)" in markdown(card)


def test_labels_set_apart_by_styles_do_not_run_together():
    assert markdown("<div><span>Weight</span><span>120 g</span></div>") == "Weight 120 g"


@pytest.mark.parametrize(
    ("fragment", "expected"),
    [
        ("<ol reversed><li>Bronze<li>Silver<li>Gold</ol>", "3. Bronze\n2. Silver\n1. Gold"),
        (
            "<ol start=5><li>Ebb<ol><li value=3>Slack</ol><li value=9>Flood<li>Turn</ol>",
            "5. Ebb\n\n   3. Slack\n9. Flood\n10. Turn",
        ),
    ],
)
def test_items_have_the_numbers_that_a_browser_shows(fragment, expected):
    assert written(fragment) == expected


def test_an_icon_in_a_table_gives_its_name():
    cells = '<td><svg aria-label="No"></svg><td><svg><title>Yes</title></svg>'
    table = f"<table><tr><th>Feature<th>Free<th>Pro<tr><td>Charts{cells}</table>"
    assert written(table).endswith("| Charts | No | Yes |")
