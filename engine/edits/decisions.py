"""What has been decided about one photo, and how that photo is known again."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Self

import numpy as np

from engine.cropping.steering import Steering
from engine.geometry import WHOLE, Crop, Size
from engine.photo import Photo, is_raw, render_crop

_SLACK = 8  # levels: allows for another version of a decoder
_ALIKE = 0.8  # the previews of real RAW and HEIC files correlate with their full pictures by over 0.95
_HEIF = (".heic", ".heif", ".hif")


class State(StrEnum):
    """Where a crop came from."""

    SUGGESTED = "suggested"
    """Ours. Only such a crop may be replaced by a suggestion."""
    ACCEPTED = "accepted"
    """Picked or approved by the user, but not shaped by them: no evidence of their taste."""
    EDITED = "edited"
    """Set or corrected by hand."""


class Uncropped(StrEnum):
    """What a batch does with a photo at one aspect, in place of cropping it."""

    BORDERS = "borders"
    SKIP = "skip"


@dataclass(frozen=True)
class Framing:
    crop: Crop
    state: State = State.SUGGESTED
    done: bool = False
    """Whether the user has signed it off, by accepting or exporting it."""

    @property
    def is_users(self) -> bool:
        return self.state is not State.SUGGESTED

    def accepted(self) -> Self:
        """Signed off. A crop that was made by hand stays known as such."""
        return replace(self, state=self.state if self.is_users else State.ACCEPTED, done=True)


@dataclass(frozen=True)
class Edits:
    aspect: str | None = None
    """The last aspect. None until the photo is worked on: till then it follows the working aspect."""
    steering: Steering = field(default_factory=Steering)
    framings: Mapping[str, Framing] = field(default_factory=dict)
    """One for each `shape`."""
    uncropped: Mapping[str, Uncropped] = field(default_factory=dict)
    """The shapes at which a batch does not crop. Their framings are kept, for a change of mind."""
    released: bool = False
    """Whether crops may leave the one that the photo's XMP holds."""

    @property
    def decided(self) -> bool:
        """Whether the user did more than look at suggestions."""
        own_crop = any(framing.is_users for framing in self.framings.values())
        return own_crop or bool(self.uncropped) or self.released or self.steering != Steering()

    def framed(self, shape: str, framing: Framing) -> Self:
        """With this crop. The user's own also takes back their wish for borders, or to skip."""
        edits = self.left_uncropped(shape, None) if framing.is_users else self
        return replace(edits, framings={**self.framings, shape: framing})

    def left_uncropped(self, shape: str, choice: Uncropped | None) -> Self:
        """With borders at this shape, or skipped. None crops it again."""
        others = {other: kept for other, kept in self.uncropped.items() if other != shape}
        return replace(self, uncropped={**others, shape: choice} if choice else others)


@dataclass(frozen=True)
class Identity:
    """A picture at a path.

    It goes by a miniature, not by the file's bytes or date: rating a photo in another program keeps its
    crops, and putting another picture in its place does not.
    """

    path: Path
    size: Size
    miniature: bytes

    @classmethod
    def of(cls, path: Path, photo: Photo) -> Self:
        return cls(path, photo.size, render_crop(photo, WHOLE, 16).tobytes())

    def matches(self, other: "Identity") -> bool:
        if self == other:
            return True
        if (self.path, self.size, len(self.miniature)) != (other.path, other.size, len(other.miniature)):
            return False
        pair = np.array([[*self.miniature], [*other.miniature]], float)
        if abs(pair[0] - pair[1]).max(initial=0) <= _SLACK:
            return True
        if not (is_raw(self.path) or self.path.suffix.lower() in _HEIF):
            return False
        # These may be read from a preview, which has tones of its own, and which Lightroom may draw anew.
        greys = pair.reshape(2, -1, 3).mean(axis=2)
        return bool(greys.std(axis=1).all() and np.corrcoef(greys)[0, 1] > _ALIKE)
