"""The pages that extraction is trained and scored on, and which of them are held out.

WCXB is by Murrough Foley, under CC BY 4.0. The multilingual pages are from the evaluation set of
trafilatura, whose authors labelled them (Apache-2.0). The manuals are Debian packages.
"""

import json
import re
import runpy
import tarfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

HELP = "the folder that holds wcxb-dev.tar.xz, multilingual-dev.tar.xz and score.py"
PARTS = 5  # one is held out

# For each package: the folder of its pages, and a selector for their main region.
MANUALS = {
    "python3.11-doc": ("/usr/share/doc/python3.11/html", "[role=main]"),
    "postgresql-doc-15": (
        "/usr/share/doc/postgresql-doc-15/html",
        "body > div:not(.navheader, .navfooter)",
    ),
}


@dataclass(frozen=True)
class Page:
    url: str
    kind: str
    html: str
    truth: str = ""  # WCXB: the main content
    wanted: list[str] = field(default_factory=list)  # multilingual: snippets that it must have
    unwanted: list[str] = field(default_factory=list)  # and must lack
    date: str = ""
    main_region: str = ""  # manuals: a selector

    @property
    def site(self) -> str:
        return ".".join((urlsplit(self.url).hostname or "").split(".")[-2:])

    @property
    def part(self) -> int:
        """A site's pages stay together, so that a held-out page has an unseen template."""
        return zlib.crc32(self.site.encode()) % PARTS

    @property
    def held_out(self) -> bool:
        return self.part == 0


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def letters_of(text: str) -> str:
    return "".join(words_of(text))


def load_pages(folder: Path) -> list[Page]:
    return [
        Page(row["url"], row["type"], html, row["truth"])
        for row, html in _read_archive(folder / "wcxb-dev.tar.xz")
        if any(map(str.isalnum, row["truth"]))
    ]


def load_multilingual(folder: Path) -> list[Page]:
    return [
        Page(row["url"], "multilingual", html, "", row["with"], row["without"], row.get("date", ""))
        for row, html in _read_archive(folder / "multilingual-dev.tar.xz")
    ]


def load_manual(name: str, folder: str, main_region: str, every: int = 1) -> list[Page]:
    """Empty if the package is not installed. `every` takes a sample of the pages."""
    return [
        Page(
            f"https://manual.example/{path.relative_to(folder).as_posix()}",
            name,
            path.read_text(encoding="utf-8", errors="replace"),
            main_region=main_region,
        )
        for path in sorted(Path(folder).rglob("*.html"))[::every]
    ]


def _read_archive(path: Path) -> Iterator[tuple[dict, str]]:
    files = {}
    with tarfile.open(path) as archive:
        for member in archive:
            if file := archive.extractfile(member):
                files[PurePosixPath(member.name).name] = file.read().decode("utf-8", "replace")
    for row in map(json.loads, files["truth.jsonl"].strip().split("\n")):
        yield row, files[f"{row['id']}.html"]


def load_plain_text(folder: Path) -> Callable[[str], str]:
    """What takes the syntax, link targets and images out of Markdown, in WCXB's own scorer."""
    return runpy.run_path(str(folder / "score.py"))["strip_markdown"]
