"""What has been decided about one photo, and how that photo is known again."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Self

from engine import WHOLE, Crop, Photo, Size, Steering, render_crop


class State(StrEnum):
    """Where a crop came from. Only a suggested one may be replaced by a suggestion."""

    SUGGESTED = "suggested"
    EDITED = "edited"
    ACCEPTED = "accepted"


@dataclass(frozen=True)
class Framing:
    crop: Crop
    state: State = State.SUGGESTED

    @property
    def is_users(self) -> bool:
        return self.state is not State.SUGGESTED


@dataclass(frozen=True)
class Edits:
    aspect: str | None = None
    """The last aspect. None until the photo is worked on: till then it follows the working aspect."""
    steering: Steering = field(default_factory=Steering)
    framings: Mapping[str, Framing] = field(default_factory=dict)
    """One for each `aspects.shape`."""

    def framed(self, shape: str, framing: Framing) -> Self:
        return replace(self, framings={**self.framings, shape: framing})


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
        if (self.path, self.size, len(self.miniature)) != (other.path, other.size, len(other.miniature)):
            return False
        # A few levels of slack allow for another version of a decoder.
        return all(abs(a - b) <= 8 for a, b in zip(self.miniature, other.miniature, strict=True))
