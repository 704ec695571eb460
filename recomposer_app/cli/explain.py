"""`recomposer explain`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from recomposer_app.cli import options
from recomposer_app.cli.cropping import write_best
from recomposer_app.cli.report import Report, Result

if TYPE_CHECKING:
    from engine import Recomposer


@click.command()
@click.argument("photo", type=options.PATH)
@click.option("--out", required=True, type=options.PATH, metavar="FILE.png", help="The picture to write.")
@options.overwrite
@options.shared
def explain(photo: str, out: str, overwrite: bool, device: str, as_json: bool, **wishes: Any) -> None:
    """Draw the best crop of a photo, and why it is best."""
    from engine.explain import write_explanation

    def draw(_: Recomposer, result: Result) -> Result:
        write_explanation(result.analysis, result.suggestions[0], out, overwrite)
        return result

    write_best(photo, out, overwrite, draw, options.Request.parse(**wishes), device, Report(as_json))
