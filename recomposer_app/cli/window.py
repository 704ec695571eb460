"""Opens the window. Qt is imported only here."""

import os
import sys
from pathlib import Path

import click

from recomposer_app.cli import options
from recomposer_app.cli.starting import told_plainly
from recomposer_app.wording import WITHOUT_A_DISPLAY


@click.command("open", hidden=True)
@click.argument("photos", nargs=-1, type=options.PATH)
@options.taste
@options.device
def open_window(photos: tuple[str, ...], taste: str | None, device: str) -> None:
    """Open the window on these photos and folders."""
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform not in ("win32", "darwin") and not any(map(os.environ.get, screens)):
        raise click.ClickException(f"there is no display to open the window on. {WITHOUT_A_DISPLAY}")
    try:
        from recomposer_app.application import run
    except ImportError as error:
        raise click.ClickException(f"the window needs a library that is missing: {error}") from error
    with told_plainly():
        sys.exit(run([Path(photo) for photo in photos], device, taste))
