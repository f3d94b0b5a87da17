"""Flags, their twins in the environment, and subcommands."""

import os
import sys
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import pytest

from quartet_mcp import cli
from quartet_mcp.settings import Flag, Secret


class Settings(msgspec.Struct, frozen=True):
    source: Annotated[tuple[Path, ...], Flag("Files.", "PATH")] = ()
    host: Annotated[tuple[str, ...], Flag("Hosts.")] = ()
    demo: Annotated[bool, Flag("100% sample.")] = False
    units: Annotated[Literal["metric", "imperial"], Flag("Units.")] = "metric"
    time_limit: Annotated[float, msgspec.Meta(gt=0), Flag("Seconds.")] = 30
    key: Annotated[str | None, Secret("SOME_KEY", "A key.")] = None


@pytest.fixture
def run(monkeypatch):
    """Run the subcommand `show`, and return what it was given."""

    def run(*arguments, **env):
        seen = []

        async def show(settings, folder: Path, dry_run: bool = False):
            """Show the settings."""
            if folder.name == "missing":
                raise LookupError("no such folder")
            seen.extend([settings, folder, dry_run])

        for name, value in env.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(sys, "argv", ["my-app", *arguments])
        cli.main(
            "my-app", "1.0", Settings, None, commands={"show": show}, expected_errors=(LookupError,)
        )
        return seen

    return run


def test_flags_come_before_or_after_the_subcommand(run):
    given = run("--units", "Imperial", "show", "~", "--source", "~/a", "--source", "b", "--dry-run")
    assert given == [Settings((Path.home() / "a", Path("b")), units="imperial"), Path.home(), True]


def test_the_environment_fills_in_and_a_flag_wins(run):
    settings, *_ = run(
        *("show", ".", "--time-limit", "2"),
        MY_APP_SOURCE=f"a,b{os.pathsep}c",
        MY_APP_HOST="one, two",
        MY_APP_DEMO="Yes",
        MY_APP_UNITS="",
        MY_APP_TIME_LIMIT="9",
        SOME_KEY=" abc\n",
    )
    assert settings == Settings((Path("a,b"), Path("c")), ("one", "two"), True, "metric", 2, "abc")


@pytest.mark.parametrize(
    ("arguments", "env", "message"),
    [
        (["--units", "kelvin"], {}, "--units: use one of metric, imperial"),
        (["--time-limit", "0"], {}, "--time-limit: Expected `float` > 0"),
        ([], {"MY_APP_DEMO": "perhaps"}, "MY_APP_DEMO: Expected `bool`"),
        (["--key", "abc"], {}, "error"),
        (["--source", ""], {}, "--source: the path is empty"),
    ],
)
def test_a_bad_setting_is_named(run, capsys, arguments, env, message):
    with pytest.raises(SystemExit, match="2"):
        run(*arguments, **env)
    assert message in capsys.readouterr().err


def test_an_expected_error_is_one_line(run):
    with pytest.raises(SystemExit, match="my-app: no such folder"):
        run("show", "missing")


@pytest.mark.parametrize(
    ("flag", "shown"),
    [("--version", "my-app 1.0"), ("--help", "SOME_KEY"), ("--help", "100% sample")],
)
def test_help_and_version(run, capsys, flag, shown):
    with pytest.raises(SystemExit, match="0"):
        run(flag)
    assert shown in capsys.readouterr().out


class Plain(msgspec.Struct):
    shop: str
    tags: list[str] = []
    colour: bool = True


def test_settings_need_no_annotations_and_can_be_required(monkeypatch, capsys):
    seen = []

    async def show(settings):
        seen.append(settings)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["my-app", *arguments])
        cli.main("my-app", "1.0", Plain, None, commands={"show": show})

    run("show", "--shop", "tea", "--tags", "a", "--no-colour")
    assert seen == [Plain("tea", ["a"], colour=False)]
    with pytest.raises(SystemExit, match="2"):
        run("show")
    assert "--shop or MY_APP_SHOP is required" in capsys.readouterr().err


def test_a_setting_of_an_unknown_type_is_named():
    class Hidden(msgspec.Struct):
        price: "Decimal"  # noqa: F821

    with pytest.raises(TypeError, match=r"Hidden\.price has the type Decimal"):
        cli.main("my-app", "1.0", Hidden, None)
