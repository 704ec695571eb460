"""Finds the photos in folders."""

import re
from collections.abc import Iterable
from pathlib import Path

from engine.photo.failures import naming

PHOTO_SUFFIXES = frozenset({".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".tif", ".tiff", ".webp"})


def find_photos(paths: Iterable[Path]) -> list[Path]:
    """Replace each folder by the photos directly in it, in natural order. Other paths stay as they are."""
    found = []
    for path in map(Path, paths):
        with naming(path):
            found += sorted(filter(_is_photo, path.iterdir()), key=_natural) if path.is_dir() else [path]
    return list(dict.fromkeys(found))


def _is_photo(path: Path) -> bool:
    return path.suffix.lower() in PHOTO_SUFFIXES and not path.name.startswith(".") and path.is_file()


def _natural(path: Path) -> tuple[list[int | str], str]:
    """Sorts IMG_9 before img_10, and that before img_10-edit."""
    parts = re.split(r"(\d+)", path.stem.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name
