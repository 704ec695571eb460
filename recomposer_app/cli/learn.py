"""`recomposer learn`: a taste from the crops that the photographer has already made."""

from __future__ import annotations

import json
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from recomposer_app.cli import options
from recomposer_app.cli.report import Report, printable
from recomposer_app.cli.starting import start

if TYPE_CHECKING:
    from engine import Crop
    from engine.taste import Learned

_STEPS = 1000  # of the bar, which starts before the photos are counted


@click.command()
@click.argument("sources", metavar="FOLDER...", nargs=-1, required=True, type=options.PATH)
@click.option("--name", required=True, metavar="NAME", help="What to call the taste, for --taste.")
@click.option("--recursive", "-r", is_flag=True, help="Look in subfolders too.")
@click.option("--overwrite", is_flag=True, help="Replace a taste of this name.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, after one for each file that failed.")
@options.device
def learn(sources: tuple[str, ...], name: str, recursive: bool, overwrite: bool, as_json: bool, device: str) -> None:
    """Learn your taste from the crops that you made in Lightroom, or by hand in Recomposer."""
    from engine import TasteError, taste

    with options.as_usage():
        taste.check_name(name, overwrite)
    recomposer, report = start(device), Report(as_json)
    recomposer.warm_up()
    try:
        with click.progressbar(length=_STEPS, hidden=not sys.stderr.isatty(), file=sys.stderr) as bar:
            learned = taste.learn(
                recomposer,
                sources,
                name,
                recursive=recursive,
                overwrite=overwrite,
                progress=lambda done, total: bar.update(_STEPS * done // total - bar.pos),
            )
    except TasteError as error:
        raise click.ClickException("\n".join(map(printable, str(error).split("\n")))) from error
    for problem in learned.problems:
        report.failure(problem.path, problem)
    for line in [_record(learned)] if as_json else _account(learned):
        click.echo(printable(line))
    sys.exit(report.status)


def _record(learned: Learned) -> str:
    details = {"pairs": [asdict(pair) for pair in learned.pairs], "passed_over": learned.passed_over}
    return json.dumps({"path": learned.file} | asdict(learned.taste) | details, default=str)


def _account(learned: Learned) -> list[str]:
    lines = [*learned.taste.summary.split("\n"), *learned.passed_over]
    lines.append("Examples, from the largest gain to the smallest (left,top,right,bottom):")
    for pair in learned.pairs:
        before, after = (
            f"{_edges(pair.before)} ({pair.overlap_before:.0%})",
            f"{_edges(pair.after)} ({pair.overlap_after:.0%})",
        )
        lines += [f"  {pair.path}", f"    yours {_edges(pair.theirs)}  default {before}  taste {after}"]
    return [*lines, f"Saved “{learned.taste.name}” as {learned.file}"]


def _edges(crop: Crop) -> str:
    return ",".join(f"{edge:.2f}" for edge in crop.box)
