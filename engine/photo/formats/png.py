"""PNG. Its chunks are walked here because Pillow sees those after the pixels only by decoding the pixels."""

import os
import struct
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from PIL.PngImagePlugin import putchunk

from engine.photo.failures import CUT_SHORT, Refusal
from engine.photo.formats import hdr
from engine.photo.formats.declared_colour import declared_profile
from engine.photo.formats.streaming import stream
from engine.photo.header import Header, check_size
from engine.photo.metadata import iptc
from engine.photo.metadata.exif import Exif

if TYPE_CHECKING:
    import pyvips

    from engine.photo.raster import Raster

_START = 33  # the signature and the IHDR chunk
_XMP = "XML:com.adobe.xmp"
_INCH = 0.0254
_KEPT_TEXTS = ("Title", "Author", "Description", "Copyright", "Creation Time", "Source", "Disclaimer")
_READ = (b"iCCP", b"sRGB", b"gAMA", b"cHRM", b"cICP", b"eXIf", b"pHYs", b"tEXt", b"zTXt", b"iTXt")
_LONGEST_TEXT = 1 << 26


def read_header(file: BinaryIO) -> Header:
    width, height, colour_type = struct.unpack(">16xIIxB7x", file.read(_START))
    size = width, height
    check_size(size)
    chunks, texts = {}, {}
    for kind, body in _chunks(file):
        with suppress(ValueError, IndexError, zlib.error):  # a damaged text does not spoil the picture
            if kind in (b"tEXt", b"zTXt", b"iTXt"):
                keyword, rest = body.split(b"\0", 1)
                texts[keyword.decode("latin-1")] = _text(kind, rest)
            else:
                chunks[kind] = _inflate(body.split(b"\0", 1)[1][1:]) if kind == b"iCCP" else body
    density = chunks.get(b"pHYs", b"")
    header = Header(
        size,
        icc=chunks.get(b"iCCP") or _raw_profile(texts, "icc") or _declared_profile(chunks, colour_type),
        exif=Exif.from_block(chunks.get(b"eXIf") or _raw_profile(texts, "exif") or _raw_profile(texts, "APP1")),
        xmp=(texts.get(_XMP, "").encode() or _raw_profile(texts, "xmp"),),
        iptc=iptc.from_resources(_raw_profile(texts, "iptc")),
        comment=texts.get("Comment", "").encode(),
        texts=texts,
        ppi=round(int.from_bytes(density[:4]) * _INCH, 1) if density[8:] == b"\1" else None,
    )
    return hdr.declared(header, chunks.get(b"cICP", b""))


def _declared_profile(chunks: Mapping[bytes, bytes], colour_type: int) -> bytes:
    gamma, points = (chunks.get(kind, b"") for kind in (b"gAMA", b"cHRM"))
    return declared_profile(
        is_grey=not colour_type & 2,
        says_srgb=b"sRGB" in chunks,
        gamma=int.from_bytes(gamma[:4]) / 1e5,
        chromaticities=[value / 1e5 for value in struct.unpack(">8I", points)] if len(points) == 32 else None,
        codes=chunks.get(b"cICP", b""),
    )


def _chunks(file: BinaryIO) -> Iterator[tuple[bytes, bytes]]:
    while len(head := file.read(8)) == 8:
        length, kind = struct.unpack(">I4s", head)
        if kind == b"IEND":
            return
        if kind in _READ and length <= _LONGEST_TEXT:
            yield kind, file.read(length)
            length = 0
        file.seek(length + 4, os.SEEK_CUR)
    raise Refusal(CUT_SHORT)


def _text(kind: bytes, body: bytes) -> str:
    if kind == b"iTXt":
        text = body[2:].split(b"\0", 2)[2]
        return (_inflate(text) if body[0] else text).decode(errors="replace")
    return iptc.decode_text(_inflate(body[1:]) if kind == b"zTXt" else body)


def _inflate(data: bytes) -> bytes:
    return zlib.decompressobj().decompress(data, _LONGEST_TEXT)


def _raw_profile(texts: Mapping[str, str], name: str) -> bytes:
    """A block stored as ImageMagick does: a name, a length and hexadecimal digits, sometimes then rubbish."""
    with suppress(KeyError, ValueError):
        _, _, length, digits = texts[f"Raw profile type {name}"].split("\n", 3)
        return bytes.fromhex("".join(digits.split())[: 2 * int(length)])
    return b""


def load(path: Path, header: Header) -> "pyvips.Image":
    return stream("pngload_source", path, fail_on="error")


def encode(raster: "Raster", header: Header, quality: int) -> bytes:
    density = (header.ppi or 72) / _INCH / 1000
    plain = raster.image.copy(xres=density, yres=density).pngsave_buffer(keep="none", filter="paeth")
    output = BytesIO()
    output.write(plain[:_START])
    if header.icc:
        putchunk(output, b"iCCP", b"ICC profile\0\0", zlib.compress(header.icc))
    putchunk(output, b"eXIf", header.exif.to_bytes())
    resources = iptc.as_resource(header.iptc) if header.iptc else b""
    if resources:
        profile = f"\nIPTC profile\n{len(resources):8}\n{resources.hex(chr(10), -36)}\n"
        putchunk(output, b"tEXt", b"Raw profile type iptc\0", profile.encode())
    texts = {name: text for name, text in header.texts.items() if name in _KEPT_TEXTS}
    texts |= {"Comment": iptc.decode_text(header.comment), _XMP: b"".join(header.xmp).decode()}
    for keyword, text in texts.items():
        if text:
            putchunk(output, b"iTXt", keyword.encode(), bytes(5), text.encode())
    output.write(memoryview(plain)[_START:])
    return output.getvalue()
