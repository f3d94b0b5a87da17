"""`whole`, `links`, fragments, the header lines, and `find` outside the main content."""

import re

from stand_ins.web import page, redirect, text
from stand_ins.web_samples import article, manual, prose

STEPS = article("".join(f'<h2 id="s{n}">Step {n}</h2><p>{prose(60, n)}</p>' for n in range(5)))


async def test_whole_keeps_the_menu_and_links_false_drops_targets(site, serve):
    url = site.add("/", page(manual(1)))
    async with serve() as tools:
        assert f"[About us]({site.url}/about)" in await tools.body(url, whole=True)
        plain = await tools.body(url, links=False)
    assert "See topic0x." in plain
    assert site.url not in plain


async def test_a_note_names_whole_when_much_was_left_out(site, serve):
    comments = "".join(f"<p>{prose(60, seed)}</p>" for seed in range(50, 60))
    html = manual(3).replace("</main>", f'</main><aside id="comments">{comments}</aside>')
    async with serve() as tools:
        assert "Note:" not in await tools.fetch(site.add("/", page(manual(3))))
        reply = await tools.fetch(site.add("/", page(html)))
    assert re.search(r"^Note: \d+ more characters .* whole=true", reply, re.MULTILINE)


async def test_find_searches_what_the_main_content_leaves_out(site, serve):
    html = manual(3).replace("All rights reserved", "<p>Phone the zeppelin office.</p>")
    url = site.add("/", page(html))
    async with serve() as tools:
        assert "zeppelin" not in await tools.body(url)
        found = await tools.fetch(url, find="zeppelin")
        offset = int(re.search(r"\[whole=true start_index=(\d+)]", found)[1])
        assert "Phone the zeppelin office." in await tools.body(url, whole=True, start_index=offset)
    assert "Found: 1 outside the main content, with every word" in found
    assert "Phone the zeppelin office." in found
    assert site.targets.count("/") == 1


async def test_find_takes_a_straight_apostrophe_for_a_curly_one(site, serve):
    async with serve() as tools:
        found = await tools.fetch(site.add("/", text("We don’t sail.")), find="don't")
    assert "with every word" in found


async def test_a_fragment_starts_the_reply_even_after_a_redirect(site, serve):
    url = site.add("/steps", page(STEPS))
    site.add("/moved", redirect("/steps"))
    site.add("/latest", redirect("/steps#s3"))
    async with serve() as tools:
        for asked in (f"{url}#s3", f"{url}#step-3", f"{site.url}/moved#s3", f"{site.url}/latest"):
            assert (await tools.body(asked)).startswith("## Step 3\n")
        assert "Note: #s9 is not in this text" in await tools.fetch(f"{url}#s9")


async def test_start_index_wins_over_a_fragment(site, serve):
    url = site.add("/", page(STEPS))
    async with serve() as tools:
        whole_text = await tools.body(url)
        await tools.fetch(f"{url}#s3")
        assert await tools.body(f"{url}#s3", start_index=5) == whole_text[5:]


async def test_declared_author_date_and_next_page_are_header_lines(site, serve):
    head = (
        '<meta name="author" content="Sample Person"><link rel="next" href="/2">'
        '<meta property="article:published_time" content="2026-03-01">'
    )
    url = site.add("/", page(article(f"<p>{prose(60)}</p>", head=head)))
    async with serve() as tools:
        header = (await tools.fetch(url)).split("\n\n")[0]
    assert header.split("\n")[2:] == [
        "Author: Sample Person",
        "Published: 2026-03-01",
        f"Next: {site.url}/2",
    ]


async def test_a_refresh_header_is_followed_unless_it_only_reloads(site, serve):
    site.add("/new", text("arrived"))
    cases = [
        ("", "0; url=/new", "arrived"),
        ("Wait", "3;URL='new'", "arrived"),
        ("Scores", "5", "Scores"),
        ("Account", "900; url=/new", "Account"),
    ]
    async with serve() as tools:
        for body, refresh, expected in cases:
            url = site.add("/", page(body, "text/plain", headers={"Refresh": refresh}))
            assert await tools.body(url) == expected


async def test_an_apis_link_header_names_the_next_page(site, serve):
    async with serve() as tools:
        link = '</items?page=9>; rel="last", </items?page=2>; rel="next"'
        url = site.add("/items", page("[1]", "application/json", headers={"Link": link}))
        assert await tools.fetch(url) == f"URL: {url}\nNext: {url}?page=2\n\n[1]"
        site.add(
            "/items",
            page("[1]", "application/json", headers={"Link": '<ftp://a.test/>; rel="next"'}),
        )
        assert await tools.fetch(url) == f"URL: {url}\n\n[1]"
