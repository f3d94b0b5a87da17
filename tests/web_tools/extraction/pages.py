"""Small pages, written for these tests, with the clutter that real ones have."""

from quartet_web_tools.extraction import extract

URL = "https://example.org/guide/tides.html"
OPENING = (
    "Tides rise and fall twice a day because the Moon pulls harder on the near side of the "
    "Earth than on the far side, which stretches the oceans into two bulges."
)
CLOSING = (
    "The shape of a coast changes the range a great deal, so a table made for one harbour "
    "should never be trusted for another, even when the two are only a few miles apart."
)
MIDDLE = [
    f"On day {day} the water stood a little higher at noon than it had the day before, and "
    "the keeper wrote the reading in the log, together with the wind and the pressure."
    for day in range(1, 4)
]


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def site(main, title="How tides work"):
    menu = "".join(f'<li><a href="/{n}">Section {n}</a></li>' for n in range(8))
    return f"""<!doctype html><html><head><title>{title} | Example</title></head><body>
    <header class="site-header"><a href="/"><img src="/l.png" alt="Example logo"></a>
      <nav><ul>{menu}</ul></nav><a href="/login">Sign in</a></header>
    <div class="cookie-banner"><p>We use cookies to improve your experience.</p></div>
    <main>{main}</main>
    <div class="sidebar"><h3>Related posts</h3><ul>{menu}</ul></div>
    <footer><p>© Example. All rights reserved.</p></footer><script>track()</script></body></html>"""


def article(fragment=""):
    before, after = paragraphs([OPENING, *MIDDLE]), paragraphs([CLOSING])
    return site(f"<article><h1>How tides work</h1>{before}{fragment}{after}</article>")


def markdown(html):
    return extract(html, URL).markdown


def written(fragment):
    """What becomes of a fragment in the middle of an article."""
    text = markdown(article(fragment))
    return text[text.index(MIDDLE[-1]) + len(MIDDLE[-1]) : text.index(CLOSING)].strip("\n")
