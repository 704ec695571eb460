"""Pictures that are already in memory: PIL images and arrays. Neither is changed."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from PIL import Image, TiffTags
from PIL.ExifTags import Base
from PIL.JpegImagePlugin import JpegImageFile

from engine.photo.failures import Refusal
from engine.photo.formats import jpeg
from engine.photo.header import Header, check_size
from engine.photo.metadata.exif import Exif, Tag

Picture = Image.Image | np.ndarray


def checked(picture: Picture) -> Picture:
    """A loaded image, or an (h, w, channels) array of uint8 or uint16."""
    if isinstance(picture, Image.Image):
        check_size(picture.size)
        picture.load()  # Pillow turns a TIFF upright as it loads, and drops the orientation
        return picture
    if picture.ndim not in (2, 3) or (picture.ndim == 3 and not 1 <= picture.shape[2] <= 4):
        raise Refusal(f"its shape is {picture.shape}, and an RGB picture's is (height, width, 3)")
    check_size((picture.shape[1], picture.shape[0]))
    if picture.dtype.kind == "f" and picture.min() >= 0 and picture.max() <= 1:
        picture = (picture * np.float32(65535)).round().astype(np.uint16)
    if picture.dtype not in (np.uint8, np.uint16):
        raise Refusal(f"it holds {picture.dtype} values, and must hold uint8, uint16 or floats from 0 to 1")
    return np.atleast_3d(picture)


def header_of(picture: Picture) -> Header:
    if isinstance(picture, np.ndarray):
        return Header((picture.shape[1], picture.shape[0]))
    info = picture.info
    if isinstance(picture, JpegImageFile):
        header = jpeg.header_of(picture)
    else:
        xmp = info.get("xmp", b"")
        header = Header(
            picture.size,
            icc=info.get("icc_profile") or b"",
            exif=Exif.from_block(info.get("exif", b"")),
            xmp=(xmp.encode() if isinstance(xmp, str) else xmp,),
        )
    with suppress(Exception):  # Pillow raises on some EXIF beside pixels that are fine
        tags = picture.getexif()  # with any changes that the caller made
        exif = header.exif if header.exif.main else _exif_of(tags)
        header = replace(header, exif=exif.with_orientation(tags.get(Base.Orientation, 1)))
    return header


def _exif_of(tags: Image.Exif) -> Exif:
    """Pillow reads text as Latin-1 but writes it as ASCII, so the original bytes are put back."""
    exif = Exif.from_block(tags.tobytes())
    texts = {
        number: Tag(TiffTags.ASCII, text.encode("latin-1" if max(text) <= "\xff" else "utf-8"))
        for number, text in tags.items()
        if isinstance(text, str) and text
    }
    return replace(exif, main={**exif.main, **texts})


def samples(picture: Picture) -> tuple[np.ndarray, str]:
    """(h, w, channels) uint8 or uint16, and the mode of the colour channels. A further channel is alpha."""
    if isinstance(picture, np.ndarray):
        return picture, "RGB" if picture.shape[2] >= 3 else "L"
    if picture.mode.startswith("I"):
        return np.atleast_3d(np.asarray(picture)).clip(0, 65535).astype(np.uint16), "L"
    image = _plain(picture)
    return np.atleast_3d(np.asarray(image)), image.mode.removesuffix("A")


def opaque_image(picture: Picture) -> Image.Image:
    """8-bit RGB, L or CMYK, with transparency shown on white."""
    if isinstance(picture, np.ndarray) or picture.mode.startswith("I"):
        array, _ = samples(picture)
        array = (array >> 8).astype(np.uint8) if array.dtype == np.uint16 else array
        picture = Image.fromarray(array[..., 0] if array.shape[2] == 1 else array)
    image = _plain(picture)
    if not image.mode.endswith("A"):
        return image
    opaque = Image.new(image.mode.removesuffix("A"), image.size, "white")
    opaque.paste(image, mask=image)
    return opaque


def _plain(image: Image.Image) -> Image.Image:
    if image.mode == "CMYK":
        return image
    mode = ("L" if image.mode in ("1", "L", "LA", "La", "F") else "RGB") + "A" * image.has_transparency_data
    return image if image.mode == mode else image.convert(mode)
