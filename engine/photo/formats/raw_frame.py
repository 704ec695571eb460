"""The part of a sensor that is the photo: the camera's default crop, to which Lightroom's crop refers."""

from typing import TYPE_CHECKING

from PIL.ExifTags import Base

from engine.photo.metadata.exif import Directory

if TYPE_CHECKING:
    from rawpy import ImageSizes

Span = tuple[int, int]  # a start and a length
_MARGINS = 0.92  # a crop that keeps less of a side than this does more than trim the sensor's edge


def default_crop(sizes: "ImageSizes", dng: Directory) -> tuple[Span, Span]:
    """Across and down, in the pixels that LibRaw develops. `dng` is a DNG's directory of sensor data."""
    whole = sizes.width, sizes.height
    if Base.DefaultCropSize in dng:  # LibRaw drops one that touches an edge
        starts = dng[Base.DefaultCropOrigin].value if Base.DefaultCropOrigin in dng else (0, 0)
        lengths = dng[Base.DefaultCropSize].value
    elif sizes.crop_width and sizes.crop_height:
        starts = sizes.crop_left_margin - sizes.left_margin, sizes.crop_top_margin - sizes.top_margin
        lengths = _without_aspect_setting(sizes.crop_width, sizes.crop_height, *whole)
        starts = starts[0] - (lengths[0] - sizes.crop_width) // 2, starts[1] - (lengths[1] - sizes.crop_height) // 2
    else:
        starts, lengths = (0, 0), whole
    across, down = map(_inside, starts, lengths, whole)
    return across, down


def _without_aspect_setting(width: int, height: int, whole_width: int, whole_height: int) -> tuple[int, int]:
    """A camera set to 1:1 or 16:9 still records its whole sensor, and the setting is a crop like any other."""
    native = min(4 / 3, 3 / 2, key=lambda ratio: abs(ratio - whole_width / whole_height))
    if width / whole_width < _MARGINS < height / whole_height:
        return round(height * native), height
    if height / whole_height < _MARGINS < width / whole_width:
        return width, round(width / native)
    return width, height


def _inside(start: float, length: float, whole: int) -> Span:
    length = min(round(float(length)) or whole, whole)
    return min(max(round(float(start)), 0), whole - length), length
