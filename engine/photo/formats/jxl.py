"""JPEG XL. Of an animation, the first frame is the photo."""

from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from engine.photo.formats import hdr
from engine.photo.header import Header
from engine.photo.metadata.exif import Exif

if TYPE_CHECKING:
    import pyvips


def read_header(file: BinaryIO) -> Header:
    import pyjpegxl

    info = pyjpegxl.probe(file.read())
    block = info.exif or b""
    exif = Exif.from_block(block[4 + int.from_bytes(block[:4]) :] if block.startswith(b"\0") else block)
    # The decoder turns the pixels as the codestream says. EXIF only repeats that.
    size = exif.orientation.size((info.width, info.height))
    return hdr.declared(Header(size, info.icc or b"", exif, (info.xmp or b"",), is_decoded_upright=True))


def load(path: Path, header: Header) -> "pyvips.Image":
    import pyjpegxl
    import pyvips

    return pyvips.Image.new_from_array(pyjpegxl.decode_to_numpy(path.read_bytes())[1])
