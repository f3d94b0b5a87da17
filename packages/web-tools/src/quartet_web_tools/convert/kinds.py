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
    label = mime_type(content_type)
    if start.lstrip().startswith(b"%PDF-"):
        return "pdf"
    if _IMAGE.match(start):
        return "image"
    # HTML served as plain text is source code that someone wants to see as it is.
    if _HTML.match(start) and label != "text/plain":
        return "html"
    # PDF readers pass over what a download script printed before the file.
    if label == "application/pdf" or (label == "application/octet-stream" and b"%PDF-1." in start):
        return "pdf"
    if audio_type(content_type, start):
        return "audio"
    if _is_text(content_type, start):
        # Many scripts send their JSON under the default label, which is HTML's.
        is_page = label in ("text/html", "application/xhtml+xml") and not _JSON.match(start)
        return "html" if is_page else "text"
    if label.startswith("image/"):
        return "image"
    raise WebError(
        f"The URL holds a binary file ({label or 'of no stated type'}), which cannot be read. "
        "web_fetch reads HTML, text, JSON, XML, PDF, images and audio."
    )


def _is_text(content_type: str, start: bytes) -> bool:
    if start.startswith((b"\xff\xfe", b"\xfe\xff")) or "utf-16" in content_type.lower():
        return True
    # A tenth of random bytes are control codes. Real text has at most a stray few.
    return len(_CONTROL_BYTE.findall(start)) <= 1 + len(start) // 32
