"""Photo files: reading them small and upright, and writing cropped copies."""

from engine.photo.exporting import Exported, export
from engine.photo.facts import Facts, read_facts
from engine.photo.folders import PHOTO_SUFFIXES, find_photos, is_raw
from engine.photo.options import ExportOptions
from engine.photo.reading import Photo, read_photo, render_crop
from engine.photo.sources import Source
from engine.photo.writing import write_new

__all__ = [
    "PHOTO_SUFFIXES",
    "ExportOptions",
    "Exported",
    "Facts",
    "Photo",
    "Source",
    "export",
    "find_photos",
    "is_raw",
    "read_facts",
    "read_photo",
    "render_crop",
    "write_new",
]
