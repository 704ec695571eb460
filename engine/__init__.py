"""Ranks crops of a photo and explains them. `Recomposer` is the place to start."""

from engine.analysis import Analysis, Suggestion
from engine.critique.composition import ATTRIBUTES, PATTERNS, Composition
from engine.critique.hints import Hint
from engine.cropping.enclosure import Enclosure
from engine.cropping.reasons import Reason
from engine.cropping.steering import TIGHTEST, Steering
from engine.errors import DeviceError, PhotoError, TasteError
from engine.geometry import MAX_ANGLE, REGIONS, WHOLE, Crop, Size, aspect_ratio, largest_crop, size_at, turn
from engine.photo import (
    PHOTO_SUFFIXES,
    Exported,
    ExportOptions,
    Facts,
    Photo,
    find_photos,
    is_raw,
    read_facts,
    read_photo,
    render_crop,
)
from engine.photo.writing import check_destination
from engine.recomposer import DEVICES, READ_SIDE, Recomposer

__all__ = [
    "ATTRIBUTES",
    "DEVICES",
    "MAX_ANGLE",
    "PATTERNS",
    "PHOTO_SUFFIXES",
    "READ_SIDE",
    "REGIONS",
    "TIGHTEST",
    "WHOLE",
    "Analysis",
    "Composition",
    "Crop",
    "DeviceError",
    "Enclosure",
    "ExportOptions",
    "Exported",
    "Facts",
    "Hint",
    "Photo",
    "PhotoError",
    "Reason",
    "Recomposer",
    "Size",
    "Steering",
    "Suggestion",
    "TasteError",
    "aspect_ratio",
    "check_destination",
    "find_photos",
    "is_raw",
    "largest_crop",
    "read_facts",
    "read_photo",
    "render_crop",
    "size_at",
    "turn",
]
