"""What became of each photo of a run."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from engine.batch.proposals import Origin
from engine.errors import PhotoError
from engine.geometry import Crop, Size
from engine.photo.writing import DiskFullError


class BatchError(Exception):
    """A whole run cannot go on. The message names the cause."""


class Status(StrEnum):
    WRITTEN = "written"
    UNCHANGED = "unchanged"  # an earlier run wrote just this
    KEPT = "kept"  # the photographer's own work is there: a crop in the XMP, or a retouched copy
    SKIPPED = "skipped"  # by the user's decision
    FAILED = "failed"
    NOT_DONE = "not done"  # only in the report: the run ended before this photo


@dataclass(frozen=True)
class Result:
    """Of one photo at one aspect."""

    target: str  # its name
    status: Status
    reason: str = ""  # why it failed or was left, or what the copy could not keep
    output: Path | None = None
    size: Size | None = None  # of the copy, or of the crop that XMP holds
    crop: Crop | None = None
    borders: bool = False
    score: float | None = None
    origin: Origin | None = None
    doubts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Outcome:
    path: Path
    results: tuple[Result, ...]  # one for each target

    @property
    def failed(self) -> bool:
        return any(result.status is Status.FAILED for result in self.results)

    @property
    def doubtful(self) -> bool:
        return any(result.doubts for result in self.results)


def cause_of(error: PhotoError, photo: Path) -> str:
    """Why a photo failed. It names the file at fault, where that is another."""
    return error.cause if Path(error.path) == photo else str(error)


@contextmanager
def stopping() -> Iterator[None]:
    """Raise trouble with a file that all the photos need as a `BatchError`."""
    try:
        yield
    except DiskFullError as error:
        raise BatchError(f"the disk is full: {error.cause}. Make room and run it again, to do the rest") from error
    except PhotoError as error:
        raise BatchError(str(error)) from error
