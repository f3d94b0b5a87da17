"""`quartet install`, in a scratch home folder."""

import json
import os
import stat
import sys
from pathlib import Path

import pytest

from quartet_host import cli
from quartet_host.config import dialects, own_servers
from quartet_host.config.apps import APPS
from quartet_host.errors import HostError
from quartet_host.install import entries, keys, saving
from tests.host.support import quartet
from tests.support import installed

KEY = "sample-brave-key"
JSON = """{
\t// mine
\t"%s": {
\t\t"weather": {"command": "théirs"}
\t},
\t"n": 1.10
}"""
TOML = """# mine
model = "x"

[%s.weather]
command = "théirs"  # kept

[other]
n = 1
"""
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")


@pytest.fixture
def install(capsys, monkeypatch):
    monkeypatch.setattr(saving, "STILL_SECONDS", 0)

    def run(*words, expect=0):
        with pytest.raises(SystemExit) as exited:
            cli.main(["install", *map(str, words)])
        said = capsys.readouterr()
        assert exited.value.code == expect, said
        assert KEY not in said.out + said.err
        return said

    return run


def user_file(app, text):
    path = APPS[app].user_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def entry_in(path, server):
    return next(entry for entry in dialects.load(path) if entry.name == f"quartet-{server}")


def test_all_four_are_installed_and_then_answer(home):
    run = quartet("install", "claude-desktop", "--demo", "--timeout", "9")
    assert run.returncode == 0, run.stderr
    assert run.stdout.count("answers with") == len(own_servers.NAMES)
    path = APPS["claude-desktop"].user_file()
    assert path.is_relative_to(home)
    written = json.loads(path.read_text(encoding="utf-8"))["mcpServers"]
    assert all(os.path.isabs(entry["command"]) for entry in written.values())
    assert written["quartet-web-tools"]["args"] == ["--timeout", "9.0"]
    answer = quartet("call", "weather_forecast", "city=London", "--config", "claude-desktop")
    assert "London" in answer.stdout


@pytest.mark.parametrize("app", APPS)
def test_the_rest_of_the_file_is_kept_and_remove_undoes(app, install):
    original = (TOML if app == "codex" else JSON).replace("\n", "\r\n") % APPS[app].section
    path = user_file(app, original)
    install(app, "orders")
    assert [entry.name for entry in dialects.load(path)] == ["weather", "quartet-orders"]
    assert b"\n" not in path.read_bytes().replace(b"\r\n", b"")
    (backup,) = path.parent.glob("*.bak")
    assert backup.read_bytes() == original.encode()
    install(app, "--remove")
    assert path.read_bytes() == original.encode()


@pytest.mark.parametrize("app", ["cursor", "codex"])
def test_installing_again_changes_only_what_is_given(app, install, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    install(app, "web-tools", "--allow-host", "a.test", "--allow-host", "b.test", "--timeout", "5")
    monkeypatch.delenv("BRAVE_API_KEY")
    install(app, "web-tools", "--allow-host", "c.test")
    entry = entry_in(APPS[app].user_file(), "web-tools")
    assert entry.command[1:] == ["--timeout", "5.0", "--allow-host", "c.test"]
    assert entry.env == {"BRAVE_API_KEY": KEY}
    assert "up to date" in install(app, "web-tools").out


def test_paths_become_absolute_and_variables_count_as_flags(install, monkeypatch, home):
    monkeypatch.setenv("QUARTET_NOTES_DB", "my notes.db")
    shown = install("vscode", "orders", "notes", "--source", "~/exports", "--print").out
    servers = json.loads(shown)["mcpServers"]
    assert servers["quartet-notes"]["args"] == ["--db", str(Path.cwd() / "my notes.db")]
    assert servers["quartet-orders"]["args"] == ["--source", str(home / "exports")]
    assert servers["quartet-orders"]["type"] == "stdio"
    assert list(home.iterdir()) == []


@pytest.mark.parametrize("app", [name for name, app in APPS.items() if app.project_file])
def test_a_project_file_refers_to_the_key_and_does_not_hold_it(app, install, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    assert "stays out of" in install(app, "web-tools", "--project").err
    path = Path(APPS[app].project_file)
    assert KEY not in path.read_text(encoding="utf-8")
    assert entry_in(path, "web-tools").env == {"BRAVE_API_KEY": KEY}


def test_a_file_that_others_can_read_gets_no_key(install, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    monkeypatch.setattr(keys, "readable_by_others", lambda _: True)
    assert "chmod 600" in install("claude-desktop", "web-tools").err
    assert entry_in(APPS["claude-desktop"].user_file(), "web-tools").env == {}


def test_print_hides_the_key(install, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    assert "<your BRAVE_API_KEY>" in install("claude-desktop", "--print").out


@posix
def test_a_link_into_a_repository_stays_a_link_and_gets_no_key(install, monkeypatch, home):
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    (home / "dotfiles" / ".git").mkdir(parents=True)
    target = home / "dotfiles" / "claude.json"
    target.write_bytes(b"{}")
    target.chmod(0o640)
    (home / ".claude.json").symlink_to(target)
    install("claude-code", "web-tools")
    assert (home / ".claude.json").is_symlink()
    assert "${BRAVE_API_KEY:-}" in target.read_text(encoding="utf-8")
    assert stat.S_IMODE(target.stat().st_mode) == 0o640
    assert {path.name for path in target.parent.iterdir()} == {".git", "claude.json"}


@posix
def test_who_can_read_a_file_depends_on_its_folders_too():
    assert keys.readable_by_others(Path("/bin/sh"))
    path = user_file("cursor", "{}")  # in a home folder that is closed to others
    path.chmod(0o644)
    assert not keys.readable_by_others(path)


@pytest.mark.parametrize(
    ("app", "text", "cause"),
    [
        ("cursor", '{"mcpServers": {', "not valid JSON"),
        ("cursor", '{"mcpServers": []}', "must be an object"),
        ("cursor", '{"mcpServers": {"quartet-notes": {"command": "npx"}}}', "did not write"),
        ("codex", "[mcp_servers\n", "not valid TOML"),
        ("codex", 'mcp_servers = {a = {command = "x"}}', "cannot be edited safely"),
    ],
)
def test_it_refuses_and_prints_the_snippet(app, text, cause, install):
    path = user_file(app, text)
    said = install(app, "notes", expect=1)
    assert cause in said.err
    assert "quartet-notes" in said.out
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == text.encode()


def test_remove_keeps_the_comments_around_a_toml_entry(install):
    ours = '[mcp_servers."quartet-notes"]\ncommand = "/old/quartet-notes"\n'
    theirs = "\n# About the next table\n[other]\nn = 1\n"
    path = user_file(
        "codex", f'# Top\n\n{ours}\n[mcp_servers.quartet-notes.env]\nA = "1"\n{theirs}'
    )
    install("codex", "--remove")
    assert path.read_bytes().decode() == f"# Top\n{theirs}"


def test_remove_leaves_someone_elses_entry(install):
    text = '{"mcpServers": {"quartet-notes": {"command": "npx"}}}'
    path = user_file("cursor", text)
    assert "stays" in install("cursor", "--remove").err
    assert path.read_bytes() == text.encode()


def test_an_entry_that_does_not_start_is_not_written(install):
    entry = {"command": "/old/quartet-notes", "args": ["--no-such-flag"]}
    path = user_file("cursor", text := json.dumps({"mcpServers": {"quartet-notes": entry}}))
    assert "--no-such-flag" in install("cursor", "orders", "notes", expect=1).err
    assert path.read_bytes() == text.encode()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["cursor", "wether"], "Choose: weather"),
        (["cursor", "weather", "--db", "x"], "setting of notes"),
        (["cursor", "--units", "kelvin"], "metric, imperial"),
        (["claude-desktop", "--project"], "no project-level"),
        (["cursor", "--project", "--proxy-url", "http://me:pw@proxy.test"], "holds a password"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(words, cause, install, home):
    assert cause in install(*words, expect=1).err
    assert list(home.iterdir()) == list(Path.cwd().iterdir()) == []


@posix
def test_a_command_in_a_cache_is_passed_over(tmp_path, monkeypatch):
    lasting = own_servers.command("notes")
    scripts = tmp_path / "cache" / "archive" / "env" / "bin"
    scripts.mkdir(parents=True)
    (tmp_path / "cache" / "CACHEDIR.TAG").touch()
    (scripts / "quartet-notes").touch(0o755)
    monkeypatch.setattr("sysconfig.get_path", lambda _: str(scripts))
    monkeypatch.setenv("PATH", os.pathsep.join([str(scripts), os.path.dirname(lasting)]))
    assert entries.lasting_command("notes") == lasting
    monkeypatch.setenv("PATH", str(scripts))
    with pytest.raises(HostError, match="uv tool install"):
        entries.lasting_command("notes")


@pytest.mark.parametrize(
    ("platform", "existing", "folder"),
    [
        ("darwin", "", "Library/Application Support/Claude"),
        ("win32", "", "AppData/Roaming/Claude"),
        ("win32", *["AppData/Local/Packages/Claude_x/LocalCache/Roaming/Claude"] * 2),
    ],
)
def test_claude_desktops_file_on_each_system(platform, existing, folder, home, monkeypatch):
    (home / existing).mkdir(parents=True, exist_ok=True)
    monkeypatch.setattr(sys, "platform", platform)
    assert APPS["claude-desktop"].user_file() == home / folder / "claude_desktop_config.json"


def test_a_folder_is_refused_where_a_server_needs_a_file(install, tmp_path):
    assert "--db must name a file" in install("cursor", "notes", "--db", tmp_path, expect=1).err
    assert not APPS["cursor"].user_file().exists()


def test_vs_code_gets_its_new_files(install, home):
    install("vscode", "orders")
    install("vscode", "orders", "--project")
    for path in (home / ".copilot" / "mcp-config.json", Path(".mcp.json")):
        assert list(json.loads(path.read_bytes())["mcpServers"]) == ["quartet-orders"]


def test_entries_in_vs_codes_old_file_are_updated_listed_and_removed_there(install):
    old_file = APPS["vscode"].older.user_file()
    install("vscode", "web-tools", "--timeout", "5", "--config", old_file)
    install("vscode", "web-tools", "orders")
    assert not APPS["vscode"].user_file().exists()
    servers = json.loads(old_file.read_bytes())["servers"]
    assert servers["quartet-web-tools"]["args"] == ["--timeout", "5.0"]
    user_file("vscode", json.dumps({"mcpServers": {"new": servers["quartet-orders"]}}))
    listed = json.loads(quartet("list", "--json", "--config", "vscode").stdout)
    assert set(listed) == {"quartet-web-tools", "quartet-orders", "new"}
    install("vscode", "--remove")
    assert json.loads(old_file.read_bytes()) == {"servers": {}}


def test_geminis_folder_trust_is_mentioned(install):
    assert "trusted folder" in install("gemini", "orders", "--print").err


def test_a_variable_that_codex_lists_as_a_table_is_not_listed_again(install, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    path = Path("codex.toml")
    listed = 'env_vars = [{name = "BRAVE_API_KEY", source = "local"}]'
    path.write_bytes(
        f'[mcp_servers.quartet-web-tools]\ncommand = "quartet-web-tools"\n{listed}\n'.encode()
    )
    install("codex", "web-tools", "--config", path)
    assert listed in path.read_text(encoding="utf-8")
    assert entry_in(path, "web-tools").env == {"BRAVE_API_KEY": KEY}


def test_a_shops_key_is_written_only_with_its_shop_and_is_never_shown(install, monkeypatch):
    path, shop = APPS["cursor"].user_file(), ["--shopify", "http://127.0.0.1:9"]
    assert "--shopify needs keys" in install("cursor", "orders", *shop, "--print").err
    monkeypatch.setenv("SHOPIFY_ACCESS_TOKEN", KEY)
    assert "SHOPIFY" not in install("cursor", "orders").err
    assert entry_in(path, "orders").env == {}
    assert "SHOPIFY" not in install("cursor", "orders", *shop).err
    assert entry_in(path, "orders").env == {"SHOPIFY_ACCESS_TOKEN": KEY}


@pytest.mark.parametrize(
    ("shop", "first", "second"),
    [
        ("--shopify", "SHOPIFY_CLIENT_ID", "SHOPIFY_CLIENT_SECRET"),
        ("--woocommerce", "WOOCOMMERCE_KEY", "WOOCOMMERCE_SECRET"),
    ],
)
def test_half_of_a_pair_of_keys_is_reported(install, monkeypatch, shop, first, second):
    monkeypatch.setenv(first, KEY)
    assert f"{first} and {second}" in install("cursor", "orders", shop, "http://127.0.0.1:9").err
    monkeypatch.delenv(first)  # the entry has it now
    monkeypatch.setenv(second, KEY)
    assert "needs keys" not in install("cursor", "orders").err
    assert entry_in(APPS["cursor"].user_file(), "orders").env == {first: KEY, second: KEY}


def test_a_sqlite_url_is_written_with_its_full_path(install, monkeypatch):
    full = f"sqlite:///{Path.cwd().as_posix()}/shop.db"
    for given in ("sqlite:///shop.db", full):
        monkeypatch.setenv("ORDERS_DATABASE_URL", given)
        install("cursor", "orders")
        assert entry_in(APPS["cursor"].user_file(), "orders").env == {"ORDERS_DATABASE_URL": full}


def test_a_notebook_does_not_become_the_index_of_a_folder(install):
    def arguments():
        return entry_in(APPS["cursor"].user_file(), "notes").command[1:]

    folder, index = ["--folder", str(Path.cwd())], ["--db", os.path.abspath("../index.db")]
    install("cursor", "notes", "--db", "notebook.db")
    assert "--db" in install("cursor", "notes", *folder).err
    assert arguments() == folder
    install("cursor", "notes", *index)
    install("cursor", "notes", *folder)
    assert arguments() == index + folder


def test_a_toml_file_with_both_kinds_of_line_end_keeps_each(install):
    path, original = Path("config.toml"), b'# mine\r\nmodel = "x"\n[other]\r\nn = 1\n'
    path.write_bytes(original)
    install("codex", "orders", "--config", path)
    assert path.read_bytes().startswith(original)
    install("codex", "orders", "--config", path, "--remove")
    assert path.read_bytes() == original


def test_a_database_url_is_a_secret(install, monkeypatch):
    monkeypatch.setenv("ORDERS_DATABASE_URL", f"postgresql://me:{KEY}@127.0.0.1:9/shop")
    assert "<your ORDERS_DATABASE_URL>" in install("cursor", "orders", "--print").out
    install("cursor", "orders", "--project")
    assert "${env:ORDERS_DATABASE_URL}" in Path(".cursor/mcp.json").read_text(encoding="utf-8")


def test_a_program_in_the_current_folder_does_not_pass_for_the_server(install, monkeypatch):
    for name in ("quartet-orders", "quartet-orders.bat"):
        Path(name).touch(0o755)
    monkeypatch.setenv("PATH", os.pathsep.join(["", ".", os.environ["PATH"]]))
    install("cursor", "orders")
    written = entry_in(APPS["cursor"].user_file(), "orders").command[0]
    scripts = Path(installed("quartet")).parent
    assert Path(written).parent == Path(own_servers.command("orders")).parent == scripts
