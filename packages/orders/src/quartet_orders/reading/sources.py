"""The files behind `--source`: finding them, and reading again only those that have changed.

Everything here blocks, and runs on one thread at a time.
"""

import logging
import os
import stat
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from quartet_orders.catalog import Catalog
from quartet_orders.reading.files import read_file
from quartet_orders.reading.label_lists import in_context
from quartet_orders.reading.layouts import BUILT_IN, load_layouts
from quartet_orders.reading.tracked import KEPT, Stamp, TrackedFile
from quartet_orders.records import Export, Layout, Problem
from quartet_orders.results import OrderError

log = logging.getLogger(__name__)

MAX_ENTRIES = 10_000  # files and folders under one source
QUIET_SECONDS = 0.3  # a file written more recently than this may still be growing
# Archives and Numbers documents cannot be read, but whoever drops one in should be told.
_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".zip", ".numbers")
_SHRUNK = "it may still be being written, so orders that it has lost are kept for the moment."


class Sources:
    def __init__(self, sources: Sequence[Path], layout_files: Sequence[Path] = ()) -> None:
        self._sources = [Path(os.path.abspath(source)) for source in sources]
        self._layout_files = layout_files
        self._built_in = load_layouts(BUILT_IN)
        self._layouts: list[Layout] = []
        self._files: dict[Path, TrackedFile] = {}
        self._catalog = Catalog([])

    def read(self) -> Catalog:
        """The catalog of the files as they are now; the same object if nothing has changed."""
        own = [layout for path in self._layout_files for layout in load_layouts(path)]
        if own + self._built_in != self._layouts:
            self._layouts, self._files = own + self._built_in, {}
        troubles: list[Problem] = []
        names = self._find(troubles)
        files = self._files.items()
        self._files = {path: file for path, file in files if file.is_remembered(path in names)}
        exports: list[Export] = []
        for path, name in names.items():
            file = self._files.setdefault(path, TrackedFile())
            self._update(file, path, name)
            exports += file.exports()
            if trouble := file.trouble or (file.bridge and Problem(name, _SHRUNK)):
                troubles.append(trouble)
        exports, known = in_context(exports), self._catalog
        if [*map(id, exports)] != [*map(id, known.exports)] or troubles != known.troubles:
            self._catalog = Catalog(exports, troubles)
            for problem in self._catalog.problems()[:20]:
                log.warning("%s", problem)
        if not exports:
            raise OrderError("\n".join(["No orders could be read.", *map(str, troubles[:10])]))
        return self._catalog

    def _find(self, troubles: list[Problem]) -> dict[Path, str]:
        """Each file once, with the name that answers give it."""
        names: dict[Path, str] = {}
        for source in self._sources:
            try:
                is_folder = stat.S_ISDIR(source.stat().st_mode)
                paths = sorted(_walk(source, troubles)) if is_folder else [source]
            except (OSError, OrderError) as error:
                troubles.append(Problem(str(source), _cause(error)))
                continue
            if not paths:
                troubles.append(Problem(str(source), "it holds no CSV, TSV, XLSX or XLS file."))
            folder = source if is_folder else source.parent
            base = folder.parent if len(self._sources) > 1 else folder
            for path in paths:
                # A name that is not valid Unicode could not be sent as JSON.
                name = path.relative_to(base).as_posix().encode(errors="replace").decode()
                names.setdefault(path, name)
        return names

    def _update(self, file: TrackedFile, path: Path, name: str) -> None:
        stamp = None
        try:
            if Stamp.of(path) == file.stamp:
                return
            for _ in range(3):
                stamp = _at_rest(path)
                contents = stamp and read_file(path, name, stamp.saved, self._layouts)
                if stamp and contents and Stamp.of(path) == stamp:
                    return file.accept(contents, stamp)
            stamp = None
            raise OrderError("it is still being written.")
        # Whatever is wrong with one file, the others still serve. The workbook reader is written
        # in Rust, whose panics are not Exceptions.
        except BaseException as error:
            if not isinstance(error, OSError | OrderError):
                log.exception("Reading %s failed", path)
            # A lock or a lost network share can pass without the file changing.
            file.stamp = None if isinstance(error, OSError) else stamp
            file.trouble = Problem(name, _cause(error) + (KEPT if file.contents else ""))


def _at_rest(path: Path) -> Stamp | None:
    """The file's stamp, once it has been left alone for a moment; None if it has not."""
    stamp = Stamp.of(path)
    if 0 < (wait := stamp.saved + QUIET_SECONDS - time.time()) < 2:  # clocks can disagree
        time.sleep(wait)
    return stamp if Stamp.of(path) == stamp else None


def _walk(folder: Path, troubles: list[Problem]) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        troubles.append(Problem(error.filename, _cause(error)))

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


def _cause(error: BaseException) -> str:
    if isinstance(error, FileNotFoundError):
        return "it does not exist."
    if isinstance(error, OSError):
        return f"it cannot be read ({error.strerror})."
    return str(error) if isinstance(error, OrderError) else "reading it failed; see the log."
