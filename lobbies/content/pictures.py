"""Makes a player's picture safe to show: only its pixels are kept, so no location or script is."""

from io import BytesIO

from django.http import HttpResponse
from PIL import Image, ImageOps

from engine.refusals import Refusal

MAX_SIDE = 1280  # pixels; static/games/scene/layout/files.js sends none larger
MAX_PIXELS = 16_000_000  # to decode: a small file can hold a huge picture
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")


def as_jpeg(data: bytes) -> bytes | None:
    """None for any other kind of file, or a damaged one."""
    try:
        with Image.open(BytesIO(data), formats=_FORMATS) as given:
            if given.width * given.height > MAX_PIXELS:
                raise Refusal("BAD_MESSAGE", "That picture has too many pixels.")
            given.thumbnail((MAX_SIDE, MAX_SIDE))
            upright = ImageOps.exif_transpose(given).convert("RGBA")
    except Image.DecompressionBombError:
        raise Refusal("BAD_MESSAGE", "That picture has too many pixels.") from None
    except (OSError, SyntaxError, ValueError):
        return None
    bare, file = Image.new("RGB", upright.size, "white"), BytesIO()
    bare.paste(upright, mask=upright)
    bare.save(file, "JPEG", quality=80)
    return file.getvalue()


def picture_response(data: bytes, kind: str = "image/jpeg") -> HttpResponse:
    headers = {
        "Content-Security-Policy": "sandbox; default-src 'none'",
        "Content-Encoding": "identity",  # or the gzip middleware would try
        "X-Robots-Tag": "noindex",
    }
    return HttpResponse(data, kind, headers=headers)
