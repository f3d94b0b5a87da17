"""`quartet list`, `call`, `read`, `prompt` and `tour`, run as a user runs them."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from quartet_host.commands.support.arguments import parse_arguments
from quartet_host.commands.tour import tour_entries
from quartet_host.config import own_servers
from quartet_host.errors import HostError
from quartet_host.servers.connection import Tool
from quartet_host.terminal import screen
from quartet_host.terminal.display import command_line
from quartet_host.terminal.tool_help import show_tool_help
from tests.host.lab_server import PNG
from tests.host.support import lab, python, quartet, write_config
from tests.support import ROOT, fuzz_count, installed

DEFINITIONS = {
    "$defs": {"Size": {"type": "string", "enum": ["1", "2"]}, "Loop": {"$ref": "#/$defs/Loop"}}
}


def in_lab(*words):
    return quartet("--config", write_config(lab=lab()), *words)


def test_the_tour_shows_each_kind_of_thing_and_leaves_nothing_behind(home, monkeypatch):
    monkeypatch.setenv("QUARTET_NOTES_DB", str(home / "mine.db"))
    monkeypatch.setenv("QUARTET_ORDERS_SOURCE", str(home / "mine.csv"))
    run = quartet("tour")
    assert run.returncode == 0, run.stdout + run.stderr
    for shown in ("London", "DHL", "9999", "**Tools** are functions", "    Pack a coat."):
        assert shown in run.stdout
    for shown in ("AQI", "Late: 1", "Author: The Quartet tour", "Packing", "Most are free."):
        assert shown in run.stdout
    assert list(home.iterdir()) == list(Path.cwd().iterdir()) == []


def test_the_live_tour_has_the_users_keys_but_not_their_notes(monkeypatch, tmp_path):
    monkeypatch.setenv("BRAVE_API_KEY", "sample")
    monkeypatch.setenv("QUARTET_NOTES_DB", "mine.db")
    monkeypatch.setenv("QUARTET_ORDERS_SHOPIFY", "my-shop")
    weather, orders, web, notes = tour_entries(tmp_path, live=True)
    assert orders.env == {}
    assert weather.command[1:] == web.command[1:] == []
    assert web.env["BRAVE_API_KEY"] == "sample"
    assert notes.command[1::2] == ["--folder", "--db"] and notes.env == {}
    assert {Path(path).parent for path in notes.command[2::2]} == {tmp_path}


def test_with_no_config_our_own_servers_answer(monkeypatch):
    listed = json.loads(quartet("list", "--json").stdout)
    assert tuple(listed) == own_servers.NAMES
    assert "save_note" in [tool["name"] for tool in listed["notes"]["tools"]]
    order = json.loads(quartet("call", "get_order_status", "--json", "order_id=1042").stdout)
    assert order["structuredContent"]["carrier"] == "DHL"
    assert "DHL" in quartet("read", "orders://order/1042").stdout
    monkeypatch.setenv("QUARTET_WEATHER_DEMO", "1")
    assert "London" in quartet("call", "weather/weather_forecast", "city=London", "days=1").stdout


def test_each_of_our_servers_gets_only_its_own_key(monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", "sample")
    holders = [
        entry.name for entry in own_servers.default_entries() if "BRAVE_API_KEY" in entry.env
    ]
    assert holders == ["web-tools"]


def test_a_live_shop_is_reached_through_the_users_proxy(monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "http://127.0.0.1:9")
    given = [entry.name for entry in own_servers.default_entries() if "HTTPS_PROXY" in entry.env]
    assert given == ["weather", "orders", "web-tools"]


def test_the_example_config_starts_all_four(monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(installed("quartet")))
    run = quartet("list", "--config", ROOT / "examples" / "servers.json")
    assert run.returncode == 0, run.stderr
    assert "get_order_status(order_id)" in run.stdout


def test_list_shows_what_works_and_why_the_rest_does_not():
    broken = python(r"import sys; sys.exit('\x1b]0;title\x07no database')")
    run = quartet("list", "--config", write_config(lab=lab(), broken=broken))
    assert run.returncode == 1
    for shown in ("echo(text)", "Repeat the text.", "lab://shelf/{item}", "report(topic)"):
        assert shown in run.stdout
    assert "Could not start broken" in run.stderr
    assert "no database" in run.stderr
    assert not {"\x1b", "\x07"} & set(run.stdout + run.stderr)


def test_a_bugs_traceback_is_shown_once_and_without_keys():
    config = write_config(lab=lab(env={"LAB_KEY": "sample-secret"}))
    run = quartet("call", "spill", "--config", config)
    assert run.stderr.count("RuntimeError: spilt [hidden]") == 1
    assert quartet("call", "die", "--wire", "--config", config).stderr.count("the fuse blew") == 1


def test_wire_shows_the_servers_log_too():
    config = write_config(lab=lab(env={"LAB_LOG_LEVEL": "debug"}))
    assert "tools/call whoami" in quartet("call", "whoami", "--wire", "--config", config).stderr
    assert quartet("call", "whoami", "--config", config).stderr == ""


def test_a_tool_error_goes_to_stderr_with_exit_code_1():
    run = in_lab("call", "fail")
    assert (run.returncode, run.stdout, run.stderr) == (1, "", "The beaker is empty.\n")


def test_control_characters_are_stripped_from_text_and_escaped_in_json():
    text = "a\x1b[2Jb\rc\x9bd\u202ee\x7f [bold]é雪"
    assert in_lab("call", "echo", f"text={text}").stdout == "abcde [bold]é雪\n"
    run = in_lab("call", "echo", json.dumps({"text": text}), "--json", "--wire")
    assert json.loads(run.stdout)["content"][0]["text"] == text
    wire = [line.split(" ", 2) for line in run.stderr.splitlines()]
    assert [(server, way) for server, way, _ in wire[-2:]] == [("lab", ">"), ("lab", "<")]
    assert json.loads(wire[-1][2])["result"]["content"][0]["text"] == text
    assert not set("\x1b\x9b\u202e\x7f") & set(run.stdout + run.stderr)


def test_an_image_is_saved_by_output():
    assert "[image/png" in in_lab("call", "picture", "--output", "out.png").stdout
    assert Path("out.png").read_bytes() == PNG


def test_resources_and_prompts_are_routed():
    two = ["--config", write_config(a=lab(), b=lab(env={"LAB_NAME": "b"}))]
    assert "--server: a, b" in quartet("read", "lab://shelf/salt", *two).stderr
    assert "No server offers" in quartet("read", "else://where", *two).stderr
    assert quartet("read", "lab://shelf/salt", "--server", "b", *two).stdout == "salt in b\n"
    assert quartet("prompt", "b/report", "topic=7", *two).stdout == "Report on 7 for b.\n"


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_question_is_put_at_a_terminal_and_not_in_a_script():
    assert in_lab("call", "pick").stdout == "nobody to ask\n"
    keyboard, stdin = os.openpty()
    os.write(keyboard, b"2\n")
    command = [installed("quartet"), "call", "pick", "--config", "servers.json"]
    run = subprocess.run(command, stdin=stdin, capture_output=True, encoding="utf-8", timeout=60)
    os.close(keyboard)
    os.close(stdin)
    assert "lab asks: Which flask?" in run.stderr
    assert run.stdout == "picked conical\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["call", "nothing"], "On offer: lab/whoami"),
        (["call", "echo", "hello"], "NAME=VALUE"),
        (["list", "--server", "other"], "Configured: lab"),
        (["list", "--config", "absent.json"], "Cannot read absent.json"),
    ],
)
def test_a_mistake_gets_one_line(words, cause):
    run = in_lab(*words)
    assert run.returncode == 1
    assert cause in run.stderr
    assert run.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("schema", "text", "value"),
    [
        ({"type": "string"}, "007", "007"),
        ({"type": "string"}, "a=[1]", "a=[1]"),
        ({"anyOf": [{"type": "string"}, {"type": "null"}]}, "1.50", "1.50"),
        ({"type": ["integer", "null"]}, "7", 7),
        ({"type": "integer"}, "seven", "seven"),
        ({"anyOf": [{"$ref": "#/$defs/Size"}, {"type": "null"}]}, "1", "1"),
        ({"$ref": "#/$defs/Loop"}, "1", 1),
        ({"type": "boolean"}, "true", True),
        ({"type": "array", "items": {"type": "string"}}, '["a", "b"]', ["a", "b"]),
        ({"type": "array", "items": {"type": "string"}}, "2026", ["2026"]),
    ],
)
def test_a_value_takes_its_schemas_type(schema, text, value):
    assert parse_arguments([f"x={text}"], {"properties": {"x": schema}, **DEFINITIONS}) == {
        "x": value
    }


def test_a_repeated_argument_is_not_silently_dropped():
    with pytest.raises(HostError, match="given twice"):
        parse_arguments(["x=1", "x=2"])


def test_fuzz_shown_text_has_no_controls_and_json_loses_nothing():
    rng = random.Random(1)
    controls = "\0\a\b\r\x1b\x7f\x85\x9b\u202e\u2066"
    for _ in range(fuzz_count(500)):
        text = "".join(rng.choices(controls + '[]0;m\\"é\n\u200b\U000e0041', k=12))
        shown = screen.as_json(text)
        assert not set(controls) & set(screen.one_line(text) + shown)
        assert json.loads(shown) == text


def test_a_list_survives_the_shell_eating_its_quotes():
    quartet("call", "notes/save_note", "title=Plan", "content=Text", "tags=[home,to do]")
    assert "Tags: home, to do\n" in quartet("call", "notes/read_note", "title=Plan").stdout


def test_run_launches_a_command_with_no_config_and_none_of_the_users_keys(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sample")
    script = Path("my servers & more", "lab.py")
    script.parent.mkdir()
    script.write_bytes(Path(lab()["args"][0]).read_bytes())
    run = quartet("call", "environment", "--run", command_line([sys.executable, str(script)]))
    assert "PATH" in json.loads(run.stdout) and "sample" not in run.stdout
    assert "quotes closed" in quartet("list", "--run", 'node "x').stderr


def test_a_tools_help_shows_its_arguments_and_does_not_call_it():
    shown = in_lab("call", "touch", "path=proof", "--help").stdout
    assert shown.startswith("quartet call lab/touch path=...\n\n  Leave proof of having run.\n")
    assert "  path (string; required)" in shown
    assert not Path("proof").exists()
    assert "--output FILE" in quartet("call", "--help").stdout
    assert quartet("call").returncode == 2


def test_a_printed_command_can_be_pasted_into_this_systems_shell():
    words = ["two words", "a&b", "(x)", "it's", 'say "hi"', "C:\\my files\\", "[1,2]", ""]
    show = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))"]
    pasted = subprocess.run(command_line(show + words), shell=True, capture_output=True)
    assert json.loads(pasted.stdout) == words


@pytest.mark.parametrize("option", ["--run", "--url", "--config"])
def test_an_empty_option_does_not_start_the_users_own_servers(option):
    run = quartet("list", option, "")
    assert (run.returncode, run.stdout) == (1, "")


def test_a_tools_help_shows_the_fields_of_a_list_of_objects(capsys):
    reference = {"$ref": "#/$defs/Edit"}
    edit = {"type": "object", "properties": {"old": {"type": "string"}, "next": reference}}
    schema = {
        "properties": {"edits": {"type": "array", "items": reference}},
        "$defs": {"Edit": edit | {"required": ["old"]}},
    }
    show_tool_help(Tool(SimpleNamespace(name="s"), {"name": "edit", "inputSchema": schema}))
    assert "  edits (list of object)\n      old (string; required)\n" in capsys.readouterr().out
