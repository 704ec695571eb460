"""`recomposer batch`."""

from __future__ import annotations

import json
import sys
from collections import Counter
from contextlib import closing
from dataclasses import asdict, fields, replace
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from recomposer_app.cli import options
from recomposer_app.cli.report import printable
from recomposer_app.cli.starting import start

if TYPE_CHECKING:
    from engine import Size
    from engine.batch import Outcome, Plan, Recipe, Result


def _list_presets(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        from engine.batch import list_presets

        with options.as_usage():
            click.echo("\n".join(map(printable, list_presets())))
        context.exit()


@click.command()
@click.argument("sources", nargs=-1, required=True, type=click.Path(exists=True, readable=False), metavar="FOLDER...")
@click.option("--out", type=options.PATH, metavar="DIR", help="Files go to DIR/4x5/.  [default: FOLDER/Recomposed]")
@click.option("--aspect", "aspects", multiple=True, metavar="A", help="4:5, 1.5, free or original. Repeat for more.")
@click.option("--follow-photo", is_flag=True, help="Turn each aspect to the photo's orientation, as for prints.")
@click.option("--long-edge", type=int, metavar="N", help="At most N pixels long. Never enlarges.")
@click.option("--size", "sizes", multiple=True, type=options.size, metavar="WxH", help="Exactly this size. Repeatable.")
@click.option("--format", metavar="F", help="jpg, png, tif or webp.  [default: the photo's, or else jpg]")
@click.option("--quality", type=int, help="Of JPEG and WebP, 1 to 100.  [default: 92]")
@click.option("--web/--master", help="sRGB JPEGs without location or serial numbers, or masters (the default).")
@click.option("--ppi", type=float, help="The pixels per inch to record, for printing.")
@click.option("--keep-date", is_flag=True, help="Give each copy its original's file date.")
@click.option("--name", "name_pattern", metavar="PATTERN", help="Of {name}, {aspect}, {n}, {date} and {time}.")
@click.option("--recursive", "-r", is_flag=True, help="Take subfolders too.")
@click.option("--min-stars", type=int, metavar="N", help="Only photos with at least N stars.")
@click.option("--xmp", is_flag=True, help="Write each crop for Lightroom, and crop no pixels. Takes one aspect.")
@click.option("--raws-as-xmp", is_flag=True, help="The same, for RAW files only.")
@click.option("--replace-crops", "--release-crop", is_flag=True, help="Set aside crops that were made in Lightroom.")
@click.option("--render-edited-raws", is_flag=True, help="Render RAWs without the colour edits in their XMP.")
@click.option("--undo", is_flag=True, help="Undo the last run that wrote XMP, given its FOLDER and --out.")
@options.level
@options.steering
@options.taste
@click.option("--preset", metavar="NAME", help="Start from these settings. Other options change them.")
@click.option("--save-preset", metavar="NAME", help="Keep this run's settings under a name.")
@click.option("--presets", is_flag=True, is_eager=True, expose_value=False, callback=_list_presets, help="List them.")
@options.as_json
@options.device
def batch(
    sources: tuple[str, ...],
    out: str | None,
    undo: bool,
    save_preset: str | None,
    as_json: bool,
    device: str,
    **settings: Any,
) -> None:
    """Crop a whole shoot. Run it again to do what is left, or has changed."""
    from engine import batch as shoots

    try:
        if undo:
            sys.exit(_undo(out or str(shoots.default_out(sources)), as_json))
        with options.as_usage():
            recipe = _recipe(**settings)
            plan = shoots.plan(sources, out, recipe)
            if recipe.taste:  # a preset's may have been deleted
                options.known_taste(recipe.taste)
            if save_preset is not None:
                shoots.save_preset(save_preset, recipe)
        sys.exit(_run(plan, device, as_json))
    except shoots.BatchError as error:
        raise click.ClickException(printable(str(error))) from error


def _recipe(
    preset: str | None, aspects: tuple[str, ...], sizes: tuple[Size, ...], follow_photo: bool, **settings: Any
) -> Recipe:
    from engine import Steering
    from engine.batch import Recipe, Target, load_preset

    recipe, source = load_preset(preset) if preset else Recipe(), click.get_current_context().get_parameter_source
    given = {name: value for name, value in settings.items() if source(name) is not ParameterSource.DEFAULT}
    given = {name: value for name, value in given.items() if value is not None}
    wishes = {field.name: given.pop(field.name) for field in fields(Steering) if field.name in given}
    if sizes and "long_edge" in given:
        raise ValueError("give either --long-edge or --size, not both")
    if sizes and aspects and len(sizes) != len(aspects):
        raise ValueError("give one --size for each --aspect, or no --aspect: a size sets its own")

    targets = recipe.targets
    if sizes:
        pairs = zip(aspects or ["original"] * len(sizes), sizes, strict=True)
        targets = tuple(Target(aspect, size=size) for aspect, size in pairs)
    elif aspects:
        targets = tuple(map(Target, aspects))
    elif "long_edge" in given:
        targets = tuple(replace(target, size=None) for target in targets)
    targets = tuple(replace(target, follow_photo=follow_photo or target.follow_photo) for target in targets)
    return replace(recipe, targets=targets, steering=replace(recipe.steering, **wishes), **given)


def _run(plan: Plan, device: str, as_json: bool) -> int:
    from engine.batch import last_report, run_batch

    if not plan.items:
        stars = f"None of the photos has {plan.recipe.min_stars} stars or more."
        none = "There are no photos to crop." + ("" if plan.recipe.recursive else " Add --recursive for subfolders.")
        click.echo(stars if plan.too_few_stars else none, err=True)
        return 0
    files, photos, doubtful, failed = Counter[str](), 0, 0, 0
    recomposer = start(device)
    outcomes = run_batch(recomposer, plan)
    hidden = not sys.stderr.isatty() or sys.stdout.isatty()  # else the lines show the progress
    try:
        with closing(outcomes), click.progressbar(outcomes, len(plan.items), hidden=hidden, file=sys.stderr) as bar:
            for outcome in bar:
                photos, doubtful, failed = photos + 1, doubtful + outcome.doubtful, failed + outcome.failed
                files.update(result.status for result in outcome.results)
                _tell(outcome, as_json, f"[{photos}/{len(plan.items)}]")
    finally:
        if recomposer.device_trouble:
            click.echo(printable(recomposer.device_trouble), err=True)
        if photos:
            counts = ", ".join(f"{count} {status}" for status, count in files.items())
            summary = f"{photos} of {len(plan.items)} photos, {doubtful} doubtful. Files: {counts}."
            click.echo(printable(f"{summary} Report: {last_report(plan.out)}"), err=as_json)
    return 1 if failed else 0


def _tell(outcome: Outcome, as_json: bool, place: str) -> None:
    from engine.batch import Status

    causes = list(dict.fromkeys(result.reason for result in outcome.results if result.status is Status.FAILED))
    for cause in causes:
        click.echo(printable(f"Error: {outcome.path}: {cause}"), err=True)
    results = [result for result in outcome.results if result.status is not Status.FAILED]
    if as_json:
        record: dict[str, object] = {"path": str(outcome.path)}
        if results:
            record |= {"doubtful": outcome.doubtful, "results": [asdict(result) for result in results]}
        if causes:
            record["error"] = f"{outcome.path}: {'; '.join(causes)}"
        click.echo(json.dumps(record, default=str))
    else:
        for result in results:
            click.echo(printable(f"{place} {_line(outcome, result)}"))


def _line(outcome: Outcome, result: Result) -> str:
    size = result.size and f"{result.size[0]}x{result.size[1]}"
    score = result.score and f"score {result.score:.1f}"
    doubts = (f"! {doubt}" for doubt in result.doubts)
    parts = (result.output or outcome.path, result.status, size, score, result.reason, *doubts)
    return "  ".join(str(part) for part in parts if part)


def _undo(out: str, as_json: bool) -> int:
    from engine.batch import undo_xmp

    undone = undo_xmp(out)
    for paths, status in (undone.restored, "undone"), (undone.left, "left, since it was changed after the run"):
        for path in paths:
            line = json.dumps({"path": str(path), "status": status}) if as_json else f"{path}  {status}"
            click.echo(printable(line))
    for failure in undone.failures:
        click.echo(printable(f"Error: {failure.path}: {failure.cause}"), err=True)
        if as_json:
            click.echo(json.dumps({"path": str(failure.path), "error": f"{failure.path}: {failure.cause}"}))
    return 1 if undone.failures else 0
