"""WebP. Of an animation, the first frame is the photo."""

import os
from io import BytesIO
from typing import TYPE_CHECKING, BinaryIO

from engine.photo.header import Header, check_size
from engine.photo.metadata.exif import Exif

if TYPE_CHECKING:
    from engine.photo.raster import Raster


def read_header(file: BinaryIO) -> Header:
    import pyvips

    start = file.read(30)
    if start[12:16] == b"VP8X":  # only this kind can claim a canvas over the limit
        check_size((int.from_bytes(start[24:27], "little") + 1, int.from_bytes(start[27:30], "little") + 1))
    image = pyvips.Image.webpload_source(pyvips.Source.new_from_file(os.fsencode(file.name)))
    icc, exif, xmp = (
        image.get(name) if image.get_typeof(name) else b""
        for name in ("icc-profile-data", "exif-data", "xmp-data")
    )
    return Header((image.width, image.height), icc=icc, exif=Exif.from_block(exif), xmp=(xmp,))


def encode(raster: "Raster", header: Header, quality: int) -> bytes:
    output = BytesIO()
    raster.to_pillow().save(
        output,
        "WEBP",
        quality=quality,
        lossless=quality == 100,
        icc_profile=header.icc,
        exif=header.exif.to_bytes(),
        xmp=b"".join(header.xmp),
    )
    return output.getvalue()
