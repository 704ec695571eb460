"""Camera RAW, developed by LibRaw with the camera's white balance."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
from PIL import Image
from PIL.ExifTags import Base

from engine.geometry import Size, size_at
from engine.photo.failures import Refusal, quietly
from engine.photo.formats import jpeg, raw_containers
from engine.photo.formats.raw_frame import default_crop
from engine.photo.formats.raw_tone import SAMPLE_SIDE, tone_curve
from engine.photo.header import Header, check_size
from engine.photo.metadata.exif import Exif
from engine.photo.previews import fits, is_edited, is_letterboxed
from engine.photo.profiles import srgb_profile

if TYPE_CHECKING:
    import pyvips
    import rawpy

_NO_DATA = "the RAW file's sensor data is missing or cut short"
_UNKNOWN = "the RAW file's sensor data is missing or damaged, or its camera or compression is not supported"
_LEAN_GAMMA = 3.0  # spends most of the 256 levels on the shadows, which the tone curve lifts
_ORIENTATIONS = (1, 2, 4, 3, 5, 8, 6, 7)  # EXIF's, for each of LibRaw's


def read_header(file: BinaryIO) -> Header:
    exif, xmp = raw_containers.read_metadata(file)
    sensor = raw_containers.sensor_directory(file, exif)
    seems_cut = raw_containers.is_cut_short(file, sensor)
    if seems_cut and (Base.DNGVersion in exif.main or not sensor):
        raise Refusal(_NO_DATA)
    path = Path(file.name)
    with _opened(path) as raw:
        sizes = raw.sizes
        check_size((sizes.width, sizes.height))
        if not sensor and path.stat().st_size < sizes.width * sizes.height / 8:  # not even a bit for each
            raise Refusal(_NO_DATA)
        if seems_cut:  # makers' own TIFF tags are not always true, so LibRaw has the last word
            raw.unpack()
        if not exif.main and isinstance(embedded := _embedded(raw), jpeg.JpegFile):
            described = jpeg.header_of(embedded)
            exif, xmp = described.exif, described.xmp[0]
        if sizes.pixel_aspect != 1 or sizes.height > sizes.raw_height:  # oblong or diagonal photosites
            height, width, _ = _developed(raw, exif, half=False).shape
            across, down = (0, width), (0, height)
        else:
            across, down = default_crop(sizes, sensor if Base.DNGVersion in exif.main else {})
    return Header(
        (across[1], down[1]),
        icc=b"" if exif.says_adobe_rgb else srgb_profile(),
        exif=exif.with_orientation(_ORIENTATIONS[sizes.flip & 7]),
        xmp=(xmp,),
        origin=(across[0], down[0]),
    )


def load(path: Path, header: Header, half: bool = False, lean: bool = False) -> "pyvips.Image":
    """16 bits, from the sensor data. With `half`, a pixel for each four photosites, where the format allows.

    With `lean`, LibRaw hands over 8 bits, which takes a fifth less memory. Only reducing wins the lost levels back.
    """
    import pyvips

    with _opened(path) as raw:
        with quietly():
            preview = _embedded(raw)
        preview, width = preview and _decoded(preview, (SAMPLE_SIDE,) * 2), raw.sizes.width
        pixels = _developed(raw, header.exif, half, lean)
    scale = 2 if half and pixels.shape[1] < width * 0.75 else 1
    left, top, width, height = (value // scale for value in (*header.origin, *header.size))
    image = pyvips.Image.new_from_array(pixels).crop(left, top, width, height)
    if lean:
        light = ((np.arange(256) + 0.5) / 256) ** _LEAN_GAMMA * 65535
        image = image.maplut(pyvips.Image.new_from_array(light.round().astype(np.uint16)[None]))
    size = size_at(width / height, min(SAMPLE_SIDE, max(width, height)))
    sample = image.shrink(width // size[0], height // size[1]).numpy()
    sample = np.broadcast_to(np.atleast_3d(sample), (*sample.shape[:2], 3))  # a monochrome sensor gives one
    curve = tone_curve(sample, preview, float(header.exif.value(Base.BaselineExposure) or 0))
    return image.maplut(pyvips.Image.new_from_array(curve[None]))


def preview(path: Path, header: Header, least: Size) -> Image.Image | None:
    """The camera's own rendering, if it is large enough and shows the whole frame and nothing else."""
    if is_edited(header):
        return None
    with _opened(path) as raw, quietly():
        embedded = _embedded(raw)
    image = _decoded(embedded, least) if embedded and fits(embedded.size, header.size, least) else None
    return None if image is None or is_letterboxed(image) else image


@contextmanager
def _opened(path: Path) -> Iterator["rawpy.RawPy"]:
    import rawpy

    try:
        # By name, only the parts that are needed are read; but rawpy cannot take a name that is not Unicode.
        with path.open("rb") as file, rawpy.imread(str(path) if str(path).isprintable() else file) as raw:
            yield raw
    except rawpy.LibRawIOError as error:
        raise Refusal(_NO_DATA) from error
    except rawpy.LibRawUnsufficientMemoryError as error:
        raise MemoryError from error
    except rawpy.LibRawError as error:
        raise Refusal(_UNKNOWN) from error


def _developed(raw: "rawpy.RawPy", exif: Exif, half: bool, lean: bool = False) -> np.ndarray:
    """(h, w, channels) as stored, in the camera's chosen colour space: uint16 linear light, or if `lean` uint8."""
    import rawpy

    space = rawpy.ColorSpace.Adobe if exif.says_adobe_rgb else rawpy.ColorSpace.sRGB
    bits, gamma = (8, (_LEAN_GAMMA, 0)) if lean else (16, (1, 1))
    return raw.postprocess(
        half_size=half, use_camera_wb=True, output_color=space, output_bps=bits, gamma=gamma, no_auto_bright=True,
        user_flip=0,
    )  # fmt: skip


def _embedded(raw: "rawpy.RawPy") -> Image.Image | None:
    """The largest preview; a JPEG is not decoded yet."""
    import rawpy

    with suppress(rawpy.LibRawNonFatalError, SyntaxError, OSError, TypeError):
        data = raw.extract_thumb().data
        return jpeg.JpegFile(BytesIO(data)) if isinstance(data, bytes) else Image.fromarray(data)
    return None


def _decoded(preview: Image.Image, least: Size) -> Image.Image | None:
    """None for a damaged preview, which does not spoil the photo."""
    with suppress(Refusal, OSError):
        if isinstance(preview, jpeg.JpegFile):
            jpeg.decode_at_least(preview, least)
        return preview.convert("RGB")
    return None
