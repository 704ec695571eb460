"""What a batch is asked to make."""

import math
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from engine.batch.names import check_pattern, stem_for
from engine.cropping.steering import Steering
from engine.edits.aspects import ORIGINAL, swapped, tidy
from engine.geometry import Size, aspect_ratio, size_at
from engine.photo import ExportOptions, is_raw
from engine.photo.formats import BY_SUFFIX

FORMATS = ("jpg", "png", "tif", "webp")
_SPELLINGS = {"jpeg": "jpg", "tiff": "tif"}
ONE_ASPECT = "XMP holds one crop, so it takes one aspect"


@dataclass(frozen=True)
class Target:
    """One aspect of a run. Its files go to a folder of its `name`."""

    aspect: str = ORIGINAL
    follow_photo: bool = False  # turn the aspect, and the size, to each photo's orientation, as for a print
    size: Size | None = None  # exactly this many pixels, which may enlarge; it takes the place of the long edge

    def __post_init__(self) -> None:
        aspect = tidy(str(self.aspect))
        ratio = aspect_ratio(aspect, (1, 1))
        object.__setattr__(self, "aspect", aspect)
        if self.size is None:
            return
        ExportOptions(size=self.size)
        width, height = self.size
        object.__setattr__(self, "size", (width, height))
        if aspect != ORIGINAL:
            expected = size_at(ratio, max(self.size)) if ratio else (0, 0)
            # One pixel is allowed, since 1080×566 is sold as 1.91:1.
            if abs(expected[0] - width) + abs(expected[1] - height) > 1:
                raise ValueError(f"the size {width}×{height} contradicts the aspect {aspect}")
        else:
            divisor = math.gcd(width, height)
            object.__setattr__(self, "aspect", f"{width // divisor}:{height // divisor}")
            aspect_ratio(self.aspect, (1, 1))  # refuses a sliver

    @property
    def name(self) -> str:
        return self.aspect.replace(":", "x")

    def aspect_for(self, photo_size: Size) -> str:
        """The aspect that a photo of this size is cropped at.

        >>> Target("4:5", follow_photo=True).aspect_for((3000, 2000))
        '5:4'
        """
        return swapped(self.aspect, photo_size) if self._turns(photo_size) else self.aspect

    def size_for(self, photo_size: Size) -> Size | None:
        return (self.size[1], self.size[0]) if self.size and self._turns(photo_size) else self.size

    def _turns(self, photo_size: Size) -> bool:
        ratio = aspect_ratio(self.aspect, photo_size) or 1
        return self.follow_photo and self.aspect != ORIGINAL and (ratio - 1) * (photo_size[0] - photo_size[1]) < 0


@dataclass(frozen=True)
class Recipe:
    """Every setting of a run but its folders. Raises ValueError, worded for the user, for what cannot be done."""

    targets: tuple[Target, ...] = (Target(),)
    long_edge: int | None = None  # never enlarges
    format: str | None = None  # one of FORMATS; None keeps each photo's where it can be written, else JPEG
    quality: int = 92
    web: bool = False
    ppi: float | None = None
    keep_date: bool = False  # give each copy its original's file date
    name_pattern: str = "{name}"  # see NAME_FIELDS
    level: bool = False
    steering: Steering = field(default_factory=Steering)
    taste: str | None = None
    min_stars: int = 0
    recursive: bool = False
    xmp: bool = False  # write each crop for Lightroom, and crop no pixels
    raws_as_xmp: bool = False  # the same, for RAW files only
    replace_crops: bool = False  # set aside the crops that were made in Lightroom
    render_edited_raws: bool = False  # render a RAW although its colour edits cannot be

    def __post_init__(self) -> None:
        object.__setattr__(self, "targets", tuple(dict.fromkeys(self.targets)))
        if self.format:
            object.__setattr__(self, "format", _SPELLINGS.get(self.format.lower(), self.format.lower()))
        names = [target.name for target in self.targets]
        if not names:
            raise ValueError("a batch needs at least one aspect")
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"two aspects would share the folder {twice}")
        if self.xmp and len(names) > 1:
            raise ValueError(ONE_ASPECT)
        if self.format not in (None, *FORMATS):
            raise ValueError(f"the format must be one of {', '.join(FORMATS)}, not {self.format!r}")
        if self.web and self.format not in (None, "jpg"):
            raise ValueError(f"a copy for the web is a JPEG, not {self.format}")
        if self.min_stars not in range(6):
            raise ValueError(f"the stars must be a whole number from 0 to 5, not {self.min_stars!r}")
        ExportOptions(self.long_edge, quality=self.quality, ppi=self.ppi)
        check_pattern(self.name_pattern)

    def writes_xmp(self, photo: Path) -> bool:
        return self.xmp or (self.raws_as_xmp and is_raw(photo))

    def output(self, photo: Path, target: Target, number: int = 1, captured: datetime | None = None) -> Path:
        """Where the copy of a photo goes, if no other has that name. Both paths are relative to their folders.

        >>> Recipe(web=True).output(Path("day 1/a.png"), Target("4:5")).as_posix()
        '4x5/day 1/a.jpg'
        """
        suffix = photo.suffix
        if not self.writes_xmp(photo) and (self.format or self.web or suffix.lower() not in BY_SUFFIX):
            suffix = f".{self.format or 'jpg'}"
        stem = stem_for(self.name_pattern, photo, target.name, number, captured)
        return Path(target.name, photo.parent, stem + suffix)

    def options(self, target: Target, frame: Size) -> ExportOptions:
        """For a picture that has the orientation of this size."""
        size = target.size_for(frame)
        long_edge = None if size else self.long_edge
        return ExportOptions(long_edge, size, self.quality, self.web, self.ppi, keep_date=self.keep_date)
