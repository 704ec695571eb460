"""Finds the photos in folders."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from engine.errors import PhotoError
from engine.photo.failures import naming
from engine.photo.formats import RAW_SUFFIXES

# What a camera saves beside a RAW, under the same name.
_COMPANIONS = frozenset({".jpg", ".jpeg", ".heic", ".heif", ".hif"})
_OTHERS = frozenset({".jpe", ".jfif", ".mpo", ".png", ".tif", ".tiff", ".webp", ".avif", ".jxl"})
PHOTO_SUFFIXES = RAW_SUFFIXES | _COMPANIONS | _OTHERS
# The thumbnails and deleted files that Windows, file servers and Lightroom keep among the photos.
_HOUSEKEEPING = re.compile(
    r"@eaDir|[#@$]recycle(\.bin)?|lost\+found|System Volume Information|.*\.lrdata", re.IGNORECASE
)


def is_raw(path: str | os.PathLike[str]) -> bool:
    """Whether the name is that of a camera RAW file, DNG included."""
    return (path if isinstance(path, Path) else Path(path)).suffix.lower() in RAW_SUFFIXES


def find_photos(
    paths: Iterable[Path], recursive: bool = False, on_error: Callable[[PhotoError], None] | None = None
) -> list[Path]:
    """Replace each folder by the photos in it, in natural order, and then by those of its subfolders.

    Other paths stay as they are. Of a RAW and the JPEG or HEIC that was shot with it, only the RAW is given.
    A folder that cannot be read raises `PhotoError`; for a subfolder, that goes to `on_error` if it is given.
    """
    found: list[Path] = []
    for path in map(Path, paths):
        with naming(path):
            found += _photos_in(path, recursive, on_error, set()) if path.is_dir() else [path]
    found = list(dict.fromkeys(found))
    if raws := set(map(_shot, filter(is_raw, found))):
        return [path for path in found if not (path.suffix.lower() in _COMPANIONS and _shot(path) in raws)]
    return found


def _photos_in(
    folder: Path, recursive: bool, on_error: Callable[[PhotoError], None] | None, trees: set[Path]
) -> Iterator[Path]:
    """`trees` holds the real folders that are being listed. A link into one, or above one, is not followed."""
    trees.add(folder.resolve())
    with os.scandir(folder) as listing:  # it knows files from folders without asking the disk about each
        entries = sorted((entry for entry in listing if not entry.name.startswith(".")), key=_natural)
    yield from (folder / entry.name for entry in entries if _is_photo(entry))
    for entry in entries if recursive else ():
        if entry.is_file(follow_symlinks=False):
            continue
        path = folder / entry.name
        try:
            with naming(path):
                if path.is_dir() and not _HOUSEKEEPING.fullmatch(path.name) and not _leads_back(path, trees):
                    yield from _photos_in(path, recursive, on_error, trees)
        except PhotoError as error:
            if on_error is None:
                raise
            on_error(error)


def _is_photo(entry: os.DirEntry[str]) -> bool:
    has_suffix = entry.name[entry.name.rfind(".") :].lower() in PHOTO_SUFFIXES
    return has_suffix and (Path(entry).is_file() if entry.is_symlink() else entry.is_file())


def _leads_back(path: Path, trees: set[Path]) -> bool:
    target = path.resolve()
    return path.is_symlink() and any(target.is_relative_to(tree) or tree.is_relative_to(target) for tree in trees)


def _shot(path: Path) -> tuple[Path, str]:
    return path.parent, path.stem.casefold()


def _natural(entry: os.DirEntry[str]) -> tuple[list[int | str], str]:
    """Sorts IMG_9 before img_10, and that before img_10-edit."""
    parts = re.split(r"(\d+)", entry.name.rsplit(".", 1)[0].casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], entry.name
