"""web_fetch on text, images, audio and other binaries."""

import base64
import io
import json
import random

import pytest
from PIL import Image

from quartet_mcp.kit.limits import MAX_RESULT_BYTES
from quartet_web_tools.convert import worker
from quartet_web_tools.convert.documents import MAX_MEDIA_BYTES, Download
from stand_ins.web import Endless, page, until
from stand_ins.web_samples import picture

WAV = b"RIFF\x24\0\0\0WAVEfmt "


async def media(tools, url):
    result = await tools.call("web_fetch", False, url=url)
    assert len(json.dumps(result)) < MAX_RESULT_BYTES
    header, item = result["content"]
    return header["text"], item["type"], item["mimeType"], base64.b64decode(item["data"])


async def test_text_passes_through_untouched(site, serve):
    cases = [
        ("application/json", '{"a":  [1, "<b>é</b>"]}\n'),
        ("application/xml", '<?xml version="1.0"?>\n<tides><title>é</title></tides>'),
        ("text/html", '[{"snake_case": "<b>"}]'),
        ("image/svg+xml", "<svg><text>hi</text></svg>"),
        ("text/markdown", "# Title\n\n* one_two\r\n"),
        ("text/plain", "<html><body>source code</body></html>"),
        ("application/octet-stream", "#!/bin/sh\n  echo hi\n"),
        ("video/mp2t", "export const fileEndsIn = '.ts';"),
        ("application/json", '{"mail": "<meta charset=windows-1252>", "from": "café 東京"}'),
        ("text/markdown", 'Never write `<meta charset="iso-8859-1">`, or café breaks.'),
        ("text/xml", '<?xml version="1.0"?><a><![CDATA[<meta charset=koi8-r>]]>é</a>'),
        (
            "text/xml",
            '<?xml version="1.0" encoding="UTF-8"?><a><![CDATA[<meta charset=koi8-r>]]>é</a>',
        ),
        ("text/plain", "<p>A README</p>" + "\n" * 5000 + "<meta charset=koi8-r> é"),
        (None, "a;b\n1;2\n"),
    ]
    async with serve() as tools:
        for content_type, content in cases:
            assert await tools.body(site.add("/", page(content, content_type))) == content


async def test_text_keeps_its_own_encoding_whatever_it_quotes(site, serve):
    quote = '{"<b>": "<meta charset=koi8-r> café"}'
    async with serve() as tools:
        for content_type, encoding in [
            ("text/plain; charset=latin1", "latin1"),
            ("text/html", "utf-8-sig"),
        ]:
            assert (
                await tools.body(site.add("/", page(quote.encode(encoding), content_type))) == quote
            )


async def test_a_raw_page_is_read_in_the_encoding_that_it_declares(site, serve):
    source = "<!-- saved --><meta charset=koi8-r><p>прилив</p>"
    async with serve() as tools:
        url = site.add("/", page(source.encode("koi8-r"), "text/html"))
        assert await tools.body(url, raw=True) == source


async def test_a_small_image_comes_back_as_it_is_under_its_true_type(site, serve):
    async with serve() as tools:
        for name in ("png", "jpeg", "gif", "webp"):
            url = site.add("/", page(picture(name), "image/png"))
            assert (await media(tools, url))[1:] == ("image", f"image/{name}", picture(name))


async def test_other_images_are_converted_to_fit(site, serve):
    sideways = Image.Exif()
    sideways[0x0112] = 6
    cases = [
        (picture("bmp"), (40, 30), (0, 128, 128)),
        (picture("tiff", mode="RGBA", colour=(0, 0, 0, 0)), (40, 30), (255, 255, 255)),
        (picture("tiff", mode="I;16", colour=0x8000), (40, 30), (128, 128, 128)),
        (picture("png", (2001, 10)), (2000, 10), (0, 128, 128)),
        (picture("jpeg", (1600, 1200), colour=None, quality=95, exif=sideways), None, None),
    ]
    async with serve() as tools:
        for file, size, colour in cases:
            header, _, mime_type, data = await media(tools, site.add("/", page(file, "image/x")))
            image = Image.open(io.BytesIO(data))
            assert (mime_type, image.format) == ("image/jpeg", "JPEG")
            assert "Note: converted from" in header
            if size:
                assert image.size == size
                assert all(
                    abs(a - b) < 4 for a, b in zip(image.getpixel((5, 5)), colour, strict=True)
                )
    assert image.height > image.width  # the photograph was turned upright


async def test_a_broken_or_vast_image_is_refused(site, serve):
    cases = [(picture("png", (200, 200), colour=None)[:5000], "damaged")]
    cases.append((picture("png", (10_000, 8_001), mode="1", colour=0), "80 million pixels"))
    async with serve() as tools:
        for file, cause in cases:
            assert cause in await tools.fetch_error(site.add("/", page(file, "image/png")))
        largest = picture("png", (10_000, 8_000), mode="L", colour=0)
        assert "2000x1600" in (await media(tools, site.add("/", page(largest, "image/png"))))[0]


async def test_audio_comes_back_up_to_the_result_cap(site, serve):
    largest = WAV.ljust(MAX_MEDIA_BYTES, b"\0")
    async with serve() as tools:
        url = site.add("/", page(largest, "application/octet-stream"))
        assert (await media(tools, url))[1:] == ("audio", "audio/wav", largest)
        assert "730 kB" in await tools.fetch_error(
            site.add("/", page(largest + b"\0", "audio/wav"))
        )


async def test_another_binary_is_refused_without_being_downloaded(site, serve):
    head = b"HTTP/1.1 200 OK\r\nContent-Type: application/zip\r\n\r\nPK\3\4"
    archive = Endless(random.Random(0).randbytes(2000), head=head)
    async with serve() as tools:
        assert "binary file (application/zip)" in await tools.fetch_error(site.add("/", archive))
        await until(archive.dropped.is_set)


@pytest.mark.parametrize("page_count", [1, 2])
def test_a_tiff_says_if_it_has_pages_that_are_not_shown(page_count):
    first, *others = [Image.new("RGB", (8, 8))] * page_count
    file = io.BytesIO()
    first.save(file, "TIFF", save_all=True, append_images=others)
    media = worker.convert(Download("http://a.test/", "image", "image/tiff", file.getvalue()))
    assert ("only its first page" in media.note) == (page_count > 1)
