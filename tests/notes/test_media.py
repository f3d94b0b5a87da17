"""Which attachments go to a model inline, and as what type."""

import io

import pytest
from PIL import Image

from tests.notes.support import (
    PNG,
    import_folder,
    text_of,
    write_files,
)

LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\n"
LINK, UNKNOWN = "resource_link", "application/octet-stream"


def picture(kind, size=(8, 8)):
    file = io.BytesIO()
    Image.new("RGB", size).save(file, kind)
    return file.getvalue()


@pytest.fixture
def read_with(book, client, tmp_path):
    async def read(media):
        files = {"N.md": " ".join(f"![[{name}]]" for name in media), **media}
        await import_folder(book, write_files(tmp_path / "vault", files))
        return await client.call_tool("read_note", {"title": "N"})

    return read


async def test_the_bytes_decide_the_type(read_with):
    cases = {
        "jpeg.png": (picture("JPEG"), "image", "image/jpeg"),
        "png.jpg": (picture("PNG"), "image", "image/png"),
        "gif.png": (picture("GIF"), "image", "image/gif"),
        "webp.png": (picture("WEBP"), "image", "image/webp"),
        "bmp.png": (picture("BMP"), LINK, "image/bmp"),
        "tiff.png": (picture("TIFF"), LINK, "image/tiff"),
        "heic.jpg": (b"\0\0\0\x18ftypheic", LINK, "image/heic"),
        "svg.png": (b'<?xml version="1.0"?>\n<svg/>', LINK, "image/svg+xml"),
        "wav.mp3": (b"RIFF\n\0\0\0WAVEfmt ", "audio", "audio/wav"),
        "m4a.mp3": (b"\0\0\0\x1cftypM4A ", "audio", "audio/mp4"),
        "untagged.mp3": (b"\xff\xfb\x90\0", "audio", "audio/mpeg"),
        "lfs.png": (LFS_POINTER, LINK, UNKNOWN),
        "lfs.mp3": (LFS_POINTER, LINK, UNKNOWN),
        "empty.png": (b"", LINK, UNKNOWN),
    }
    result = await read_with({name: case[0] for name, case in cases.items()})
    sent = [(item["type"], item["mimeType"]) for item in result["content"][1:]]
    assert sent == [case[1:] for case in cases.values()]


@pytest.mark.parametrize(
    ("size", "sent_as"), [((8000, 1), "image"), ((8001, 1), LINK), ((1, 8001), LINK)]
)
async def test_png_side_limit(read_with, size, sent_as):
    result = await read_with({"page.png": picture("PNG", size)})
    assert result["content"][1]["type"] == sent_as


@pytest.mark.parametrize(("count", "links"), [(10, 0), (11, 1), (100, 90), (101, 90)])
async def test_ten_attachments_come_inline_and_a_hundred_are_listed(read_with, count, links):
    result = await read_with({f"{number}.png": PNG for number in range(count)})
    assert [item["type"] for item in result["content"][1:]] == ["image"] * 10 + [LINK] * links
    assert text_of(result).count("Attachment:") == 10 + links
