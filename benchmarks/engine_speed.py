"""The engine and the command line, beside a bare decode: python benchmarks/engine_speed.py PHOTO.jpg...

The steps take turns, so that a busy moment of the machine falls on all of them alike.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click
import pyvips
from PIL import Image

from engine import Crop, Recomposer

BARE = "Bare 1/8-scale decode"


def bare_decode(photo: Path) -> None:
    with Image.open(photo) as image:
        image.draft("RGB", (image.width // 8, image.height // 8))
        image.load()


def medians(steps: dict[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Milliseconds, after one round of warming up."""
    times: dict[str, list[float]] = {name: [] for name in steps}
    for _ in range(rounds + 1):
        for name, step in steps.items():
            started = time.perf_counter()
            step()
            times[name].append(1000 * (time.perf_counter() - started))
    return {name: statistics.median(each[1:]) for name, each in times.items()}


def measure(photo: Path, recomposer: Recomposer, scratch: Path) -> dict[str, float]:
    analysis, dragged = recomposer.analyze(photo), Crop(0.1, 0.15, 0.8, 0.9)
    crop, command = analysis.suggest("4:5")[0].crop, str(Path(sys.executable).with_name("recomposer"))
    quick: dict[str, Callable[[], object]] = {
        BARE: lambda: bare_decode(photo),
        "File to five suggestions": lambda: recomposer.analyze(photo).suggest(),
        "Suggestions at 4:5": lambda: analysis.suggest("4:5"),
        "Suggestions at 9:16": lambda: analysis.suggest("9:16"),
        "Suggestions at any aspect": lambda: analysis.suggest("free"),
        "Score and heatmap of a crop": lambda: (analysis.score([dragged]), analysis.heatmap(dragged)),
    }
    slow: dict[str, Callable[[], object]] = {
        "pyvips attention, one aspect": lambda: pyvips.Image.thumbnail(
            photo, 400, height=500, crop="attention"
        ).numpy(),
        "Export at 2048 px": lambda: recomposer.export(photo, crop, scratch / "out.jpg", 2048, overwrite=True),
        "Cold `recomposer suggest`": lambda: subprocess.run(
            [command, "suggest", photo], check=True, capture_output=True
        ),
    }
    return medians(quick, 30) | medians(slow, 5)


@click.command(help=__doc__)
@click.argument("photos", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(photos: tuple[Path, ...]) -> None:
    pyvips.cache_set_max(0)
    recomposer = Recomposer(device="cpu")
    for photo in photos:
        with tempfile.TemporaryDirectory() as scratch:
            times = measure(photo, recomposer, Path(scratch))
        click.echo(f"{photo.name}, {photo.stat().st_size / 1e6:.1f} MB")
        for name, ms in times.items():
            click.echo(f"  {name:30}{ms:8.1f} ms {ms / times[BARE]:7.2f} × the decode")


if __name__ == "__main__":
    main()
