"""Small images and PDFs, made on the spot."""

import base64
import io

from PIL import Image
from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject


def picture(width=280, height=140, kind="PNG", colour="white"):
    file = io.BytesIO()
    Image.new("L", (width, height), colour).save(file, kind)
    return file.getvalue()


def names(**entries):
    return DictionaryObject(
        {NameObject(f"/{key}"): NameObject(v) if isinstance(v, str) else v for key, v in entries.items()}
    )


def pdf(*pages, password=None):
    """A PDF with these texts, one on each page."""
    writer, file = PdfWriter(), io.BytesIO()
    for text in pages:
        page, stream = writer.add_blank_page(612, 792), DecodedStreamObject()
        font = names(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")
        page[NameObject("/Resources")] = names(Font=names(F1=font))
        stream.set_data(f"BT /F1 9 Tf 40 740 Td ({text}) Tj ET".encode())
        page.replace_contents(stream)
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    writer.write(file)
    return file.getvalue()


def block(data, media_type="image/png"):
    source = {"type": "base64", "media_type": media_type, "data": base64.b64encode(data).decode()}
    return {"type": "document" if "pdf" in media_type else "image", "source": source}
