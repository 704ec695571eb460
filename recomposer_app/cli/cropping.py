"""From a photo's name to its best crops, for the commands that list, write and explain them."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from recomposer_app.cli import options
from recomposer_app.cli.report import Report, Result
from recomposer_app.cli.starting import start

if TYPE_CHECKING:
    from engine import Recomposer


def crops_of(photo: str, recomposer: Recomposer, request: options.Request, count: int) -> Result:
    analysis = recomposer.analyze(photo)
    tilt = analysis.tilt if request.level else 0.0
    aspect = request.aspect_for(analysis.size)
    suggestions = analysis.suggest(aspect, count, steering=request.steering, angle=tilt or 0.0)
    notes = ("Not levelled: there is no clear horizon or vertical.",) if tilt is None else ()
    return Result(photo, analysis, suggestions, notes)


def write_best(
    photo: str,
    out: str,
    overwrite: bool,
    writer: Callable[[Recomposer, Result], Result],
    request: options.Request,
    device: str,
    report: Report,
) -> None:
    """Make one file from the best crop of one photo."""
    from engine import PhotoError, check_destination

    try:
        check_destination(Path(out), overwrite, photo)
        recomposer = start(device)
        report.written(writer(recomposer, crops_of(photo, recomposer, request, count=1)), out)
    except PhotoError as error:
        report.failure(photo, error)
    sys.exit(report.status)
