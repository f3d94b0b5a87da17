"""robots.txt is obeyed, at every redirect, and asked for once."""

import asyncio

from quartet_web_tools.fetch.robots import MAX_BYTES
from stand_ins.web import Site, page, redirect, text, wire

CLOSED = "User-agent: *\nDisallow: /"


async def test_rules_are_read_as_the_standard_says(serve):
    padding = "#" * (MAX_BYTES - len(CLOSED) - 1)
    crowd = "".join(f"User-agent: bot{n}\n" for n in range(12_000))
    crowd += "".join(f"Disallow: /{n}\n" for n in range(12_000))
    cases = [
        (text(CLOSED), False),
        (text("\ufeffuser-agent : *\r\ndisallow: /*.txt$ # no text\r\n"), False),
        (text(CLOSED + "\nAllow: /docs/"), True),
        (text("User-agent: OtherBot\nDisallow: /"), True),
        (text("User-agent: quartet\nUser-agent: server\nDisallow: /"), True),
        (text("User-agent: OtherBot\nUser-agent: Quartet-Web-Tools/0.1\nDisallow: /docs"), False),
        (text(CLOSED + "\n\nUser-agent: quartet-web-tools\nAllow: /"), True),
        (text(f"{padding}\n{CLOSED}"), False),
        (text(f"{padding}#\n{CLOSED}"), True),
        (text(crowd), True),
        (page("<html>Our home page</html>"), True),
        (page(CLOSED, status=404), True),
        (page(CLOSED, status=403), True),
        (redirect("/moved"), False),
        (redirect("/robots.txt"), True),
    ]
    async with serve() as tools:
        for robots, allowed in cases:
            routes = {"/robots.txt": robots, "/moved": text(CLOSED), "/docs/a.txt": text("hello")}
            with Site(routes) as site:
                result = await tools.call("web_fetch", not allowed, url=f"{site.url}/docs/a.txt")
            assert ("hello" if allowed else "robots.txt forbids") in result["content"][0]["text"]
            assert ("/docs/a.txt" in site.targets) == allowed


async def test_parallel_fetches_ask_once(site, serve):
    url = site.add("/", text("hello"))
    async with serve() as tools:
        await asyncio.gather(*(tools.fetch(url) for _ in range(6)))
    assert site.targets.count("/robots.txt") == 1


async def test_a_redirect_target_is_checked_against_its_own_site(site, serve):
    with Site({"/robots.txt": text(CLOSED)}) as other:
        async with serve() as tools:
            assert "forbids" in await tools.fetch_error(site.add("/", redirect(f"{other.url}/a")))
            assert await tools.body(f"{other.url}/robots.txt") == CLOSED


async def test_a_failing_robots_txt_allows_nothing_and_is_not_remembered(site, serve):
    url = site.add("/", text("hello"))
    site.add("/robots.txt", page("", status=503))
    async with serve() as tools:
        assert "rules are unknown" in await tools.fetch_error(url)
        site.add("/robots.txt", text(""))
        assert await tools.body(url) == "hello"


async def test_a_fault_in_robots_txt_is_not_blamed_on_the_page(site, serve):
    faults = [wire(b""), page("x", headers={"Content-Encoding": "br"}), redirect("mailto:a@b.test")]
    async with serve() as tools:
        for fault in faults:
            site.add("/robots.txt", fault)
            assert "--ignore-robots-txt" in await tools.fetch_error(site.url)
        assert "robots" not in await tools.fetch_error("http://unknown.invalid/")


async def test_a_custom_user_agent_gets_its_own_rules(site, serve):
    site.add("/robots.txt", text("User-agent: samplebot\nDisallow: /"))
    async with serve(user_agent="Mozilla/5.0 (compatible; SampleBot/2.1)") as tools:
        assert "forbids" in await tools.fetch_error(site.url)


async def test_the_user_can_switch_it_off(site, serve):
    site.add("/robots.txt", text(CLOSED))
    async with serve(ignore_robots_txt=True) as tools:
        assert await tools.body(site.add("/", text("hello"))) == "hello"
    assert site.targets == ["/"]
