"""What kind of content a reply holds. Servers mislabel files, so its first bytes count most."""

import re

from quartet_web_tools.convert.documents import Kind
from quartet_web_tools.errors import WebError

SNIFF_BYTES = 1024
_IMAGE = re.compile(rb"\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftypavif", re.DOTALL)
_AUDIO = {
    "audio/mpeg": re.compile(rb"ID3[\x02-\x04]"),
    "audio/wav": re.compile(rb"RIFF....WAVE", re.DOTALL),
    "audio/flac": re.compile(rb"fLaC[\x00\x80]"),
    "audio/ogg": re.compile(rb"OggS\x00.{20,40}(OpusHead|\x01vorbis)", re.DOTALL),
}
_HTML = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body)[\s>]", re.IGNORECASE)
# The root element, after any declaration, style sheet and comments.
_FEED = re.compile(
    rb"(\xef\xbb\xbf)?(\s|<\?[^>]*>|<!--((?!-->).)*-->|<!DOCTYPE[^>]*>)*"
    rb"<(\w+:)?(rss|feed|RDF)[\s>]",
    re.DOTALL,
)
_FEED_LABELS = ("application/rss+xml", "application/atom+xml")
_ZIP = b"PK\x03\x04"
# A zip file begins with the name of its first part, which tells a document from an archive.
_DOCUMENT_PART = re.compile(rb"mimetype|\[Content_Types]|(_rels|docProps|customXml|word|xl|ppt)/")
_FIRST_NAME_OFFSET = 30
_DOCUMENT_LABEL = re.compile("officedocument|opendocument|epub|msword|vnd.ms-")
_OLD_OFFICE_OR_RTF = (b"\xd0\xcf\x11\xe0", b"{\\rtf")
_JSON = re.compile(rb'(\xef\xbb\xbf)?[\s\[]*\{\s*"')
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")


def mime_type(content_type: str) -> str:
    found = re.match(r"\s*([\w.+-]{1,60}/[\w.+-]{1,100})", content_type, re.ASCII)
    return found[1].lower() if found else ""


def audio_type(content_type: str, start: bytes) -> str | None:
    for name, signature in _AUDIO.items():
        if signature.match(start):
            return name
    label = mime_type(content_type)
    return label if label.startswith("audio/") and "mpegurl" not in label else None


def kind_of(content_type: str, start: bytes) -> Kind:
    """The kind of a body that begins with `start`. Raises for one that cannot be read."""
    kind = _kind_by_signature(content_type, start) or _kind_by_label(content_type, start)
    if kind is None:
        raise WebError(
            f"The URL holds a binary file ({mime_type(content_type) or 'of no stated type'}), "
            "which cannot be read. web_fetch reads HTML, text, JSON, XML, feeds, PDF, Office and "
            "OpenDocument files, EPUB, images and audio."
        )
    return kind


def _kind_by_signature(content_type: str, start: bytes) -> Kind | None:
    label = mime_type(content_type)
    if start.lstrip().startswith(b"%PDF-"):
        return "pdf"
    if _IMAGE.match(start):
        return "image"
    if _is_office(label, start):
        return "office"
    # Markup served as plain text is source code that someone wants to see as it is.
    if label == "text/plain":
        return None
    if _HTML.match(start):
        return "html"
    return "feed" if _FEED.match(start) else None


def _kind_by_label(content_type: str, start: bytes) -> Kind | None:
    if not start:
        return "text"
    label = mime_type(content_type)
    # PDF readers pass over what a download script printed before the file.
    if label == "application/pdf" or (label == "application/octet-stream" and b"%PDF-1." in start):
        return "pdf"
    if audio_type(content_type, start):
        return "audio"
    if not _is_text(content_type, start):
        return "image" if label.startswith("image/") else None
    if label in _FEED_LABELS:
        return "feed"
    # Many scripts send their JSON under the default label, which is HTML's.
    is_page = label in ("text/html", "application/xhtml+xml") and not _JSON.match(start)
    return "html" if is_page else "text"


def _is_office(label: str, start: bytes) -> bool:
    if start.startswith(_ZIP):
        return bool(
            _DOCUMENT_PART.match(start, _FIRST_NAME_OFFSET) or _DOCUMENT_LABEL.search(label)
        )
    return start.startswith(_OLD_OFFICE_OR_RTF)


def _is_text(content_type: str, start: bytes) -> bool:
    if start.startswith((b"\xff\xfe", b"\xfe\xff")) or "utf-16" in content_type.lower():
        return True
    # A tenth of random bytes are control codes. Real text has at most a stray few.
    return len(_CONTROL_BYTE.findall(start)) <= 1 + len(start) // 32
