"""The course's commands print what it shows, and its snippets are in the files that it links to."""

import os
import re
import shutil
import sys
import sysconfig

import pytest

from tests.docs.transcript import blocks, matches, replay
from tests.support import ROOT

COURSE = ROOT / "docs" / "learn"
LESSONS = sorted(COURSE.glob("[0-9]*.md"))
FIFTH_SERVER = COURSE / "fifth-server.md"


def by_name(page):
    return page.stem


@pytest.fixture
def fresh_clone(tmp_path, monkeypatch):
    leftovers = shutil.ignore_patterns("scratch", "__pycache__")
    for folder in ("examples", "packages"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=leftovers)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    monkeypatch.delenv("UV_PROJECT_ENVIRONMENT", raising=False)


def without_uv(words):
    """What `uv run` would start, from the environment that the tests already have."""
    assert words[:2] == ["uv", "run"]
    return [sys.executable, *words[2:]] if words[2].endswith(".py") else words[2:]


@pytest.mark.parametrize("lesson", LESSONS, ids=by_name)
def test_a_lesson_prints_what_it_shows(lesson, fresh_clone, monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    replay(lesson, without_uv)


def with_quiet_uv(words):
    """uv's own warnings depend on the machine's settings, and are not part of the lesson."""
    return ["uv", "--quiet", *words[1:]] if words[0] == "uv" else words


@pytest.mark.packaging
def test_adding_a_fifth_server(fresh_clone):
    replay(FIFTH_SERVER, with_quiet_uv)


def unindented(text):
    return "\n".join(line.strip() for line in text.splitlines())


@pytest.mark.parametrize("page", [*LESSONS, FIFTH_SERVER], ids=by_name)
def test_each_snippet_is_in_a_linked_file(page):
    links = re.findall(r"\]\(([^)#]+\.(?:py|json|jsonl|html))\)", page.read_text(encoding="utf-8"))
    sources = [unindented((COURSE / link).read_text(encoding="utf-8")) for link in links]
    for language, text in blocks(page):
        assert language == "console" or any(unindented(text) in each for each in sources), text


@pytest.mark.parametrize(
    ("shown", "output", "fits"),
    [
        ("a ... c\n...\nz\n", "a b c\nx\ny\nz\n", True),
        ("a ... c\n", "a b\nb c\n", False),
        ("a\n", "a\nb\n", False),
        ("a.c\n", "abc\n", False),
        ("", "Traceback\n", False),
    ],
)
def test_only_dots_are_wild(shown, output, fits):
    assert matches(shown, output) is fits
