"""`recomposer suggest`."""

import sys
from typing import Any

import click

from recomposer_app.cli import options
from recomposer_app.cli.cropping import crops_of
from recomposer_app.cli.report import Report
from recomposer_app.cli.starting import photos_in, start


@click.command()
@click.argument("photos", nargs=-1, required=True, type=options.PATH, metavar="(PHOTO | FOLDER)...")
@click.option("--top", type=click.IntRange(min=1), default=5, show_default=True, help="Crops to list.")
@options.shared
def suggest(photos: tuple[str, ...], top: int, device: str, as_json: bool, **wishes: Any) -> None:
    """List the best crops of each photo."""
    from engine import PhotoError

    request, report = options.Request.parse(**wishes), Report(as_json)
    recomposer = start(device)
    names = [name for photo in photos for name in photos_in(photo, report)]
    with report.progress(names) as queue:
        for name in queue:
            try:
                report.suggestions(crops_of(name, recomposer, request, top))
            except PhotoError as error:
                report.failure(name, error)
    sys.exit(report.status)
