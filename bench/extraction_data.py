"""The WCXB pages that extraction is trained and scored on, and which of them are held out.

WCXB is by Murrough Foley, under CC BY 4.0.
"""

import json
import runpy
import tarfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

HELP = "the folder that holds wcxb-dev.tar.xz and score.py"
PARTS = 5  # one is held out


@dataclass(frozen=True)
class Page:
    url: str
    kind: str
    html: str
    truth: str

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


def load_pages(folder: Path) -> list[Page]:
    files = {}
    with tarfile.open(folder / "wcxb-dev.tar.xz") as archive:
        for member in archive:
            if file := archive.extractfile(member):
                files[PurePosixPath(member.name).name] = file.read().decode("utf-8", "replace")
    rows = map(json.loads, files["truth.jsonl"].strip().split("\n"))
    return [
        Page(row["url"], row["type"], files[f"{row['id']}.html"], row["truth"])
        for row in rows
        if any(map(str.isalnum, row["truth"]))
    ]


def load_scorer(folder: Path) -> Callable[[str, str], float]:
    """Word F1 of Markdown against the truth, by the data set's own script."""
    script = runpy.run_path(str(folder / "score.py"))

    def word_f1(markdown: str, truth: str) -> float:
        got = script["words"](script["strip_markdown"](markdown))
        return script["f1"](*script["overlap"](got, script["words"](truth)))

    return word_f1
