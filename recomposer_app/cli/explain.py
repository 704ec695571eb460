"""`recomposer explain`."""

from dataclasses import replace
from typing import Any

import click

from recomposer_app.cli import options
from recomposer_app.cli.critique import critique_record, frame_to_critique
from recomposer_app.cli.cropping import crops_of, write_best
from recomposer_app.cli.report import Report, Result
from recomposer_app.cli.starting import start


@click.command()
@click.argument("photo", type=options.PATH)
@click.option("--out", required=True, type=options.PATH, metavar="FILE.png", help="The picture to write.")
@options.overwrite
@options.shared
def explain(
    photo: str, out: str, overwrite: bool, device: str, taste: str | None, as_json: bool, **wishes: Any
) -> None:
    """Draw the best crop of a photo, why it is best, and the critique."""
    from engine.explain import write_explanation

    request = options.Request.parse(**wishes)

    def draw() -> Result:
        result = crops_of(photo, start(device, taste).analyze(photo), request, count=1)
        frame, notes = frame_to_critique(result.settings, request.release_crop)
        write_explanation(result.analysis, result.suggestions[0], out, overwrite, view=frame)
        return replace(result, notes=(*result.notes, *notes), made=critique_record(result.analysis, frame))

    write_best(photo, out, overwrite, Report(as_json), draw)
