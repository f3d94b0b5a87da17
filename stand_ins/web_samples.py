"""Small made-up documents for the tests and the benchmark."""

import io
import random
import zlib

from PIL import Image

WORDS = ["tide", "harbour", "lantern", "keeper", "signal", "granite", "ledger", "ferry", "rope"]


def prose(words, seed=0):
    return " ".join(random.Random(seed).choices(WORDS, k=words)).capitalize() + "."


def article(body, title="A sample page", head=""):
    return (
        f"<!doctype html><html><head>{head}<title>{title}</title></head><body>"
        '<nav><a href="/">Home</a> <a href="/about">About us</a></nav>'
        f"<main><article><h1>{title}</h1>{body}</article></main>"
        "<footer>All rights reserved</footer></body></html>"
    )


def manual(sections):
    """A documentation page of about 1.5 kB a section."""
    return article(
        "".join(
            f"<h2>Section {n}</h2><p>{prose(90, n)} See <a href='/more/{n}'>topic{n}x</a>.</p>"
            f"<ul><li>{prose(12, n + 1)}</li><li>{prose(12, n + 2)}</li></ul>"
            f"<pre><code class='language-python'># step {n}\nstart()\n\nstop()</code></pre>"
            f"<p>{prose(80, n + 3)}</p>"
            for n in range(sections)
        ),
        "A sample manual",
    )


def picture(file_format, size=(40, 30), mode="RGB", colour="teal", **options):
    """An image of one colour or, with no colour, of noise that will not compress."""
    if colour is None:
        image = Image.frombytes("RGB", size, random.Random(0).randbytes(size[0] * size[1] * 3))
    else:
        image = Image.new(mode, size, colour)
    file = io.BytesIO()
    image.save(file, file_format, **options)
    return file.getvalue()


def gzip_bomb(megabytes):
    """The start of one gzip stream of spaces. A flushed block can be repeated, which is quick."""
    stream = zlib.compressobj(wbits=31)
    first, block = (
        stream.compress(b" " * 1_000_000) + stream.flush(zlib.Z_FULL_FLUSH) for _ in range(2)
    )
    return first + block * (megabytes - 1)
