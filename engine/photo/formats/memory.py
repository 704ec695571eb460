"""Pictures that are already in memory: PIL images and arrays. Neither is changed."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from PIL import Image, TiffTags
from PIL.ExifTags import Base

from engine.photo.failures import Refusal
from engine.photo.formats import jpeg
from engine.photo.formats.declared_colour import declared_profile
from engine.photo.header import Header, check_size
from engine.photo.metadata.exif import Exif, Tag

Picture = Image.Image | np.ndarray


def checked(picture: Picture) -> Picture:
    """A loaded image, or an (h, w, channels) array of uint8 or uint16."""
    if isinstance(picture, Image.Image):
        check_size(picture.size)
        _load(picture)
        return picture
    if picture.ndim not in (2, 3) or (picture.ndim == 3 and not 1 <= picture.shape[2] <= 4):
        raise Refusal(f"its shape is {picture.shape}, and an RGB picture's is (height, width, 3)")
    check_size((picture.shape[1], picture.shape[0]))
    if picture.dtype.kind == "f" and picture.min() >= 0 and picture.max() <= 1:
        picture = (picture * np.float32(65535)).round().astype(np.uint16)
    if picture.dtype.kind != "u" or picture.itemsize > 2:
        raise Refusal(f"it holds {picture.dtype} values, and must hold uint8, uint16 or floats from 0 to 1")
    return np.atleast_3d(picture.astype(picture.dtype.newbyteorder("="), copy=False))


def _load(image: Image.Image) -> None:
    """Pillow turns a TIFF upright as it loads, and drops the orientation."""
    closed = Refusal("the image was closed before its pixels were read")
    if getattr(image, "tile", None) and getattr(getattr(image, "fp", None), "closed", True):
        raise closed
    try:
        image.load()
    except ValueError as error:
        if "closed" in str(error):
            raise closed from error
        raise


def snapshot(picture: Picture, header: Header) -> Picture:
    """A copy that shows the same photo, and remembers the file that must not be overwritten."""
    copy = picture.copy()
    if isinstance(copy, Image.Image):
        vars(copy)["filename"] = getattr(picture, "filename", "")
        with suppress(Exception):  # as in header_of
            copy.getexif()[Base.Orientation] = header.exif.value(Base.Orientation) or 1
    return copy


def header_of(picture: Picture) -> Header:
    if isinstance(picture, np.ndarray):
        return Header((picture.shape[1], picture.shape[0]))
    header, info = jpeg.header_of(picture), picture.info
    if not header.icc:
        is_grey = Image.getmodebase(picture.mode) == "L"
        header = replace(
            header, icc=declared_profile(is_grey, "srgb" in info, info.get("gamma"), info.get("chromaticity"))
        )
    # Pillow would fall back on XMP's orientation, and so show the image otherwise than its file.
    only_in_xmp = Base.Orientation not in header.exif.main and b"tiff:Orientation" in header.xmp[0]
    with suppress(Exception):  # Pillow raises on some EXIF beside pixels that are fine
        tags = picture.getexif()  # with any changes that the caller made
        exif = header.exif if header.exif.main else _exif_of(tags)
        header = replace(header, exif=exif.with_orientation(1 if only_in_xmp else tags.get(Base.Orientation, 1)))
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
    if picture.mode[0] in "IF":
        grey = np.atleast_3d(np.asarray(picture))
        # Modes I and F have no fixed white: it is taken to be the least usual one that holds every pixel.
        whites = {"F": (1, 255), "I": (255,)}.get(picture.mode, ())
        white = next((white for white in whites if grey.max() <= white), 65535)
        return np.rint(grey.clip(0, white) * np.float32(65535 / white)).astype(np.uint16), "L"
    image = _plain(picture)
    return np.atleast_3d(np.asarray(image)), image.mode.removesuffix("A")


def opaque_image(picture: Picture) -> Image.Image:
    """8-bit RGB, L or CMYK, with transparency shown on white."""
    if isinstance(picture, np.ndarray) or picture.mode[0] in "IF":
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
    mode = ("L" if image.mode in ("1", "L", "LA", "La") else "RGB") + "A" * image.has_transparency_data
    return image if image.mode == mode else image.convert(mode)
