"""The command line. The engine is imported only to do work, and Qt only to open the window."""

import atexit
import gc
import io
import os
import sys

import click

from recomposer_app.cli import batch, critique, crop, explain, learn, options, suggest, window
from recomposer_app.cli.report import printable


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
    commands=[
        batch.batch,
        critique.critique,
        crop.crop,
        explain.explain,
        learn.learn,
        suggest.suggest,
        window.open_window,
    ],
    invoke_without_command=True,
    subcommand_metavar="[PHOTO | FOLDER]... | COMMAND ...",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="recomposer", prog_name="recomposer")
@options.taste
@options.device
@click.pass_context
def main(context: click.Context, taste: str | None, device: str) -> None:
    """Rank crops of a photo at any aspect, and see why. Without a command, this opens the window."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack the letters of a file's name
    atexit.register(gc.freeze)  # spares the exit a last search for garbage through all the libraries
    context.default_map = {command: {"device": device, "taste": taste} for command in main.commands}
    if context.invoked_subcommand is None:
        context.invoke(window.open_window, taste=taste, device=device)
