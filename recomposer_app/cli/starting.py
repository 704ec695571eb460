"""What a command needs before it can work: the model, and the photos."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from recomposer_app.cli.report import Report
from recomposer_app.wording import NO_PHOTOS

if TYPE_CHECKING:
    from engine import Recomposer


@contextmanager
def on_a_usable_device() -> Iterator[None]:
    from engine import DeviceError

    try:
        yield
    except DeviceError as error:
        raise click.ClickException(str(error)) from error


def start(device: str, taste: str | None = None) -> Recomposer:
    from engine import Recomposer

    with on_a_usable_device():
        return Recomposer(device=device, **({"taste": taste} if taste else {}))


def photos_in(path: str, report: Report) -> list[str]:
    """A folder's photos. Any other path is kept as it was typed, for a script to find again in the JSON."""
    from engine import PhotoError, find_photos

    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for an impossible name)
        return [path]
    try:
        photos = find_photos([Path(path)])
    except PhotoError as error:
        report.failure(path, error)
        return []
    if not photos:
        report.note(path, NO_PHOTOS)
    return [str(photo) for photo in photos]
