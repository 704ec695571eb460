"""Writes a cropped copy: a master, or one for the web."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import PhotoError
from engine.geometry import Crop, Size
from engine.photo.failures import Refusal, naming
from engine.photo.formats import BY_SUFFIX, JPEG, Format
from engine.photo.framing import Framing
from engine.photo.header import check_size
from engine.photo.negative import Negative
from engine.photo.options import ExportOptions
from engine.photo.sources import Source, file_of, name_of
from engine.photo.writing import check_destination, write_new

if TYPE_CHECKING:
    from engine.photo.raster import Raster


@dataclass(frozen=True)
class Exported:
    path: Path
    size: Size
    notes: tuple[str, ...] = ()  # a sentence for each thing that the copy could not keep


def export(
    source: Source | Negative,
    crop: Crop,
    destination: str | os.PathLike[str],
    options: ExportOptions = ExportOptions(),  # noqa: B008 (it is frozen)
    wanted: Callable[[Exported, bytes], bool] = lambda copy, data: True,
) -> Exported:
    """Write a crop of the full-size photo, in the format that the destination's suffix names.

    Copies of one `Negative` share its decode. `wanted` sees the finished file, and says whether to write it.
    """
    from engine.photo.metadata.copying import header_for_copy, with_sidecar  # lxml is slow to import

    path, negative = Path(destination), source if isinstance(source, Negative) else Negative(source)
    check_destination(path, options.overwrite, negative.source)
    format = _format_for(path, options.web)
    header = negative.header
    with naming(name_of(negative.source)):
        if not crop.is_inside(header.upright_size):
            raise Refusal("the crop reaches outside the photo")
        size, inside = options.output_size(crop, header.upright_size), options.picture_size(crop, header.upright_size)
        check_size(size)
        modified_ns = negative.modified_ns if options.keep_date else None
    if max(size) > format.longest_edge:
        raise PhotoError(path, f"a {format.name} file is at most {format.longest_edge} pixels long")

    with naming(path, f"the copy could not be encoded as {format.name}"):
        raster = negative.cropped(crop, inside)
        raster, notes = (raster.flattened().in_srgb().in_8_bits(), []) if options.web else _fit(raster, format)
        filled = inside[0] / size[0], inside[1] / size[1]
        framing = Framing(crop, header.size, header.exif.orientation, size, filled)
        header, unread = with_sidecar(header, file) if (file := file_of(negative.source)) else (header, [])
        described, lost = header_for_copy(header, framing, raster.profile, format, options)
        data = format.encode(raster if inside == size else raster.bordered(size), described, options.quality)
    if options.size and size != tuple(options.size):
        notes.append(f"The crop has another shape than the size asked for, so it is {size[0]}×{size[1]}.")
    copy = Exported(path, size, (*negative.damage, *notes, *unread, *lost))
    if wanted(copy, data):
        write_new(path, data, options.overwrite, negative.source, modified_ns)
    return copy


def _format_for(path: Path, web: bool) -> Format:
    format = BY_SUFFIX.get(path.suffix.lower())
    if format is None:
        raise PhotoError(path, f"the name must end in one of {', '.join(BY_SUFFIX)}")
    if web and format is not JPEG:
        raise PhotoError(path, "a copy for the web is a JPEG, so its name must end in .jpg")
    return format


def _fit(raster: "Raster", format: Format) -> tuple["Raster", list[str]]:
    """Give up only what the format cannot hold."""
    notes = []
    if raster.has_alpha and not format.holds_alpha:
        raster = raster.flattened()
        notes.append(f"{format.name} has no transparency, so the photo was put on white.")
    if raster.mode not in format.modes:
        colours = "grey" if raster.mode == "L" else raster.mode
        raster = raster.in_srgb()
        notes.append(f"{format.name} cannot hold {colours} pixels, so they were converted to sRGB.")
    if raster.is_deep and not format.holds_16_bits:
        raster = raster.in_8_bits()
        notes.append(f"{format.name} holds 8 bits a channel; export as TIFF or PNG to keep 16.")
    return raster, notes
