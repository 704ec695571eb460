"""`recomposer crop`."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from recomposer_app.cli import options
from recomposer_app.cli.cropping import write_best
from recomposer_app.cli.report import Report, Result

if TYPE_CHECKING:
    from engine import Recomposer


@click.command()
@click.argument("photo", type=options.PATH)
@click.option("--out", required=True, type=options.PATH, help="The copy: .jpg, .png, .tif or .webp.")
@click.option("--long-edge", type=int, metavar="N", help="At most N pixels long. Never enlarges.")
@click.option("--size", type=options.size, metavar="WxH", help="Exactly this size, and so this aspect.")
@click.option("--quality", type=int, default=92, show_default=True, help="Of JPEG and WebP, 1 to 100.")
@click.option("--web", is_flag=True, help="An sRGB JPEG without location or serial numbers.")
@click.option("--ppi", type=float, help="The pixels per inch to record, for printing.")
@options.overwrite
@options.shared
def crop(photo: str, out: str, device: str, as_json: bool, **wishes: Any) -> None:
    """Write the best crop of a photo as a new file."""
    from engine import ExportOptions

    fields = {name: wishes.pop(name) for name in ("long_edge", "size", "quality", "web", "ppi", "overwrite")}
    with options.as_usage():
        ExportOptions(**fields)
    request = options.Request.parse(**wishes, size=fields["size"])

    def export(recomposer: Recomposer, result: Result) -> Result:
        exported = recomposer.export(photo, result.suggestions[0].crop, out, **fields)
        return replace(result, out_size=exported.size, notes=(*result.notes, *exported.notes))

    write_best(photo, out, fields["overwrite"], export, request, device, Report(as_json))
