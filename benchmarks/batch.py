"""A shoot to three aspects at 2048 px, by us and by pyvips. Each run has a process of its own, and every core."""

import math
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pyvips
from PIL import Image

from benchmarks import peers
from benchmarks.timing import CORES, Figures, in_new_process, milliseconds, peak_megabytes, scratch
from engine import WHOLE, Recomposer
from engine.batch import Recipe, Target, plan, run_batch

ASPECTS = {"4:5": 4 / 5, "1:1": 1.0, "16:9": 16 / 9}
RECIPE = Recipe(tuple(map(Target, ASPECTS)), peers.LONG_EDGE, quality=peers.QUALITY)
Contender = Callable[[Path, Path], float]
"""The milliseconds that it takes from a shoot to an output folder."""


def measure(contender: Contender, shoot: Path) -> Figures:
    return in_new_process(_cost, contender, shoot)


def _cost(contender: Contender, shoot: Path) -> Figures:
    with tempfile.TemporaryDirectory() as out:
        return {"time": contender(shoot, Path(out)), "memory": peak_megabytes()}


def ours(shoot: Path, out: Path, device: str = "cpu") -> float:
    recomposer = Recomposer(device)
    recomposer.for_batch().warm_up()

    def work() -> None:
        for outcome in run_batch(recomposer, plan([shoot], out, RECIPE)):
            if outcome.failed:
                raise RuntimeError(outcome)

    return milliseconds(work)


def vips_loop(shoot: Path, out: Path) -> float:
    """libvips spreads each picture over the cores by itself."""
    return milliseconds(list, map(partial(peers.export, ratios=[*ASPECTS.values()], out=out), shoot.iterdir()))


def vips_pool(shoot: Path, out: Path, export: Callable[..., None] = peers.export) -> float:
    pyvips.concurrency_set(1)
    with ThreadPoolExecutor(CORES) as pool:
        one = partial(export, ratios=[*ASPECTS.values()], out=out)
        return milliseconds(lambda: list(pool.map(one, shoot.iterdir())))


vips_decoding_once = partial(vips_pool, export=peers.export_decoding_once)


def resampling(photo: Path) -> tuple[float, float]:
    """Our PSNR and pyvips', against Lanczos in floating point, of the whole frame at the scale of a 4:5 crop."""
    with Image.open(photo) as image:
        size = round(image.width * peers.LONG_EDGE / image.height), peers.LONG_EDGE
        bands = [np.asarray(band.convert("F").resize(size, Image.Resampling.LANCZOS)) for band in image.split()]
    truth = np.dstack(bands).clip(0, 255)

    def psnr(pixels: np.ndarray) -> float:
        return 10 * math.log10(255**2 / np.mean((pixels - truth) ** 2))

    copy = Recomposer("cpu").export(photo, WHOLE, scratch() / "copy.png", size=size).path
    theirs = pyvips.Image.thumbnail(photo, size[0], height=size[1], size="force")
    return psnr(np.asarray(Image.open(copy))), psnr(theirs.numpy())
