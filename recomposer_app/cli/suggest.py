"""`recomposer suggest`."""

from typing import Any

import click

from recomposer_app.cli import options
from recomposer_app.cli.cropping import crops_of
from recomposer_app.cli.report import Report
from recomposer_app.cli.starting import for_each_photo


@click.command()
@options.photos
@click.option("--top", type=click.IntRange(min=1), default=5, show_default=True, help="Crops to list.")
@options.shared
def suggest(photos: tuple[str, ...], top: int, device: str, taste: str | None, as_json: bool, **wishes: Any) -> None:
    """List the best crops of each photo."""
    request, report = options.Request.parse(**wishes), Report(as_json)
    for_each_photo(
        photos,
        device,
        taste,
        report,
        lambda photo, analysis: report.suggestions(crops_of(photo, analysis, request, top)),
    )
