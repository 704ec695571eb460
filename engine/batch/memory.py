"""About how many bytes a photo takes while it is worked on, and how the largest are kept within bounds."""

import ctypes
import math
import platform

from engine.batch.planning import Item
from engine.batch.pool import MEMORY
from engine.batch.recipe import Recipe, Target
from engine.geometry import WHOLE, aspect_ratio, largest_crop
from engine.photo import is_raw
from engine.photo.formats.jpeg import scale_for
from engine.photo.negative import Negative, reduction
from engine.photo.spares import Spares

_M_TRIM_THRESHOLD = -1  # of glibc's malloc.h
_USUAL_SCALE = 0.75  # few suggestions are tighter, as a share of the largest crop's sides
# Bytes a pixel. A JPEG is decoded reduced, a RAW is read at half size, and other formats are decoded whole.
_TO_READ = {"JPEG": 1, "RAW": 6, "DNG": 6}


def memory_to_read(item: Item) -> float:
    return math.prod(item.size) * _TO_READ.get(item.format, 8)


def memory_to_deliver(recipe: Recipe, item: Item) -> float:
    if recipe.writes_xmp(item.path):
        return memory_to_read(item) + 3 * item.length
    copy = max(math.prod(recipe.options(target, item.size).output_size(WHOLE, item.size)) for target in recipe.targets)
    if item.format == "JPEG":
        return 3 * math.prod(item.size) / scale_for(_expected_reduction(item, recipe), item.size) ** 2 + 10 * copy
    return (20 if is_raw(item.path) else 12) * math.prod(item.size) + 16 * copy


def negative_for(item: Item, recipe: Recipe, spares: Spares) -> Negative:
    """Decoded no more finely than its copies need. A RAW that strains the memory is lean, if they cannot show it."""
    if item.format == "JPEG":
        return Negative(item.path, _expected_reduction(item, recipe), spares=spares)
    spares.release()  # other formats may need all the memory
    longest = max(max(recipe.options(target, item.size).output_size(WHOLE, item.size)) for target in recipe.targets)
    hides_it = recipe.format not in ("png", "tif") and longest <= max(item.size) / 2
    return Negative(item.path, _expected_reduction(item, recipe), hides_it and memory_to_deliver(recipe, item) > MEMORY)


def stop_hoarding() -> None:
    """glibc keeps up to 64 MB of freed memory for each thread, and the largest RAWs leave no room for that."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 2**21)


def _expected_reduction(item: Item, recipe: Recipe) -> int:
    """How many times smaller the photo can be decoded for all its copies, before their crops are known."""

    def of(target: Target) -> int:
        ratio = aspect_ratio(target.aspect_for(item.size), item.size)
        crop = largest_crop(ratio, item.size) if ratio else WHOLE
        options = recipe.options(target, item.size)
        return reduction(crop, item.size, options.output_size(crop, item.size), recipe.steering.scale or _USUAL_SCALE)

    return min(map(of, recipe.targets))
