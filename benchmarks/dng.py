"""A picture as a camera's RAW: an uncompressed 14-bit Bayer mosaic, and a JPEG preview."""

from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.ExifTags import Base
from PIL.TiffImagePlugin import ImageFileDirectory_v2
from PIL.TiffTags import SIGNED_RATIONAL

_XYZ_TO_SRGB = (3.2406, -1.5372, -0.4986, -0.9689, 1.8758, 0.0415, 0.0557, -0.204, 1.057)
_WHITE = 2**14 - 1
_CFA_PATTERN = 33422  # Pillow knows the name for EXIF's tag only
_HEADER = 8  # bytes


def write_dng(image: Image.Image, preview: Image.Image, path: Path) -> None:
    y, x = np.ogrid[: image.height, : image.width]
    light = (np.linspace(0, 1, 256) ** 2.2 * _WHITE / 2).astype("<u2")
    sensor = _picture(
        _HEADER,
        image,
        light[np.asarray(image)[y, x, y % 2 + x % 2]].tobytes(),
        {
            Base.NewSubfileType: 0,
            Base.BitsPerSample: 16,
            Base.Compression: 1,
            Base.PhotometricInterpretation: 32803,
            Base.SamplesPerPixel: 1,
            Base.CFARepeatPatternDim: (2, 2),
            _CFA_PATTERN: bytes([0, 1, 1, 2]),
            Base.WhiteLevel: _WHITE,
        },
    )
    preview.save(jpeg := BytesIO(), "JPEG", quality=92)
    main = _picture(
        start := _HEADER + len(sensor),
        preview,
        jpeg.getvalue(),
        {
            Base.NewSubfileType: 1,
            Base.BitsPerSample: (8, 8, 8),
            Base.Compression: 7,
            Base.PhotometricInterpretation: 6,
            Base.SamplesPerPixel: 3,
            Base.SubIFDs: _HEADER,
            Base.Make: "Acme",
            Base.Model: "One",
            Base.DNGVersion: bytes([1, 4, 0, 0]),
            Base.ColorMatrix1: _XYZ_TO_SRGB,
            Base.AsShotNeutral: (1.0, 1.0, 1.0),
        },
    )
    path.write_bytes(b"II*\0" + start.to_bytes(4, "little") + sensor + main)


def _picture(offset: int, image: Image.Image, data: bytes, tags: dict[int, object]) -> bytes:
    """A TIFF directory and its one strip. Pillow counts the strip's offset from the end of the directory."""
    directory = ImageFileDirectory_v2()
    directory.tagtype[Base.ColorMatrix1] = SIGNED_RATIONAL
    directory.update({Base.ImageWidth: image.width, Base.ImageLength: image.height})
    directory.update({Base.StripOffsets: 0, Base.StripByteCounts: len(data)})
    directory.update(tags)
    return directory.tobytes(offset) + data
