"""A photo's best crops, for the commands that list, write and explain them."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from recomposer_app.cli.options import Request
from recomposer_app.cli.report import Report, Result

if TYPE_CHECKING:
    from engine import Analysis
    from engine.lightroom import Settings


def settings_of(photo: str) -> tuple[Settings, list[str]]:
    """What the photo's XMP says, and a note if it cannot be read."""
    from engine import PhotoError
    from engine.lightroom import Settings, read_settings

    try:
        return read_settings(photo), []
    except PhotoError as error:
        return Settings(), [f"Any crop or edits in its XMP are passed over: {error}"]


def crops_of(photo: str, analysis: Analysis, request: Request, count: int) -> Result:
    settings, notes = settings_of(photo)
    within = None if request.release_crop else settings.bounds
    angle = analysis.tilt if request.level and not within else 0.0
    if within:
        turned = ", and at its angle" if within.angle or request.level else ""
        notes.append(f"Kept inside the crop that its XMP holds{turned}. --release-crop uses the whole photo.")
    if angle is None:
        notes.append("Not levelled: there is no clear horizon or vertical.")
    aspect = request.aspect_for(analysis.size)
    suggestions = analysis.suggest(aspect, count, steering=request.steering, angle=angle or 0.0, within=within)
    return Result(photo, analysis, suggestions, tuple(notes), within, settings)


def write_best(photo: str, out: str, overwrite: bool, report: Report, write: Callable[[], Result]) -> NoReturn:
    """Make one file from one photo, and exit. A destination that cannot be used is refused before any work."""
    from engine import PhotoError, check_destination

    try:
        check_destination(Path(out), overwrite, photo)
        report.written(write(), out)
    except PhotoError as error:
        report.failure(photo, error)
    sys.exit(report.status)
