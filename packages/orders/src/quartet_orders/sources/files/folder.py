"""The files behind `--source`: finding them, and reading again only those that have changed.

A file that is empty, unreadable or stops inside a row is probably being written. Its last good
contents go on answering, with a note. A file that stops inside a row's last cell looks whole, but
it has lost both rows and its last line break.

Everything here blocks, and runs on one thread at a time.
"""

import logging
import os
import stat
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from quartet_orders.errors import OrderError, SourceError
from quartet_orders.parsing.layouts import Layout, load_layouts
from quartet_orders.parsing.records import Export, Problem
from quartet_orders.sources.files.catalog import Catalog
from quartet_orders.sources.files.headers import UnknownLayout
from quartet_orders.sources.files.reading import Contents, read_file

log = logging.getLogger(__name__)

MAX_ENTRIES = 10_000  # files and folders under one source
QUIET_SECONDS = 0.3  # a file written more recently than this may still be growing
# Archives and Numbers documents cannot be read, but whoever drops one in should be told.
_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".zip", ".numbers")
_STOPS_EARLY = (
    "it has fewer rows than before and may stop in the middle of its last one. "
    "If it is complete, add a line break at its end."
)


class Stamp(NamedTuple):
    """Changes whenever its file does."""

    saved: float
    changed: int
    size: int
    inode: int

    @classmethod
    def of(cls, path: Path) -> "Stamp":
        info = path.stat()
        return cls(info.st_mtime, info.st_ctime_ns, info.st_size, info.st_ino)


@dataclass
class _File:
    stamp: Stamp | None = None
    """Of the last attempt that need not be repeated."""
    contents: Contents | None = None
    problem: Problem | None = None

    def accept(self, new: Contents, name: str) -> None:
        old = self.contents
        if old and old.is_whole and not new.is_whole:
            self.fail(new.cut or Problem(name, "it has no orders."))
        elif old and old.ends_cleanly and not new.ends_cleanly and new.rows < old.rows:
            self.fail(Problem(name, _STOPS_EARLY))
        else:
            self.contents, self.problem = new, new.cut

    def fail(self, problem: Problem) -> None:
        kept = " Its earlier contents still answer." if self.contents else ""
        self.problem = replace(problem, cause=problem.cause + kept)


class Folder:
    def __init__(
        self,
        paths: Sequence[Path],
        layout_files: Sequence[Path] = (),
        date_order: str | None = None,
    ) -> None:
        self._paths = [Path(os.path.abspath(path)) for path in paths]
        self._layout_files, self._date_order = layout_files, date_order
        self._layouts: list[Layout] = []
        self._layout_stamps: list[Stamp | None] = []
        self._files: dict[Path, _File] = {}
        self._catalog = Catalog([])

    def read(self) -> Catalog:
        """The catalog of the files as they are now; the same object if nothing has changed."""
        self._update_layouts()
        problems: list[Problem] = []
        names = self._find(problems)
        self._files = {path: self._files.get(path) or _File() for path in names}
        exports: list[Export] = []
        for path, file in self._files.items():
            self._update(file, path, names[path])
            problems += [file.problem] if file.problem else []
            if file.contents:
                exports += file.contents.exports
                problems += file.contents.unread_sheets
        known = self._catalog
        if [*map(id, exports)] != [*map(id, known.exports)] or problems != known.file_problems:
            self._catalog = Catalog(exports, problems)
            for problem in self._catalog.problems()[:20]:
                log.warning("%s", problem)
        if not exports:
            causes = (problem.in_full() for problem in problems[:10])
            raise SourceError("\n".join(["No orders could be read.", *causes]))
        return self._catalog

    def _update_layouts(self) -> None:
        """A changed layout file can change what every export means."""
        stamps = [Stamp.of(path) if path.is_file() else None for path in self._layout_files]
        if not self._layouts or stamps != self._layout_stamps:
            self._layouts = load_layouts(self._layout_files, self._date_order)
            self._layout_stamps, self._files = stamps, {}

    def _find(self, problems: list[Problem]) -> dict[Path, str]:
        """Each file once, with the name that answers give it."""
        names: dict[Path, str] = {}
        for source in self._paths:
            try:
                is_folder = stat.S_ISDIR(source.stat().st_mode)
                paths = sorted(_walk(source, problems)) if is_folder else [source]
            except (OSError, OrderError) as error:
                problems.append(_problem(str(source), error))
                continue
            if not paths:
                problems.append(Problem(str(source), "it holds no CSV, TSV, XLSX or XLS file."))
            folder = source if is_folder else source.parent
            base = folder.parent if len(self._paths) > 1 else folder
            for path in paths:
                # A name that is not valid Unicode could not be sent as JSON.
                name = path.relative_to(base).as_posix().encode(errors="replace").decode()
                names.setdefault(path, name)
        return names

    def _update(self, file: _File, path: Path, name: str) -> None:
        stamp = None
        try:
            if Stamp.of(path) == file.stamp:
                return
            for _ in range(3):
                stamp = _at_rest(path)
                contents = stamp and read_file(path, name, stamp.saved, self._layouts)
                if contents and Stamp.of(path) == stamp:
                    file.stamp = stamp
                    return file.accept(contents, name)
            stamp = None
            raise OrderError("it is still being written.")
        # Whatever is wrong with one file, the others still serve. The workbook reader is written
        # in Rust, whose panics are not Exceptions.
        except BaseException as error:
            if not isinstance(error, OSError | OrderError):
                log.exception("Reading %s failed", path)
            # A lock or a lost network share can pass without the file changing.
            file.stamp = None if isinstance(error, OSError) else stamp
            file.fail(_problem(name, error))


def _at_rest(path: Path) -> Stamp | None:
    """The file's stamp, once it has been left alone for a moment; None if it has not."""
    stamp = Stamp.of(path)
    if 0 < (wait := stamp.saved + QUIET_SECONDS - time.time()) < 2:  # clocks can disagree
        time.sleep(wait)
    return stamp if Stamp.of(path) == stamp else None


def _walk(folder: Path, problems: list[Problem]) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        problems.append(_problem(error.filename, error))

    seen = 0
    for parent, folders, files in os.walk(folder, onerror=unreadable):
        seen += len(folders) + len(files)
        if seen > MAX_ENTRIES:
            raise OrderError(f"it holds over {MAX_ENTRIES:,} files; choose a narrower folder.")
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        for name in files:
            # Hidden files, and the locks that Excel keeps beside an open workbook, are no exports.
            if name.lower().endswith(_SUFFIXES) and not name.startswith((".", "~$")):
                yield Path(parent, name)


def _problem(file: str, error: BaseException) -> Problem:
    if isinstance(error, FileNotFoundError):
        return Problem(file, "it does not exist.")
    if isinstance(error, OSError):
        return Problem(file, f"it cannot be read ({error.strerror}).")
    if isinstance(error, UnknownLayout):
        return Problem(file, str(error), advice=error.advice)
    is_expected = isinstance(error, OrderError)
    return Problem(file, str(error) if is_expected else "reading it failed; see the log.")
