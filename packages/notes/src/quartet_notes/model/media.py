"""What kind of image or audio a file holds. Its bytes decide, because its name can be wrong."""

import re
import struct
from posixpath import splitext

UNKNOWN = "application/octet-stream"
SIGNATURE_BYTES = 2048
_SUFFIXES = (
    *(".avif", ".bmp", ".gif", ".heic", ".jpeg", ".jpg", ".png", ".svg", ".tif", ".tiff", ".webp"),
    *(".3gp", ".aac", ".flac", ".m4a", ".mp3", ".ogg", ".opus", ".wav", ".webm"),
)
_SIGNATURES = {  # the first that matches
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
    "image/avif": rb"....ftypavi[fs]",
    "image/heic": rb"....ftyp(hei|hev|mif1|msf1)",
    "image/bmp": rb"BM",
    "image/tiff": rb"II\*\x00|MM\x00\*",
    "audio/wav": rb"RIFF....WAVE",
    "audio/flac": rb"fLaC",
    "audio/ogg": rb"OggS",
    "audio/webm": rb"\x1a\x45\xdf\xa3",
    "audio/3gpp": rb"....ftyp3g",
    "audio/mp4": rb"....ftyp",
    "audio/aac": rb"\xff[\xf0\xf1\xf8\xf9]",
    "audio/mpeg": rb"ID3|\xff[\xe2-\xfd]",
    "image/svg+xml": rb".{0,2000}<svg",
}
# Model APIs reject a whole request over one image that is larger, or of another type.
_VIEWABLE_IMAGES = ("image/png", "image/jpeg", "image/gif", "image/webp")
LONGEST_PNG_SIDE = 8000


def mime_type(data: bytes) -> str:
    matches = (kind for kind, start in _SIGNATURES.items() if re.match(start, data, re.DOTALL))
    return next(matches, UNKNOWN)


def has_media_suffix(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES)


def is_media(name: str, kind: str) -> bool:
    """Some note programs save a picture with no suffix. Then only its bytes show what it is."""
    return has_media_suffix(name) or (not splitext(name)[1] and kind != UNKNOWN)


def suits_a_model(kind: str) -> bool:
    return kind in _VIEWABLE_IMAGES or kind.startswith("audio/")


def is_oversized_png(data: bytes) -> bool:
    """A screenshot of a whole page can be this long and still take few bytes."""
    header = re.match(rb"\x89PNG.{8}IHDR(.{8})", data, re.DOTALL)
    return header is not None and max(struct.unpack(">II", header[1])) > LONGEST_PNG_SIDE
