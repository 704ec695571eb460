"""The conversion of small 8-bit pictures to sRGB, by their ICC profiles."""

from functools import lru_cache
from io import BytesIO

import numpy as np
from PIL import Image, ImageCms

_SPACES = {"RGB": b"RGB ", "L": b"GRAY", "CMYK": b"CMYK"}


def to_srgb(image: Image.Image, profile: bytes) -> Image.Image:
    """An RGB, L or CMYK picture as sRGB. Without a usable profile it is taken at face value."""
    if transform := _transform(profile, image.mode):
        return transform.apply(image)
    return image if image.mode == "RGB" else image.convert("RGB")


def describes(profile: bytes, mode: str) -> bool:
    """Whether the profile is meant for RGB, L or CMYK pixels; editors do leave the wrong one behind."""
    return profile[16:20] == _SPACES[mode]


def needs_conversion(profile: bytes, mode: str) -> bool:
    """False for sRGB under any of its many names, and for a profile that cannot be used."""
    return _transform(profile, mode) is not None


@lru_cache(maxsize=16)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    if not describes(profile, mode):
        return None
    try:
        transform = ImageCms.buildTransform(
            BytesIO(profile),
            ImageCms.createProfile("sRGB"),
            mode,
            "RGB",
            ImageCms.Intent.RELATIVE_COLORIMETRIC,
            ImageCms.Flags.BLACKPOINTCOMPENSATION | ImageCms.Flags.NOCACHE,  # threads share the transform
        )
    except ImageCms.PyCMSError:
        return None
    return None if mode == "RGB" and _changes_nothing(transform) else transform


def _changes_nothing(transform: ImageCms.ImageCmsTransform) -> bool:
    levels = np.array([0, 8, 24, 64, 128, 192, 255], np.uint8)
    probe = np.stack(np.meshgrid(levels, levels, levels), axis=-1).reshape(1, -1, 3)
    return bool(np.abs(np.asarray(transform.apply(Image.fromarray(probe)), int) - probe).max() <= 1)
