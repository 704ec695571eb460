"""What any embedded preview must be, to stand in for its photo."""

import re

import numpy as np
from PIL import Image
from PIL.ExifTags import Base

from engine.geometry import Size
from engine.photo.header import Header

_SHAPE = 0.006  # cameras round a preview's sides to whole blocks: 1616×1080 stands for 6000×4000
_BAR, _BLACK = 0.01, 3  # a letterbox is at least this share of a side, and on average no brighter than this
_EDITORS = re.compile(
    "Photoshop|Lightroom|Capture ?(NX|One)|ViewNX|NX Studio|DxO|GIMP|Affinity|Pixelmator|Luminar|ACDSee|Picasa"
    "|Photo Editor|Snapseed",
    re.IGNORECASE,
)
_RESHAPED = re.compile(rb"crs:(HasCrop\W+True|(Perspective(?!Scale)\w+|LensManualDistortionAmount)\W+[0.]*[1-9])")


def is_edited(header: Header) -> bool:
    """Whether an editor may have changed the photo and not its preview, or drawn the preview anew with a crop."""
    maker = header.exif.text(Base.PreviewApplicationName) or header.exif.text(Base.Software)
    return bool(_EDITORS.search(maker) or _RESHAPED.search(b"".join(header.xmp)))


def fits(preview: Size, photo: Size, least: Size) -> bool:
    """Whether it has the photo's shape, and is large enough."""
    is_large = preview[0] >= least[0] * (1 - _SHAPE) and preview[1] >= least[1] * (1 - _SHAPE)
    return is_large and min(preview) >= min(least) and abs(preview[0] * photo[1] / preview[1] / photo[0] - 1) < _SHAPE


def is_letterboxed(preview: Image.Image) -> bool:
    """Whether two opposite edges are black. So is a photo of the moon, which then merely takes longer."""
    width, height = preview.size
    x, y = (max(1, round(side * _BAR)) for side in preview.size)
    edges = (0, 0, x, height), (width - x, 0, width, height), (0, 0, width, y), (0, height - y, width, height)
    left, right, top, bottom = (np.asarray(preview.crop(edge)).mean() <= _BLACK for edge in edges)
    return bool((left and right) or (top and bottom))
