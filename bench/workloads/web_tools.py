"""web-tools against a loopback site that also stands in for Brave."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager

from bench.driver import installed
from bench.workloads import Operation, Workload, prompt, tool
from stand_ins import brave as brave_stand_in
from stand_ins import web_documents as documents
from stand_ins import web_samples as samples
from stand_ins.web import Site, page, wire

SECTIONS = 40
FAILING_PATHS = ("/missing", "/closed", "/cut-short", "/hangs-up", "/archive", "/damaged")
# An empty variable counts as unset, so nothing goes to a proxy of this machine.
ENV = {name: "" for name in os.environ if "proxy" in name.lower()} | {
    "no_proxy": "*",
    "BRAVE_API_KEY": brave_stand_in.KEY,
}


def command(site: Site) -> list[str]:
    search_url = site.url + brave_stand_in.PATH
    return [installed("quartet-web-tools"), "--allow-host", "127.0.0.1", "--brave-url", search_url]


@contextmanager
def sample_site(scale: int) -> Iterator[Site]:
    brave = brave_stand_in.BraveStandIn(per_second=1_000_000)
    outage = page("Bad gateway", status=502)
    records = [{"id": n, "name": samples.prose(5, n)} for n in range(20 * scale)]
    lines = [samples.prose(12, n) for n in range(45)]
    rows = [["2026-03-01", samples.prose(3, n), f"{n}.50", "", "9"] for n in range(45)]
    ledger = documents.placed_table(rows)
    routes = {
        brave_stand_in.NEWS_PATH: brave,
        brave_stand_in.PATH: lambda asked: (outage if "outage" in asked.path else brave)(asked),
        "/robots.txt": page("User-agent: *\nDisallow: /closed", "text/plain"),
        "/manual": page(samples.manual(SECTIONS * scale)),
        "/data": page(json.dumps(records), "application/json"),
        "/report": page(documents.pdf([lines, ledger] * 3 * scale), "application/pdf"),
        "/letter": page(documents.docx(lines * 5 * scale), "application/octet-stream"),
        "/sheet": page(documents.xlsx(rows * 5 * scale), "application/octet-stream"),
        "/feed": page(documents.rss([" ".join(lines)] * 10 * scale), "application/rss+xml"),
        "/damaged": page(documents.docx(lines)[:500], "application/octet-stream"),
        "/picture": page(samples.picture("png", (200, 15 * scale), colour=None), "image/png"),
        "/cut-short": wire(b"HTTP/1.1 200 OK\r\nContent-Length: 5000\r\n\r\nonly this"),
        "/hangs-up": wire(b""),
        "/archive": page(b"PK\3\4" + bytes(2000), "application/zip"),
    }
    with Site(routes, recording=False) as site:
        yield site


@contextmanager
def workload(scale: int) -> Iterator[Workload]:
    with sample_site(scale) as site:

        def fetch(label: str, path: str, **arguments: object) -> Operation:
            return tool("web_fetch", lambda n: {"url": site.url + path, **arguments}, label)

        count = min(5 * scale, 20)
        yield Workload(
            command=command(site),
            size=f"a page of {len(samples.manual(SECTIONS * scale)) // 1000} kB",
            env=ENV,
            operations=[
                # A new URL each time, so that the cache fills and has to evict.
                tool("web_fetch", lambda n: {"url": f"{site.url}/manual?n={n}"}),
                fetch("web_fetch, continuing", "/manual", start_index=20_000),
                fetch("web_fetch, find", "/manual", find="topic7x"),
                fetch("web_fetch, raw", "/manual", raw=True),
                fetch("web_fetch, JSON", "/data"),
                fetch("web_fetch, PDF", "/report"),
                fetch("web_fetch, whole", "/manual", whole=True, links=False),
                fetch("web_fetch, fragment", "/manual#section-7"),
                fetch("web_fetch, DOCX", "/letter"),
                fetch("web_fetch, XLSX", "/sheet"),
                fetch("web_fetch, feed", "/feed"),
                fetch("web_fetch, image", "/picture"),
                tool("web_search", lambda n: {"query": f"tides {n}", "count": count}),
                tool("web_search", lambda n: {"query": f"tides {n}", "kind": "news"}, "news"),
                prompt("research", lambda n: {"topic": f"tides {n}"}),
            ],
            troubles=[
                *(fetch(path, path) for path in FAILING_PATHS),
                tool("web_fetch", lambda n: {"url": f"http://localhost:{site.port}/"}, "refused"),
                tool("web_search", lambda n: {"query": "outage"}, "search outage"),
            ],
        )
