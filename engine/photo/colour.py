"""ICC profiles, and the conversion of small 8-bit pictures to sRGB."""

import struct
from functools import cache, lru_cache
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


@cache
def adobe_rgb_profile() -> bytes:
    """A version 2 matrix profile with the primaries and gamma of Adobe RGB (1998)."""

    def xyz(*values: float) -> bytes:
        return struct.pack(">4s4x3i", b"XYZ ", *(round(value * 65536) for value in values))

    name = b"Compatible with Adobe RGB (1998)\0"
    gamma = struct.pack(">4s4xIH2x", b"curv", 1, 563)  # in 256ths
    tags = {
        b"desc": struct.pack(">4s4xI", b"desc", len(name)) + name + bytes(79),
        b"cprt": b"text\0\0\0\0No copyright\0\0\0\0",
        b"wtpt": xyz(0.95045, 1.0, 1.08905),
        b"rXYZ": xyz(0.60974, 0.31111, 0.01947),
        b"gXYZ": xyz(0.20528, 0.62567, 0.06087),
        b"bXYZ": xyz(0.14919, 0.06322, 0.74457),
        **dict.fromkeys((b"rTRC", b"gTRC", b"bTRC"), gamma),
    }
    table, offset = struct.pack(">I", len(tags)), 132 + 12 * len(tags)
    for signature, body in tags.items():
        table += struct.pack(">4sII", signature, offset, len(body))
        offset += len(body)
    head = struct.pack(">I4xI12s3H6x4s28x", offset, 0x02100000, b"mntrRGB XYZ ", 2000, 1, 1, b"acsp")
    return (head + xyz(0.9642, 1.0, 0.82491)[8:]).ljust(128, b"\0") + table + b"".join(tags.values())
