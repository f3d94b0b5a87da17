"""Reading each desktop host's dialect of config file."""

import json
import random
from pathlib import Path

import pytest

from quartet_host.config import dialects
from quartet_host.config import file as config_file
from quartet_host.config.entry import Entry
from quartet_host.errors import HostError
from tests.support import fuzz_count

PLAIN = {"command": "/bin/café", "args": ["--x"], "env": {"A": "1"}}


def load(text, name="servers.json", encoding="utf-8"):
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return dialects.load(path)


def only(entry, name="servers.json"):
    (loaded,) = load(json.dumps({"mcpServers": {"s": entry}}), name)
    return loaded


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("claude.json", json.dumps({"mcpServers": {"s": PLAIN}, "theme": "dark"})),
        ("mcp.json", f'{{// mine\n"servers": {{"s": {json.dumps(PLAIN)},}}, "inputs": []}}'),
        ("settings.json", json.dumps({"mcp": {"servers": {"s": PLAIN | {"type": "stdio"}}}})),
        ("config.toml", '[mcp_servers.s]\ncommand = "/bin/café"\nargs = ["--x"]\nenv.A = 1'),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_dialect_gives_the_same_entry(name, text, encoding):
    assert load(text, name, encoding) == [Entry("s", ["/bin/café", "--x"], {"A": "1"}, Path.cwd())]


def test_claude_codes_servers_for_this_folder_are_included():
    projects = {Path.cwd().as_posix(): {"mcpServers": {"here": PLAIN}}}
    projects["/elsewhere"] = {"mcpServers": {"there": PLAIN}}
    entries = load(json.dumps({"mcpServers": {"user": PLAIN}, "projects": projects}))
    assert [entry.name for entry in entries] == ["user", "here"]


def test_switched_off_entries_are_left_out():
    servers = {"a": PLAIN | {"disabled": True}, "b": PLAIN | {"enabled": False}, "c": PLAIN}
    assert [entry.name for entry in load(json.dumps({"mcpServers": servers}))] == ["c"]


def test_variables_are_filled_in(monkeypatch, home):
    monkeypatch.setenv("KEY", "k")
    env = {"A": "${KEY}", "B": "${env:KEY}", "C": "${UNSET:-d}", "D": "$KEY", "E": "${env:UNSET}"}
    args = ["${workspaceFolder}", "${userHome}", "Auth:${FOR_THE_SERVER}", 80, True]
    entry = only({"command": "x", "args": args, "env": env}, ".vscode/mcp.json")
    assert entry.env == {"A": "k", "B": "k", "C": "d", "D": "$KEY", "E": ""}
    assert entry.command[1:] == [str(Path.cwd()), str(home), "Auth:${FOR_THE_SERVER}", "80", "true"]
    assert only({"command": "x", "env": env}, ".gemini/settings.json").env["D"] == "k"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_env_file_is_read_and_env_wins(encoding, newline):
    Path(".env").write_text('export B="two words"\nA=file\n', encoding=encoding, newline=newline)
    assert only(PLAIN | {"envFile": ".env"}).env == {"A": "1", "B": "two words"}


def test_codex_lists_variables_as_names_or_as_tables(monkeypatch):
    for name in "ABCD":
        monkeypatch.setenv(name, name.lower())
    listed = '["A", {name = "B"}, {name = "C", source = "local"}, {name = "D", source = "remote"}]'
    (entry,) = load(f'[mcp_servers.s]\ncommand = "x"\nenv_vars = {listed}', "config.toml")
    assert entry.env == {"A": "a", "B": "b", "C": "c"}


def test_url_entries(monkeypatch):
    monkeypatch.setenv("TOKEN", "t")
    expected = Entry("s", url="https://h.test/mcp", headers={"Authorization": "Bearer t"})
    for key in ("url", "httpUrl"):
        assert (
            only({key: expected.url, "headers": {"Authorization": "Bearer ${TOKEN}"}}) == expected
        )
    codex = f'[mcp_servers.s]\nurl = "{expected.url}"\nbearer_token_env_var = "TOKEN"'
    assert load(codex, "config.toml") == [expected]


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({}, 'neither a "command" nor a "url"'),
        ("npx thing", "Expected `object`"),
        ({"command": "x", "args": "--flag"}, "$.args"),
        ({"command": "x", "env": {"K": "${UNSET}"}}, "variable UNSET"),
        ({"command": "x", "env": {"K": "${input:key}"}}, "only VS Code can ask"),
        ({"command": "x", "envFile": "absent.env"}, "absent.env"),
        ({"type": "sse", "url": "http://h.test/sse"}, "SSE"),
        ({"url": "h.test/mcp"}, "http://"),
    ],
)
def test_a_bad_entry_names_its_cause_and_spares_the_rest(entry, cause):
    bad, good = load(json.dumps({"mcpServers": {"bad": entry, "good": PLAIN}}))
    assert cause in bad.problem
    assert not good.problem


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n"mcpServers": {"a": {} "b": {}}}', "line 2"),
        ("[]", "one JSON object"),
        ("", "lists no servers"),
        ('{"mcpServers": []}', "object of names"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=["syntax", "array", "empty", "list", "deep"],
)
def test_a_bad_file_names_its_cause(text, cause):
    with pytest.raises(HostError, match=cause):
        load(text)


def test_the_size_limit(monkeypatch):
    text = json.dumps({"mcpServers": {"s": PLAIN}})
    monkeypatch.setattr(config_file, "MAX_BYTES", len(text))
    assert len(load(text)) == 1
    with pytest.raises(HostError, match="too large"):
        load(text + " ")


def test_fuzz_a_damaged_file_is_read_or_refused():
    rng = random.Random(1)
    text = json.dumps({"mcpServers": {"s": PLAIN, "u": {"url": "http://h.test/${A:-b}"}}})
    outcomes = set()
    for _ in range(fuzz_count(300)):
        at = rng.randrange(len(text))
        noise = rng.choice(["", '"', "/*", "//", ",", "null", "[]", "{}", "${", "\\", "\0", "~"])
        try:
            outcomes.add(type(load(text[:at] + noise + text[at + rng.randrange(4) :])))
        except HostError:
            outcomes.add(HostError)
    assert outcomes == {list, HostError}
