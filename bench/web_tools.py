"""web-tools beside mcp-server-fetch, markitdown-mcp and Brave's own server, on one loopback site.

    python -m bench.web_tools [FOLDER]

FOLDER, the extraction data set, adds a row of real pages. The accuracy of extraction has a
benchmark of its own. mcp-server-fetch runs without Node on its PATH, which is its faster mode.
All Python servers are installed as users install them, each in an environment of its own.
"""

import argparse
import random
import re
import statistics
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.parse import quote

from bench.driver import PACKAGES, Json, StdioDriver, installed_alone, median_seconds, print_table
from bench.extraction_data import HELP, load_pages
from bench.peers import NODE, node_module
from bench.workloads.web_tools import ENV, command, sample_site
from stand_ins import web_samples as samples
from stand_ins.web import Endless, Site, page

FETCH_PEER = "mcp-server-fetch==2026.10.24"
DOCUMENT_PEER = "markitdown-mcp==0.0.1a8"
SEARCH_PEER = node_module("@brave/brave-search-mcp-server") / "dist" / "index.js"
REAL_PAGES = 30
DOCUMENTS = {"/report": "PDF", "/letter": "DOCX", "/sheet": "XLSX", "/feed": "RSS feed"}

Measures = dict[str, float]


def search_peer(site: Site) -> list[str]:
    """Brave's server has no setting for its endpoint, so its `fetch` is bound to the stand-in."""
    script = (
        "const send = fetch; globalThis.fetch = (url, options) => "
        f"send('{site.url}' + url.slice(url.indexOf('/res/')), options)"
    )
    return [NODE, "--import", f"data:text/javascript,{quote(script)}", str(SEARCH_PEER)]


def milliseconds(action: Callable[[], object], repeats: int) -> float:
    return 1000 * median_seconds(action, repeats)


def first_result(launch: list[str], env: dict[str, str], tool: str, arguments: Json) -> float:
    times = []
    for _ in range(3):
        with StdioDriver(launch, env) as server:
            server.call(tool, **arguments)
            times.append(1000 * (time.perf_counter() - server.started))
    return statistics.median(times)


def measure_fetch(launch: list[str], tool: str, site: Site, real_urls: list[str]) -> Measures:
    env = ENV | {"PATH": ""}
    manual = {"url": f"{site.url}/manual", "max_length": 50_000}
    measures = {"Spawn to first page, ms": first_result(launch, env, tool, manual)}
    with StdioDriver(launch, env) as server:

        def fetch(url: str, **arguments: object) -> Callable[[], object]:
            return lambda: server.call(tool, url=url, max_length=50_000, **arguments)

        measures["1 kB of JSON, ms"] = milliseconds(fetch(f"{site.url}/data"), 51)
        measures["55 kB page, ms"] = milliseconds(fetch(f"{site.url}/manual"), 7)
        measures["550 kB page, ms"] = milliseconds(fetch(f"{site.url}/long"), 1)
        measures["Its next part, ms"] = milliseconds(
            fetch(f"{site.url}/long", start_index=50_000), 1
        )
        rate = server.calls_per_second(tool, manual, total=10, in_flight=10)
        measures["Ten 55 kB pages at once, ms"] = 10_000 / rate
        if real_urls:
            total = sum(milliseconds(fetch(url), 1) for url in real_urls)
            measures[f"Mean of {len(real_urls)} real pages, ms"] = total / len(real_urls)
        measures["Memory afterwards, child processes included, MB"] = server.megabytes()
    return measures


def measure_documents(launch: list[str], tool: str, argument: str, sites: list[Site]) -> Measures:
    """Both servers convert the whole document. Ours then replies with its first part."""
    env = ENV | {"ORT_DISABLE_TELEMETRY": "1"}  # or the peer's onnxruntime reports to its makers
    measures = {}
    with StdioDriver(launch, env) as server:
        for path, name in DOCUMENTS.items():
            small, large = (partial(server.call, tool, **{argument: s.url + path}) for s in sites)
            small()  # loads this format's library
            measures[f"{name}, ms"] = milliseconds(small, 3)
            measures[f"{name} of ten times the size, ms"] = milliseconds(large, 1)
        measures["Memory afterwards, child processes included, MB"] = server.megabytes()
    return measures


def compare_documents(launch: list[str], site: Site) -> None:
    with sample_site(10) as large_site, installed_alone(DOCUMENT_PEER, "markitdown-mcp") as peer:
        ours = measure_documents(launch, "web_fetch", "url", [site, large_site])
        theirs = measure_documents([peer], "convert_to_markdown", "uri", [site, large_site])
    title = "Documents: 6 pages, half of them tables; 225 paragraphs; 225 rows; 10 entries"
    compare(title, DOCUMENT_PEER, ours, theirs)


def measure_search(launch: list[str], tool: str) -> Measures:
    five = {"query": "tides", "count": 5}
    measures = {"Spawn to first search, ms": first_result(launch, ENV, tool, five)}
    with StdioDriver(launch, ENV) as server:
        server.calls_per_second(tool, five, total=300, in_flight=10)  # lets Node's JIT warm up
        for count in (5, 20):
            arguments = {"name": tool, "arguments": five | {"count": count}}
            measures[f"{count} results, ms"] = milliseconds(
                lambda arguments=arguments: server.request("tools/call", arguments), 301
            )
        rate = server.calls_per_second(tool, five, total=500, in_flight=10)
        measures["Ten searches at once, ms"] = 10_000 / rate
        measures["Memory afterwards, MB"] = server.megabytes()
    return measures


def compare(title: str, peer_name: str, ours: Measures, peer: Measures) -> None:
    rows = [
        (name, f"{ours[name]:.2f}", f"{peer[name]:.2f}", f"{peer[name] / ours[name]:.1f}x")
        for name in ours
    ]
    print_table(title, ["Measure", "Quartet", peer_name, "Ratio"], rows)


def refusal(launch: list[str], site: Site, path: str) -> tuple[str, str]:
    """How long a hostile page takes to end in an error, and the most memory used meanwhile."""
    with StdioDriver([*launch, "--timeout", "3"], ENV) as server:
        server.call("web_fetch", url=f"{site.url}/manual")
        readings, done = [server.megabytes()], threading.Event()

        def watch() -> None:
            while not done.wait(0.005):
                readings.append(server.megabytes())

        watcher = threading.Thread(target=watch)
        watcher.start()
        start = time.perf_counter()
        try:
            server.call("web_fetch", url=site.url + path)
        except RuntimeError:
            return f"{time.perf_counter() - start:.2f}", f"{max(readings):.0f}"
        finally:
            done.set()
            watcher.join()
    raise AssertionError(f"{path} was not refused")


def measure_refusals(launch: list[str], site: Site) -> None:
    hostile = {
        "500 MB gzip bomb": page(samples.gzip_bomb(500), headers={"Content-Encoding": "gzip"}),
        "100,000 nested tags": page("<div>" * 100_000 + "deep"),
        "Endless drip, with --timeout 3": Endless(),
    }
    rows = []
    for name, route in hostile.items():
        site.add("/hostile", route)
        rows.append((name, *refusal(launch, site, "/hostile")))
    print_table("web_fetch on hostile pages", ["Page", "Seconds to the error", "Peak MB"], rows)


def serve_real_pages(site: Site, folder: Path) -> list[str]:
    held_out = [each for each in load_pages(folder) if each.held_out]
    # A meta refresh would be followed, and the benchmark must stay on loopback.
    staying = [each for each in held_out if not re.search(r"(?i)equiv\W*refresh", each.html)]
    chosen = random.Random(0).sample(staying, REAL_PAGES)
    return [site.add(f"/real/{n}", page(each.html)) for n, each in enumerate(chosen)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", help=HELP)
    folder = parser.parse_args().folder
    if not SEARCH_PEER.exists():
        parser.error("run `npm install` in bench/peers first")
    with (
        sample_site(1) as site,
        installed_alone(PACKAGES / "web-tools", "quartet-web-tools") as our_program,
        installed_alone(FETCH_PEER, "mcp-server-fetch") as peer_program,
    ):
        launch, peer = [our_program, *command(site)[1:]], [peer_program, "--allow-private-ips"]
        site.add("/long", page(samples.manual(400)))
        real_urls = serve_real_pages(site, folder) if folder else []
        ours = measure_fetch(launch, "web_fetch", site, real_urls)
        compare("web_fetch", FETCH_PEER, ours, measure_fetch(peer, "fetch", site, real_urls))
        compare_documents(launch, site)
        ours = measure_search(launch, "web_search")
        theirs = measure_search(search_peer(site), "brave_web_search")
        compare("web_search", "@brave/brave-search-mcp-server", ours, theirs)
        measure_refusals(launch, site)


if __name__ == "__main__":
    main()
