"""Time Recomposer beside its peers, on inputs made from a few PHOTOS, and print Markdown tables."""

import os
import platform
import tempfile
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

import click

from benchmarks import features, inputs, targets
from benchmarks.tables import markdown
from benchmarks.timing import CORES, Bench, in_new_process

GROUPS = {
    "critique": targets.critique,
    "batch": targets.batch,
    "taste": targets.taste,
    "suggest": targets.suggest,
    "torch": targets.eager_torch,
    "cold": targets.cold,
    "browse": targets.browse,
    "scale": targets.scale,
    "bundle": targets.bundle,
    "photos": features.photos,
    "folders": features.folders,
    "cuda": features.cuda,
    "memory": targets.memory,
}
SECTIONS = {
    "targets": ("critique", "batch", "taste", "suggest", "torch", "cold", "browse", "scale", "bundle"),
    "features": ("photos", "folders", "cuda"),
}


@click.command(help=__doc__)
@click.argument("photos", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--only", multiple=True, type=click.Choice([*SECTIONS, *GROUPS]), help="Repeatable.", default=[*SECTIONS])
@click.option("--work", default="runs/bench", show_default=True, type=Path, help="Keeps the inputs for the next run.")
@click.option("--quick", is_flag=True, help="One round and small folders: it shows only that everything runs.")
def main(photos: tuple[Path, ...], only: tuple[str, ...], work: Path, quick: bool) -> None:
    bench = Bench(in_new_process(inputs.make, photos, work), quick)
    with tempfile.TemporaryDirectory() as home:
        _move_into(home)
        if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        click.echo(_setting())
        for name in _groups(only):
            for table in in_new_process(GROUPS[name], bench):
                click.echo(f"\n{markdown(table)}")


def _move_into(home: str) -> None:
    """For this process and all that it starts: the user's own edits, tastes and settings are out of reach."""
    os.environ.update(dict.fromkeys(("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "TMPDIR"), home))


def _setting() -> str:
    packages = ("recomposer", "onnxruntime", "pyvips", "smartcrop", "torch", "torchvision")
    return (
        f"{CORES} {platform.machine()} cores, load {os.getloadavg()[0]:.1f} at the start, "
        f"window {os.environ.get('QT_QPA_PLATFORM', 'on the display')}. Python {platform.python_version()}, "
        f"{', '.join(f'{name} {version(name)}' for name in packages)}."
    )


def _groups(names: Iterable[str]) -> Iterable[str]:
    return dict.fromkeys(group for name in names for group in SECTIONS.get(name, (name,)))


if __name__ == "__main__":
    main()
