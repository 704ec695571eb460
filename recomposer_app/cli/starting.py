"""What a command needs before it can work: the model, and the photos."""

from __future__ import annotations

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

from recomposer_app.cli.report import Report, printable
from recomposer_app.wording import NO_PHOTOS

if TYPE_CHECKING:
    from engine import Analysis, Recomposer


@contextmanager
def told_plainly() -> Iterator[None]:
    """Ends the command with a message and status 1 if a device or a taste cannot be used."""
    from engine import DeviceError, TasteError

    try:
        yield
    except (DeviceError, TasteError) as error:
        raise click.ClickException(printable(str(error))) from error


def start(device: str, taste: str | None = None) -> Recomposer:
    from engine import Recomposer

    with told_plainly():
        return Recomposer(device=device, taste=taste)


def for_each_photo(
    paths: Iterable[str], device: str, taste: str | None, report: Report, work: Callable[[str, Analysis], None]
) -> NoReturn:
    """Analyse these photos and folders in order, letting a bad photo fail alone, and exit.

    Each photo is decoded during the work on the one before, and the first while the model loads.
    """
    from engine import READ_SIDE, PhotoError, read_photo

    photos = [photo for path in paths for photo in _photos_in(path, report)]
    with ThreadPoolExecutor(1) as reader:
        reads = (reader.submit(read_photo, photo, READ_SIDE) for photo in photos)
        ahead = deque(islice(reads, 1))
        recomposer = start("cpu" if device == "auto" else device, taste)  # a GPU takes seconds to start
        recomposer.warm_up()
        with report.progress(photos) as queue:
            for photo in queue:
                ahead.extend(islice(reads, 1))
                try:
                    work(photo, recomposer.analyze(ahead.popleft().result()))
                except PhotoError as error:
                    report.failure(photo, error)
    sys.exit(report.status)


def _photos_in(path: str, report: Report) -> list[str]:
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
