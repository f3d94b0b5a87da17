"""What a model has to read: tool definitions, and the replies in ten everyday jobs.

    python -m bench.tokens [--show]

Each peer does the same job on the same data, from a loopback stand-in. Hosts differ in what they
give the model, so a reply's text and its `structuredContent` are counted apart. Tokens are those
of OpenAI's o200k_base; other models count a little differently. No peer reads order exports.
In a search of notes the facts differ: we send the matching part of each note, and the peer all.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import msgspec

from bench.driver import Json, StdioDriver, installed, installed_alone, print_table
from bench.peers import HERE, NODE, node_module
from bench.web_tools import FETCH_PEER, search_peer
from bench.workloads import web_tools as web
from stand_ins.weather.server import StandIn
from stand_ins.web import page
from stand_ins.web_samples import manual

# Open-Meteo's name for each fact in our forecast. The peer is asked for exactly these.
CURRENT = {
    "temperature": "temperature_2m",
    "feels_like": "apparent_temperature",
    "condition": "weather_code",
    "humidity_percent": "relative_humidity_2m",
    "precipitation": "precipitation",
    "precipitation_chance": "precipitation_probability",
    "wind": "wind_speed_10m",
    "gust": "wind_gusts_10m",
    "wind_from": "wind_direction_10m",
}
HOURLY = CURRENT
DAILY = {
    "condition": "weather_code",
    "high": "temperature_2m_max",
    "low": "temperature_2m_min",
    "precipitation": "precipitation_sum",
    "precipitation_chance": "precipitation_probability_max",
    "wind_max": "wind_speed_10m_max",
    "gust_max": "wind_gusts_10m_max",
    "wind_from": "wind_direction_10m_dominant",
    "uv_index": "uv_index_max",
    "sunrise": "sunrise",
    "sunset": "sunset",
}
NOTES = {
    f"{room} {topic}": (
        f"Spoke to the builder about the {topic} in the {room.lower()}. The quote is "
        f"{400 + 35 * len(room + topic)} euros with materials, and the work takes three days. "
        "They can start in the second week of March if we confirm by Friday. We have to clear the "
        "room first, and keep the receipts for the insurance. The neighbours used the same firm "
        "last year and were happy, although the work began late. Ask whether the price includes "
        "taking the waste away, and get a second quote before paying the deposit."
    )
    for room in ("Kitchen", "Bathroom", "Attic", "Hall", "Garage")
    for topic in ("floor", "windows", "heating", "wiring")
}


@dataclass
class Row:
    """What we send for one job, and what the peer sends. A job can take several calls."""

    label: str
    ours: list[Json]
    theirs: list[Json] | None = None


@dataclass
class Comparison:
    name: str
    peer_name: str
    our_tools: list[Json]
    their_tools: list[Json]
    jobs: list[Row]


def tools_of(*servers: StdioDriver) -> list[Json]:
    return [tool for server in servers for tool in server.request("tools/list")["tools"]]


def node_server(package: str) -> list[str]:
    return [NODE, str(node_module(package) / "dist" / "index.js")]


def as_open_meteo(report: Json) -> Json:
    """The facts of our forecast in the service's format, without its units and other metadata."""

    def value(row: Json, field: str) -> object:
        codes = {"condition": 3, "wind_from": 230}  # the service has numbers where we have words
        found = codes.get(field, row.get(field))
        return found[:16] if isinstance(found, str) else found  # its times have no offset

    def columns(rows: list[Json], time_field: str, names: dict[str, str]) -> Json:
        fields = {time_field: "time"} | {ours: names[ours] for ours in names if ours in rows[0]}
        return {name: [value(row, field) for row in rows] for field, name in fields.items()}

    reply = {key: report[key] for key in ("latitude", "longitude", "timezone")}
    reply["current"] = {name: cell for name, [cell] in columns([report], "time", CURRENT).items()}
    reply["daily"] = columns(report["days"], "date", DAILY)
    if "hours" in report:
        reply["hourly"] = columns(report["hours"], "time", HOURLY)
    return reply


def weather(stack: ExitStack) -> Comparison:
    our_services, their_services = stack.enter_context(StandIn()), stack.enter_context(StandIn())
    env = {"no_proxy": "*", "OPEN_METEO_API_KEY": "", "TRANSPORT": "stdio"}
    ours = StdioDriver([installed("quartet-weather"), *our_services.flags], env)
    stack.enter_context(ours)
    urls = dict.fromkeys(
        ["OPEN_METEO_API_URL", "OPEN_METEO_GEOCODING_API_URL"], their_services.origin
    )
    peer = stack.enter_context(StdioDriver(node_server("open-meteo-mcp-server"), env | urls))

    def job(label: str, days: int, hourly: bool) -> Row:
        result = ours.call("weather_forecast", city="Paris", days=days, hourly=hourly)
        reply = their_services.replies["forecast"] = as_open_meteo(result["structuredContent"])
        sections = {"current", "daily", "hourly"} & set(reply)
        variables = {section: list(reply[section])[1:] for section in sections}
        point = {"latitude": reply["latitude"], "longitude": reply["longitude"]}
        place = peer.call("geocoding", name="Paris", count=1)
        forecast = peer.call("weather_forecast", forecast_days=days, **point, **variables)
        return Row(label, [result], [place, forecast])

    jobs = [job("A week's forecast", 7, False), job("Two days by hour", 2, True)]
    return Comparison("weather", "open-meteo-mcp-server", tools_of(ours), tools_of(peer), jobs)


def web_tools(stack: ExitStack) -> Comparison:
    site = stack.enter_context(web.sample_site(1))
    program = stack.enter_context(installed_alone(FETCH_PEER, "mcp-server-fetch"))
    ours = stack.enter_context(StdioDriver(web.command(site), web.ENV))
    fetcher = StdioDriver([program, "--allow-private-ips"], web.ENV | {"PATH": ""})
    stack.enter_context(fetcher)
    searcher = stack.enter_context(StdioDriver(search_peer(site), web.ENV))

    whole_page = {"url": site.add("/guide", page(manual(20))), "max_length": 50_000}
    their_page = fetcher.call("fetch", **whole_page)
    query = {"query": "tides", "count": 5}
    jobs = [
        Row("Read a page whole", [ours.call("web_fetch", **whole_page)], [their_page]),
        Row(
            "Find one word in it (the peer reads it all)",
            [ours.call("web_fetch", url=whole_page["url"], find="topic7x")],
            [their_page],
        ),
        Row(
            "Search the web, five results",
            [ours.call("web_search", **query)],
            [searcher.call("brave_web_search", **query)],
        ),
    ]
    # Brave's server has more tools, for images, videos and so on. Only those that we have count.
    same_jobs = ("fetch", "brave_web_search", "brave_news_search")
    their_tools = [tool for tool in tools_of(fetcher, searcher) if tool["name"] in same_jobs]
    return Comparison(
        "web-tools", "mcp-server-fetch and Brave's", tools_of(ours), their_tools, jobs
    )


def notes(stack: ExitStack) -> Comparison:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    ours = StdioDriver([installed("quartet-notes"), "--db", str(folder / "notes.db")])
    stack.enter_context(ours)
    env = {"MEMORY_FILE_PATH": str(folder / "memory.jsonl")}
    peer = stack.enter_context(StdioDriver(node_server("@modelcontextprotocol/server-memory"), env))

    def save(title: str, text: str) -> Row:
        entity = {"name": title, "entityType": "note", "observations": [text]}
        saved = ours.call("save_note", title=title, content=text)
        return Row("Save a note", [saved], [peer.call("create_entities", entities=[entity])])

    saves = [save(title, text) for title, text in NOTES.items()]
    jobs = [
        saves[-1],
        Row(
            "Search notes, five hits",
            [ours.call("search_notes", query="heating")],
            [peer.call("search_nodes", query="heating")],
        ),
        Row(
            "Read a note",
            [ours.call("read_note", title="Attic floor")],
            [peer.call("open_nodes", names=["Attic floor"])],
        ),
    ]
    return Comparison("notes", "server-memory", tools_of(ours), tools_of(peer), jobs)


def orders(stack: ExitStack) -> Comparison:
    ours = stack.enter_context(StdioDriver([installed("quartet-orders")]))
    jobs = [
        Row("Where is this order?", [ours.call("get_order_status", order_id="1042")]),
        Row("List the sample shop's orders", [ours.call("find_orders")]),
    ]
    return Comparison("orders", "", tools_of(ours), [], jobs)


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def definitions(tools: list[Json]) -> str:
    read_by_model = [[tool["name"], tool["description"], tool["inputSchema"]] for tool in tools]
    return as_json(read_by_model) if tools else ""


def text_of(results: list[Json] | None) -> str:
    return "\n".join(part.get("text", "") for result in results or [] for part in result["content"])


def structured_of(results: list[Json] | None) -> str:
    found = [result.get("structuredContent") for result in results or []]
    return "\n".join(as_json(content) for content in found if content)


def count_tokens(*texts: str) -> list[int]:
    counter = [NODE, str(HERE / "count_tokens.mjs")]
    return list(json.loads(subprocess.check_output(counter, input=msgspec.json.encode(texts))))


def cell(count: int) -> str:
    return f"{count:,}" if count else "none"


def share(ours: int, theirs: int) -> str:
    return f"{ours / theirs:.0%}" if ours and theirs else ""


def definition_rows(comparisons: list[Comparison]) -> Iterator[list[str]]:
    for each in comparisons:
        our_text = definitions(each.our_tools)
        ours, theirs = count_tokens(our_text, definitions(each.their_tools))
        size = cell(len(our_text.encode()))
        yield [each.name, size, cell(ours), each.peer_name, cell(theirs), share(ours, theirs)]


def reply_row(job: Row) -> list[str]:
    texts = text_of(job.ours), text_of(job.theirs)
    our_text, their_text, our_data, their_data = count_tokens(
        *texts, structured_of(job.ours), structured_of(job.theirs)
    )
    by_text = [cell(our_text), cell(their_text), share(our_text, their_text)]
    # A host that prefers `structuredContent` reads the text of a reply that has none.
    data_share = share(our_data or our_text, their_data or their_text)
    return [job.label, *by_text, cell(our_data), cell(their_data), data_share]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", action="store_true", help="print the replies too")
    args = parser.parse_args()
    with ExitStack() as stack:
        comparisons = [compare(stack) for compare in (weather, web_tools, notes, orders)]
    jobs = [job for comparison in comparisons for job in comparison.jobs]
    for job in jobs if args.show else []:
        parts = text_of(job.ours), structured_of(job.ours), text_of(job.theirs)
        print(f"\n#### {job.label}", *parts, sep="\n\n")
    print_table(
        "Tokens: names, descriptions and input schemas",
        ["Server", "Bytes", "Tokens", "Peer", "Peer's tokens", "Share"],
        list(definition_rows(comparisons)),
    )
    print_table(
        "Tokens: replies",
        ["Job", "Text", "Peer's text", "Share", "Structured", "Peer's structured", "Share"],
        [reply_row(job) for job in jobs],
    )


if __name__ == "__main__":
    main()
