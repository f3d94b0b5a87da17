"""The kinds of HTML element that both choosing and writing content tell apart."""

HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}

BLOCK_TAGS = frozenset(
    {
        *HEADING_LEVELS,
        *("address", "article", "aside", "blockquote", "center", "details", "dialog", "div"),
        *("fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup", "hr"),
        *("legend", "main", "nav", "noscript", "p", "pre", "section", "summary"),
        *("dd", "dl", "dt", "li", "menu", "ol", "ul"),
        *("caption", "table", "td", "th", "tr"),
    }
)

MARGIN_TAGS = frozenset({"aside", "footer", "nav"})

# The part of a page that an element opens, by its ARIA role or its tag.
LANDMARKS = {
    "main": "main",
    "article": "article",
    **dict.fromkeys(MARGIN_TAGS, "margin"),
    **dict.fromkeys(("complementary", "contentinfo", "navigation"), "margin"),
    **dict.fromkeys(("dialog", "alertdialog"), "margin"),
}

CODE_TAGS = frozenset({"code", "kbd", "samp", "tt"})

# The parts of running text.
PROSE_TAGS = frozenset({"p", "pre", "blockquote", "ul", "ol", "li", "dl", "dt", "dd"})
