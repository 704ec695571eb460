"""`recomposer crop`."""

from dataclasses import fields, replace
from typing import Any

import click

from recomposer_app.cli import options
from recomposer_app.cli.cropping import crops_of, write_best
from recomposer_app.cli.report import Report, Result
from recomposer_app.cli.starting import start

_NOT_RENDERED = "The colour and tone edits in its XMP are not rendered. To keep them, use `recomposer batch --xmp`."


@click.command()
@click.argument("photo", type=options.PATH)
@click.option("--out", required=True, type=options.PATH, help="The copy: .jpg, .png, .tif or .webp.")
@click.option("--long-edge", type=int, metavar="N", help="At most N pixels long. Never enlarges.")
@click.option("--size", type=options.size, metavar="WxH", help="Exactly this size, and so this aspect.")
@click.option("--quality", type=int, default=92, show_default=True, help="Of JPEG and WebP, 1 to 100.")
@click.option("--web", is_flag=True, help="An sRGB JPEG without location or serial numbers.")
@click.option("--ppi", type=float, help="The pixels per inch to record, for printing.")
@click.option("--keep-date", is_flag=True, help="Give the copy the photo's file date.")
@options.overwrite
@options.shared
def crop(photo: str, out: str, device: str, taste: str | None, as_json: bool, **wishes: Any) -> None:
    """Write the best crop of a photo as a new file."""
    from engine import ExportOptions

    exporting = {field.name: wishes.pop(field.name) for field in fields(ExportOptions) if field.name in wishes}
    with options.as_usage():
        ExportOptions(**exporting)
    request = options.Request.parse(**wishes, size=exporting["size"])

    def export() -> Result:
        recomposer = start(device, taste)
        result = crops_of(photo, recomposer.analyze(photo), request, count=1)
        exported = recomposer.export(photo, result.suggestions[0].crop, out, **exporting)
        notes = (*result.notes, *([_NOT_RENDERED] if result.settings.has_colour_edits else []), *exported.notes)
        return replace(result, notes=notes, made={"out_size": exported.size})

    write_best(photo, out, exporting["overwrite"], Report(as_json), export)
