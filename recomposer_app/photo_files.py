"""What is on disk for a photo. Other programs may change it while the photo is open."""

from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from engine import PhotoError, read_facts
from engine.lightroom import Settings, read_settings


@dataclass(frozen=True)
class PhotoFile:
    """A file as it is now. Results are filed under this, so that those of a changed file are never shown."""

    path: Path
    stamp: tuple[int, ...]

    @classmethod
    def at(cls, path: Path, turns: int) -> Self:
        """`turns` counts those made in its sidecar, which change the picture and leave the file alone."""
        try:
            status = path.stat()
        except (OSError, ValueError):
            return cls(path, ())
        return cls(path, (status.st_size, status.st_mtime_ns, status.st_ctime_ns, turns))


@dataclass(frozen=True)
class Xmp:
    """What a photo's XMP says. A photo opens even if its XMP does not."""

    settings: Settings | PhotoError
    orientation: Hashable


def read_xmp(path: Path) -> Xmp:
    """Call it before the pixels are read, so that a turn between the two is noticed the next time."""
    facts = read_facts(path)
    try:
        return Xmp(read_settings(path, facts), facts.orientation)
    except PhotoError as error:
        return Xmp(error, facts.orientation)
