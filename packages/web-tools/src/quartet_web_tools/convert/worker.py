"""The converter process: reads a download from stdin, writes the outcome, until stdin closes."""

import faulthandler
import importlib
import sys
import traceback
from types import ModuleType

import msgspec

from quartet_web_tools.convert.documents import (
    Converted,
    Document,
    Download,
    Failure,
    Kind,
    Redirect,
    frame,
)
from quartet_web_tools.convert.outline import heading_named
from quartet_web_tools.errors import WebError
from quartet_web_tools.extraction import refresh_target

MAX_MEMORY_BYTES = 1_000_000_000
MAX_CHARACTERS = 25_000_000  # a small file can unfold: a PDF's pages may all draw the same text


def converter_for(kind: Kind) -> ModuleType:
    """Imported at first use: most processes never need PDFium, Pillow or the Office reader."""
    return importlib.import_module(f"quartet_web_tools.convert.{kind}")


def convert(download: Download) -> Converted | Failure:
    try:
        return _convert(download)
    except WebError as error:
        return Failure(str(error))
    except MemoryError:
        return Failure("It needs too much memory to convert.")
    except Exception:
        return Failure("It could not be converted.", traceback.format_exc())


def _convert(download: Download) -> Converted:
    is_text = download.kind in ("html", "feed", "text")
    if is_text and download.refresh and (target := refresh_target(download.refresh, download.url)):
        return Redirect(target)
    kind = "text" if is_text and download.view.raw else download.kind
    converted: Converted = converter_for(kind).convert(download)
    if not isinstance(converted, Document):
        return converted
    if len(converted.text) > MAX_CHARACTERS:
        raise WebError(f"Its text is longer than {MAX_CHARACTERS:,} characters.")
    if download.fragment:
        _place_fragment(converted, download.fragment)
    return converted


def _place_fragment(document: Document, fragment: str) -> None:
    """A converter knows its format's own anchors. Any document also has its headings and a top."""
    document.fragment = fragment
    if document.fragment_start is None:
        document.fragment_start = heading_named(document, fragment)
    if document.fragment_start is None and fragment.lower() == "top":
        document.fragment_start = 0


def main(timeout: float) -> None:
    if sys.platform == "linux":  # the only system that enforces this limit
        import resource

        _, hard_limit = resource.getrlimit(resource.RLIMIT_DATA)
        if not 0 <= hard_limit < MAX_MEMORY_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, hard_limit))
    downloads, outcomes = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr  # so that a library's print cannot corrupt the pipe
    converter_for("html")  # load it while the first page is still downloading
    while size := int.from_bytes(downloads.read(4)):
        # The server stops us when time is up. This ends a runaway if the server itself was killed.
        faulthandler.dump_traceback_later(timeout + 1, exit=True)
        outcomes.write(frame(convert(msgspec.msgpack.decode(downloads.read(size), type=Download))))
        outcomes.flush()
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    main(timeout=float(sys.argv[1]))
