"""A batch beside pyvips: python benchmarks/batch.py PHOTO.jpg...

The photos are repeated to make a shoot, which goes to three aspects at 2048 px, quality 92, 4:4:4. Each contender runs
in a process of its own, on every core, and they take turns. Only the work is timed, not the start of the process.
"""

import math
import os
import resource
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import click
import numpy as np
import pyvips
from PIL import Image

from engine import WHOLE, Recomposer
from engine.batch import Recipe, Target, plan, run_batch

LONG_EDGE, QUALITY = 2048, 92
SIZES = {"4:5": (1638, 2048), "1:1": (2048, 2048), "16:9": (2048, 1152)}
Contender = Callable[[list[Path], Path], Callable[[], object]]  # gets ready, and returns the work to be timed


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mb: float


def ours(photos: list[Path], out: Path) -> Callable[[], object]:
    recomposer, recipe = Recomposer("cpu"), Recipe(tuple(map(Target, SIZES)), LONG_EDGE, quality=QUALITY)
    recomposer.for_batch().warm_up()

    def work() -> None:
        for outcome in run_batch(recomposer, plan(photos, out, recipe)):
            assert not outcome.failed, outcome

    return work


def attention_in_a_loop(photos: list[Path], out: Path) -> Callable[[], object]:
    """libvips spreads each picture over the cores by itself."""
    return lambda: list(map(partial(_attention, out), photos))


def attention_in_a_pool(photos: list[Path], out: Path) -> Callable[[], object]:
    return _one_photo_a_core(partial(_attention, out), photos)


def _attention(out: Path, photo: Path) -> None:
    for width, height in SIZES.values():
        _save(pyvips.Image.thumbnail(photo, width, height=height, crop="attention"), photo, out)


def decoding_once(photos: list[Path], out: Path) -> Callable[[], object]:
    def one(photo: Path) -> None:
        image = pyvips.Image.new_from_file(photo, access="sequential").copy_memory()
        for width, height in SIZES.values():
            _save(image.thumbnail_image(width, height=height, crop="attention"), photo, out)

    return _one_photo_a_core(one, photos)


def _save(image: pyvips.Image, photo: Path, out: Path) -> None:
    image.jpegsave(out / f"{photo.stem}-{image.width}x{image.height}.jpg", Q=QUALITY, subsample_mode="off")


def _one_photo_a_core(one: Callable[[Path], None], photos: list[Path]) -> Callable[[], object]:
    pyvips.concurrency_set(1)
    return lambda: list(ThreadPoolExecutor(os.cpu_count()).map(one, photos))


CONTENDERS: dict[str, Contender] = {
    "Recomposer": ours,
    "pyvips for each aspect, in a loop": attention_in_a_loop,
    "pyvips for each aspect, in a pool": attention_in_a_pool,
    "pyvips decoding once, in a pool": decoding_once,
}


def _timed(contender: Contender, originals: tuple[Path, ...], count: int) -> Cost:
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as out:
        os.environ["XDG_DATA_HOME"] = scratch  # no saved crops
        photos = [Path(scratch, f"{number}.jpg") for number in range(count)]
        for number, photo in enumerate(photos):
            photo.symlink_to(originals[number % len(originals)].resolve())
        pyvips.cache_set_max(0)
        work = contender(photos, Path(out))
        started, cpu_started = time.perf_counter(), time.process_time()
        work()
        seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
    return Cost(seconds, cpu_seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)


def measure(contender: Contender, originals: tuple[Path, ...], count: int) -> Cost:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_timed, contender, originals, count).result()


def resampling(photo: Path) -> dict[str, float]:
    """PSNR against Lanczos in floating point from the full size, of the whole frame at the scale of a 4:5 crop."""
    with Image.open(photo) as image, tempfile.TemporaryDirectory() as scratch:
        size = round(image.width * LONG_EDGE / image.height), LONG_EDGE
        bands = [np.asarray(band.convert("F").resize(size, Image.Resampling.LANCZOS)) for band in image.split()]
        truth = np.dstack(bands).clip(0, 255)
        copy = Recomposer().export(photo, WHOLE, Path(scratch, "copy.png"), size=size).path
        theirs = pyvips.Image.thumbnail(photo, size[0], height=size[1], size="force").numpy()
        pictures = {"Recomposer": np.asarray(Image.open(copy)), "pyvips": theirs}
    return {name: 10 * math.log10(255**2 / np.mean((each - truth) ** 2)) for name, each in pictures.items()}


@click.command(help=__doc__)
@click.argument("photos", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--count", default=20, show_default=True, help="Photos in the shoot.")
@click.option("--rounds", default=3, show_default=True, help="The median is reported.")
@click.option("--also", multiple=True, type=int, metavar="N", help="Run Recomposer alone on N photos too, once.")
def main(photos: tuple[Path, ...], count: int, rounds: int, also: tuple[int, ...]) -> None:
    turns = [[measure(contender, photos, count) for contender in CONTENDERS.values()] for _ in range(rounds)]
    rows = [(name, count, costs) for name, costs in zip(CONTENDERS, zip(*turns, strict=True), strict=True)]
    rows += [("Recomposer", more, (measure(ours, photos, more),)) for more in also]
    click.echo(f"{'':36}{'photos':>7}{'photos/s':>10}{'CPU ms each':>13}{'peak MB':>9}")
    for name, number, costs in rows:
        rate = number / statistics.median(cost.seconds for cost in costs)
        cpu = 1000 * statistics.median(cost.cpu_seconds for cost in costs) / number
        click.echo(f"{name:36}{number:7}{rate:10.2f}{cpu:13.0f}{max(cost.peak_mb for cost in costs):9.0f}")
    for photo in photos:
        figures = ", ".join(f"{name} {psnr:.1f} dB" for name, psnr in resampling(photo).items())
        click.echo(f"Resampling of {photo.name}: {figures}")


if __name__ == "__main__":
    main()
