"""An image that a model can take: checked, and if need be converted or made smaller.

A model's API rejects the whole conversation over one image that is corrupt or too large.
"""

import io

from PIL import Image, ImageOps

from quartet_web_tools.convert.documents import MAX_MEDIA_BYTES, Download, Media
from quartet_web_tools.errors import WebError

MAX_PIXELS = 80_000_000
MAX_SIDE = 2000  # Claude's API refuses larger ones once a conversation holds many images
_MODEL_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
# Naming them keeps strangers' files from Pillow's rarer decoders, one of which runs Ghostscript.
_READ_FORMATS = (*_MODEL_FORMATS, "AVIF", "BMP", "ICO", "TIFF")
_TOO_MANY_PIXELS = f"The image has more than {MAX_PIXELS // 1_000_000} million pixels."


def convert(download: Download) -> Media:
    try:
        with Image.open(io.BytesIO(download.body), formats=_READ_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise WebError(_TOO_MANY_PIXELS)
            fits = len(download.body) <= MAX_MEDIA_BYTES and max(image.size) <= MAX_SIDE
            if not fits or image.format not in _MODEL_FORMATS:
                return _as_jpeg(download.url, image)
            image.load()
            return Media(download.url, f"image/{image.format.lower()}", download.body)
    except Image.DecompressionBombError:
        raise WebError(_TOO_MANY_PIXELS) from None
    except (OSError, SyntaxError, ValueError):
        formats = ", ".join(_READ_FORMATS)
        raise WebError(f"The image is damaged, or is not one of: {formats}.") from None


def _as_jpeg(url: str, image: Image.Image) -> Media:
    original = f"{image.width}x{image.height} {image.format}"
    has_more_frames = getattr(image, "is_animated", False)  # also true for a TIFF with pages
    omission = "; only its first page or frame is shown" if has_more_frames else ""
    if image.mode.startswith("I"):  # 16-bit grey, which converting would clip to white
        image = image.convert("I").point(lambda value: value / 256).convert("L")
    elif image.mode in ("1", "P"):  # these cannot be scaled smoothly
        image = image.convert("RGBA")
    image.thumbnail((MAX_SIDE, MAX_SIDE))
    upright = ImageOps.exif_transpose(image).convert("RGBA")
    picture = Image.new("RGB", upright.size, "white")
    picture.paste(upright, mask=upright)
    while True:
        jpeg = io.BytesIO()
        picture.save(jpeg, "JPEG", quality=85)
        if jpeg.tell() <= MAX_MEDIA_BYTES:
            note = f"converted from a {original} to a {picture.width}x{picture.height} JPEG"
            return Media(url, "image/jpeg", jpeg.getvalue(), note + omission)
        side = max(picture.size) * 3 // 4
        picture.thumbnail((side, side))
