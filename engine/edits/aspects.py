"""The aspects on offer, and when two ways of writing one mean the same."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from engine.geometry import Size, aspect_ratio

Unit = Literal["in", "cm"]

ORIGINAL, FREE = "original", "free"
COMMON = (ORIGINAL, FREE, "1:1", "4:5", "3:2", "16:9", "9:16")


@dataclass(frozen=True)
class ScreenPreset:
    """An aspect with the pixel size that a site or a screen wants."""

    name: str
    aspect: str
    size: Size
    web: bool = False


@dataclass(frozen=True)
class PrintPreset:
    """A paper size, upright. It serves either way round."""

    name: str
    aspect: str
    long_side: float
    unit: Unit


Preset = ScreenPreset | PrintPreset

SOCIAL = (
    ScreenPreset("Square post", "1:1", (1080, 1080), web=True),
    ScreenPreset("Portrait post", "4:5", (1080, 1350), web=True),
    ScreenPreset("Tall post", "3:4", (1080, 1440), web=True),
    ScreenPreset("Story or reel", "9:16", (1080, 1920), web=True),
    ScreenPreset("Pin", "2:3", (1000, 1500), web=True),
    ScreenPreset("Link preview", "40:21", (1200, 630), web=True),
    ScreenPreset("Video thumbnail", "16:9", (1280, 720), web=True),
    ScreenPreset("Profile banner", "3:1", (1500, 500), web=True),
)
PRINT = (
    PrintPreset("4 × 6 in", "2:3", 6, "in"),
    PrintPreset("5 × 7 in", "5:7", 7, "in"),
    PrintPreset("8 × 10 in", "4:5", 10, "in"),
    PrintPreset("11 × 14 in", "11:14", 14, "in"),
    PrintPreset("12 × 12 in", "1:1", 12, "in"),
    PrintPreset("10 × 15 cm", "2:3", 15, "cm"),
    PrintPreset("13 × 18 cm", "13:18", 18, "cm"),
    PrintPreset("30 × 40 cm", "3:4", 40, "cm"),
    PrintPreset("A4", "210:297", 29.7, "cm"),
    PrintPreset("A3", "297:420", 42, "cm"),
)
SCREEN = (
    ScreenPreset("Full HD", "16:9", (1920, 1080)),
    ScreenPreset("4K", "16:9", (3840, 2160)),
    ScreenPreset("Laptop", "16:10", (2560, 1600)),
    ScreenPreset("Tablet", "4:3", (2048, 1536)),
    ScreenPreset("Ultrawide", "43:18", (3440, 1440)),
    ScreenPreset("Phone", "9:19.5", (1080, 2340)),
)


def tidy(text: str) -> str:
    """A typed aspect in its usual spelling. ValueError, worded for the user, if it is none.

    >>> tidy(" 8 x 10 "), tidy("1,5"), tidy("Free")
    ('8:10', '1.5:1', 'free')
    """
    aspect_ratio(text, (1, 1))
    aspect = "".join(text.lower().split()).translate(str.maketrans("x×/,", ":::."))
    return aspect if ":" in aspect or aspect in (ORIGINAL, FREE) else f"{aspect}:1"


@lru_cache
def shape(aspect: str, size: Size) -> str:
    """One name for all spellings of an aspect, so that 4:5 and 8:10 share a crop."""
    ratio = aspect_ratio(aspect, size)
    return FREE if ratio is None else f"{ratio:.6g}"


def swapped(aspect: str, size: Size) -> str:
    """A fixed aspect on its side: 4:5 becomes 5:4."""
    if aspect == ORIGINAL:
        divisor = math.gcd(*size)
        return f"{size[1] // divisor}:{size[0] // divisor}"
    width, height = aspect.split(":")
    other = f"{height}:{width}"
    return ORIGINAL if other not in COMMON and shape(other, size) == shape(ORIGINAL, size) else other


def suits(preset: Preset, ratio: float) -> bool:
    """Whether a crop of this ratio fills the preset."""
    wanted = aspect_ratio(preset.aspect, (1, 1))
    ratios = (ratio, 1 / ratio) if isinstance(preset, PrintPreset) else (ratio,)
    return wanted is not None and any(math.isclose(wanted, one, rel_tol=1e-3) for one in ratios)
