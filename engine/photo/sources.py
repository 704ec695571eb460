"""Opens a file, a PIL image or an array as an `Original`: a header now, and pixels on demand."""

import os
import stat
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

from engine.photo.failures import Refusal, naming, quietly
from engine.photo.formats import DNG, JPEG, RAW, Readable, identify, jpeg, memory, raw
from engine.photo.header import Header

if TYPE_CHECKING:
    import pyvips

    from engine.photo.raster import Raster

Source = str | os.PathLike[str] | Image.Image | np.ndarray
_STRETCH = 1.4  # the most that a preview is enlarged


@dataclass(frozen=True)
class Reduced:
    """8-bit RGB, L or CMYK pixels as stored, each standing for `factor` × `factor` of the original's."""

    image: Image.Image
    factor: int
    profile: bytes


class Original(ABC):
    header: Header

    @abstractmethod
    def reduced(self, factor: int) -> Reduced:
        """The cheapest decode that is at most `factor` times smaller, with transparency shown on white."""

    @abstractmethod
    def raster(self) -> "Raster":
        """All the pixels as stored, at their own depth."""

    @abstractmethod
    def lasting(self) -> Source:
        """A source of this photo that outlives a change of folder, and whatever the caller does to its pixels."""

    def reduced_raster(self, factor: int, lean: bool = False) -> tuple["Raster", int]:
        """The pixels at their own depth, reduced by up to `factor` where the decoder can; and by how much.

        `lean` lets a RAW that is developed at full size give up some depth for memory.
        """
        return self.raster(), 1

    def preview(self, scale: float) -> Image.Image | None:
        """An embedded RGB picture of the same frame, as stored, at this scale or more. Never for an export."""
        return None

    def small_preview(self, short_side: int) -> Image.Image | None:
        """The same, with a short side of at least this and under twice this."""
        image = self.preview(short_side / min(self.header.size))
        return image and image.reduce(max(1, min(image.size) // short_side))

    def lacks_pixels(self, decoded: "Raster") -> bool:
        """Whether the decoder had to make up a part of the picture."""
        return False


@contextmanager
def opened(source: Source) -> Iterator[Original]:
    """Anything that fails inside the block is raised as a PhotoError that names the source."""
    if isinstance(source, Image.Image | np.ndarray):
        with naming(name_of(source)):
            yield _InMemory(source)
    else:
        with opened_file(source) as original:
            yield original


@contextmanager
def opened_file(source: str | os.PathLike[str]) -> Iterator["_File"]:
    path = Path(source)
    with naming(source):
        _check_file(path)
        with path.open("rb") as file, quietly():
            format = identify(file, path.suffix)
            header = format.read_header(file)
        if format in (RAW, DNG):
            from engine.photo.metadata.sidecars import turned_as_in_sidecar  # lxml is slow to import

            header = turned_as_in_sidecar(path, header)
        yield {JPEG: _Jpeg, RAW: _Raw, DNG: _Raw}.get(format, _File)(path, format, header)


def file_of(source: Source | None) -> Path | None:
    """The file behind a source; a PIL image remembers the one that it was opened from."""
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "filename", None)
    return Path(os.fsdecode(name)) if name else None


def name_of(source: Source) -> str:
    return str(file_of(source) or ("the array" if isinstance(source, np.ndarray) else "the image"))


def _check_file(path: Path) -> None:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise Refusal("this is a folder, not a photo" if path.is_dir() else "this is not an ordinary file")
    if not status.st_size:
        raise Refusal("the file is empty")


@dataclass
class _File(Original):
    """Decoded by libvips, which streams, keeps 16 bits, and is not bound by Pillow's limit on size."""

    path: Path
    format: Readable
    header: Header

    def reduced(self, factor: int) -> Reduced:
        raster, scale = self.reduced_raster(factor)
        rest = factor // scale
        return Reduced(raster.flattened().shrunk(rest).in_srgb().to_pillow(), scale * rest, b"")

    def raster(self) -> "Raster":
        return self._raster_of(self.format.load(self.path, self.header))

    def preview(self, scale: float) -> Image.Image | None:
        width, height = (max(1, round(side * scale)) for side in self.header.size)
        return self.format.preview(self.path, self.header, (width, height)) if self.format.preview else None

    def _raster_of(self, image: "pyvips.Image") -> "Raster":
        from engine.photo.raster import Raster

        return Raster.from_decoder(image, self.header)

    def lasting(self) -> Source:
        return self.path.absolute()


class _Jpeg(_File):
    """Reduced by Pillow inside the decoder, so that looking at a JPEG never loads libvips."""

    def reduced(self, factor: int) -> Reduced:
        with self.path.open("rb") as file:
            image = jpeg.JpegFile(file)
            scale = jpeg.decode_reduced(image, factor)
        rest = factor // scale
        return Reduced(image.reduce(rest) if rest > 1 else image, scale * rest, self.header.profile)

    def reduced_raster(self, factor: int, lean: bool = False) -> tuple["Raster", int]:
        scale = jpeg.scale_for(factor, self.header.size)
        return self._raster_of(jpeg.load(self.path, self.header, scale)), scale

    def small_preview(self, short_side: int) -> Image.Image | None:
        """At the size that `reduced` gives: saved crops are found by a miniature, which depends on that size."""
        size = self.header.size
        factor = max(1, min(size) // short_side)
        step = factor - factor % jpeg.scale_for(factor, size)
        image = self.preview(max(short_side / min(size), 1 / (step * _STRETCH)))
        return image and image.resize((-(-size[0] // step), -(-size[1] // step)), Image.Resampling.BILINEAR)

    def lacks_pixels(self, decoded: "Raster") -> bool:
        return jpeg.lacks_pixels(self.path, decoded.image)


class _Raw(_File):
    """At half size it needs no demosaicing, which is most of the work."""

    def reduced_raster(self, factor: int, lean: bool = False) -> tuple["Raster", int]:
        raster = self._raster_of(raw.load(self.path, self.header, half=factor > 1, lean=lean and factor == 1))
        return raster, self.header.size[0] // raster.size[0]


class _InMemory(Original):
    def __init__(self, source: Image.Image | np.ndarray) -> None:
        self._source = memory.checked(source)
        with quietly():
            self.header = memory.header_of(self._source)

    def reduced(self, factor: int) -> Reduced:
        image = memory.opaque_image(self._source)
        return Reduced(image.reduce(factor) if factor > 1 else image, factor, self.header.profile)

    def raster(self) -> "Raster":
        from engine.photo.raster import Raster

        return Raster.from_array(*memory.samples(self._source), self.header.profile)

    def lasting(self) -> Source:
        return memory.snapshot(self._source, self.header)
