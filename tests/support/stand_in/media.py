"""Images and PDFs: their limits, and the tokens that they count."""

import base64
import binascii
import io
import math
from functools import lru_cache
from typing import NamedTuple

from .wire import Failure, check_fields, count_tokens, require

IMAGE_TYPES = ("image/jpeg", "image/png", "image/gif", "image/webp")
PAGE_PICTURE = 1568  # tokens; the service documents only that each page is also read as an image


class Medium(NamedTuple):
    tokens: int
    pictures: int = 0  # an image, or a PDF's pages
    side: int = 0  # an image's longer one


def patches(width, height):
    return math.ceil(width / 28) * math.ceil(height / 28)


@lru_cache(maxsize=256)
def read_image(data, media_type, version):
    from PIL import Image

    try:
        image = Image.open(io.BytesIO(data))
    except OSError:
        raise Failure(400, "Could not process image", code="media_processing_failed") from None
    found = Image.MIME[image.format].replace("mpo", "jpeg")
    require(found in IMAGE_TYPES and media_type in (None, found), f"The image is {found}, not {media_type}.")
    long, short = max(image.size), min(image.size)
    if long > 8000:
        raise Failure(400, "An image dimension exceeds 8000 pixels.", code="image_dimensions_too_large")
    most_side, most_tokens = (2576, 4784) if version >= 4.7 else (1568, 1568)
    sizes = (patches(side, max(1, round(side * short / long))) for side in range(min(long, most_side), 0, -1))
    return Medium(next(tokens for tokens in sizes if tokens <= most_tokens), 1, long)


@lru_cache(maxsize=256)
def read_pdf(data, version):
    from pypdf import PdfReader
    from pypdf.errors import PyPdfError

    try:
        reader = PdfReader(io.BytesIO(data))
        require(not reader.is_encrypted, "The PDF specified is password protected.")
        text = "".join(page.extract_text() for page in reader.pages)
    except PyPdfError:
        raise Failure(400, "The PDF specified was not valid.", code="media_processing_failed") from None
    pages = len(reader.pages)
    return Medium(
        math.ceil(count_tokens(text) * (1.3 if version >= 4.7 else 1)) + pages * PAGE_PICTURE, pages
    )


def measure(block, model, platform, files):
    """An image or document block. Nothing is ever fetched: `files` holds the bytes for each URL or file id."""
    check_fields(block, block["type"], ("type", "source"), ("cache_control", "citations", "context", "title"))
    source, is_image = block["source"], block["type"] == "image"
    cloud = platform in ("bedrock", "mantle", "vertex")
    if source.get("type") == "text" and not is_image:
        return Medium(count_tokens(source["data"]))
    if source.get("type") in ("url", "file"):
        require(not cloud, f"source.type: {source['type']} sources are not supported")
        name = source.get("url") or source.get("file_id")
        if name not in files and source["type"] == "file":
            raise Failure(404, f"File not found: {name}")
        if name not in files:
            raise Failure(400, "Unable to download the file.", code="media_download_failed")
        data = files[name]
    else:
        check_fields(source, "source", ("type", "media_type", "data"))
        allowed = IMAGE_TYPES if is_image else ("application/pdf",)
        require(
            source["media_type"] in allowed, f"source.media_type: Unsupported, should be one of {allowed}"
        )
        most = (5 if cloud else 10) * 2**20
        require(not is_image or len(source["data"]) <= most, f"image exceeds the maximum of {most} bytes")
        try:
            data = base64.b64decode(source["data"], validate=True)
        except binascii.Error:
            raise Failure(400, "source.data: invalid base64 data") from None
    if is_image:
        return read_image(data, source.get("media_type"), model.version)
    return read_pdf(data, model.version)


def check_together(media, model):
    most = 100 if model.version == 4.5 else 600
    require(
        sum(m.pictures for m in media) <= most, f"A maximum of {most} images or PDF pages may be provided."
    )
    sides = [medium.side for medium in media if medium.side]
    if len(sides) > 20 and max(sides) > 2000:
        message = "An image dimension exceeds 2000 pixels, the most for many-image requests."
        raise Failure(400, message, code="image_dimensions_too_large")
