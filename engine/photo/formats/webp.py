"""WebP. Of an animation, the first frame is the photo."""

from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from engine.photo.header import Header, check_size
from engine.photo.metadata.exif import Exif

if TYPE_CHECKING:
    import pyvips

    from engine.photo.raster import Raster


def read_header(file: BinaryIO) -> Header:
    data = file.read()
    if data[12:16] == b"VP8X":  # only this kind can claim a canvas over the limit
        check_size((int.from_bytes(data[24:27], "little") + 1, int.from_bytes(data[27:30], "little") + 1))
    image = _open(data)
    icc, exif, xmp = (
        image.get(name) if image.get_typeof(name) else b"" for name in ("icc-profile-data", "exif-data", "xmp-data")
    )
    return Header((image.width, image.height), icc=icc, exif=Exif.from_block(exif), xmp=(xmp,))


def load(path: Path, header: Header) -> "pyvips.Image":
    return _open(path.read_bytes())


def _open(data: bytes) -> "pyvips.Image":
    """From memory: given the file, libvips would map it and keep it open for as long as its cache pleases."""
    import pyvips

    return pyvips.Image.webpload_buffer(data, access="sequential", fail_on="error", revalidate=True)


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
