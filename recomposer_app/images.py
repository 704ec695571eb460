"""The engine's pixels as Qt images."""

import numpy as np
from PySide6.QtGui import QImage

from engine import Crop, Photo, render_crop

THUMBNAIL_EDGE = 288  # sharp in a card or in the filmstrip up to a display scale of 3


def to_image(pixels: np.ndarray) -> QImage:
    """Copy (h, w, 3 or 4) uint8 pixels into the format that Qt paints fastest. Safe on any thread."""
    pixels = np.ascontiguousarray(pixels)
    height, width, channels = pixels.shape
    given, wanted = (
        (QImage.Format.Format_RGB888, QImage.Format.Format_RGB32)
        if channels == 3
        else (QImage.Format.Format_RGBA8888, QImage.Format.Format_ARGB32_Premultiplied)
    )
    return QImage(pixels.data, width, height, width * channels, given).convertToFormat(wanted)


def thumbnail(photo: Photo, crop: Crop) -> QImage:
    return to_image(render_crop(photo, crop, THUMBNAIL_EDGE))
