"""The command line. The engine is imported only to do work, and Qt only to open the window."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from recomposer_app import cli_options as options
from recomposer_app.cli_report import Report, Result, printable
from recomposer_app.wording import NO_PHOTOS, WITHOUT_A_DISPLAY

if TYPE_CHECKING:
    from engine import Recomposer


class _Commands(click.Group):
    """Takes arguments that begin with a photo or a folder, rather than a command, as `open`'s."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] in self.commands or ctx.resilient_parsing:
            return super().resolve_command(ctx, args)
        if not os.path.lexists(args[0]):
            ctx.fail(f"{printable(args[0])}: no such command, photo or folder")
        return super().resolve_command(ctx, ["open", *args])


@click.group(
    "recomposer",
    cls=_Commands,
    invoke_without_command=True,
    subcommand_metavar="[PHOTO | FOLDER]... | COMMAND ...",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="recomposer", prog_name="recomposer")
@options.device
@click.pass_context
def main(context: click.Context, device: str) -> None:
    """Rank crops of a photo at any aspect, and see why. Without a command, this opens the window."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack the letters of a file's name
    context.default_map = {command: {"device": device} for command in main.commands}
    if context.invoked_subcommand is None:
        context.invoke(open_window, device=device)


@main.command("open", hidden=True)
@click.argument("photos", nargs=-1, type=options.PATH)
@options.device
def open_window(photos: tuple[str, ...], device: str) -> None:
    """Open the window on these photos and folders."""
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform not in ("win32", "darwin") and not any(map(os.environ.get, screens)):
        raise click.ClickException(f"there is no display to open the window on. {WITHOUT_A_DISPLAY}")
    try:
        from recomposer_app.application import run
    except ImportError as error:
        raise click.ClickException(f"the window needs a library that is missing: {error}") from error
    with _on_a_usable_device():
        sys.exit(run([Path(photo) for photo in photos], device))


@main.command()
@click.argument("photos", nargs=-1, required=True, type=options.PATH, metavar="(PHOTO | FOLDER)...")
@click.option("--top", type=click.IntRange(min=1), default=5, show_default=True, help="Crops to list.")
@options.shared
def suggest(photos: tuple[str, ...], top: int, device: str, as_json: bool, **wishes: Any) -> None:
    """List the best crops of each photo."""
    from engine import PhotoError

    request, report = options.Request.parse(**wishes), Report(as_json)
    recomposer = _start(device)
    names = [name for photo in photos for name in _photos_in(photo, report)]
    with report.progress(names) as queue:
        for name in queue:
            try:
                report.suggestions(_crops_of(name, recomposer, request, top))
            except PhotoError as error:
                report.failure(name, error)
    sys.exit(report.status)


@main.command()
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

    _write(photo, out, fields["overwrite"], export, request, device, Report(as_json))


@main.command()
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

    _write(photo, out, overwrite, draw, options.Request.parse(**wishes), device, Report(as_json))


@contextmanager
def _on_a_usable_device() -> Iterator[None]:
    from engine import DeviceError

    try:
        yield
    except DeviceError as error:
        raise click.ClickException(str(error)) from error


def _start(device: str) -> Recomposer:
    from engine import Recomposer

    with _on_a_usable_device():
        return Recomposer(device=device)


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


def _crops_of(photo: str, recomposer: Recomposer, request: options.Request, count: int) -> Result:
    analysis = recomposer.analyze(photo)
    tilt = analysis.tilt if request.level else 0.0
    aspect = request.aspect_for(analysis.size)
    suggestions = analysis.suggest(aspect, count, steering=request.steering, angle=tilt or 0.0)
    notes = ("Not levelled: there is no clear horizon or vertical.",) if tilt is None else ()
    return Result(photo, analysis, suggestions, notes)


def _write(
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
        recomposer = _start(device)
        report.written(writer(recomposer, _crops_of(photo, recomposer, request, count=1)), out)
    except PhotoError as error:
        report.failure(photo, error)
    sys.exit(report.status)
