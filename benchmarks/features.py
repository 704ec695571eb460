"""Every feature through every door, beside the peers. Torch and Qt are imported only where they are timed."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks import api, batch, peers
from benchmarks.commands import command
from benchmarks.inputs import LESSON
from benchmarks.tables import Table, alone, figure, judged, speed
from benchmarks.timing import Bench, Figures, milliseconds, scratch
from engine import READ_SIDE, Analysis, Crop, Recomposer, read_photo
from engine.batch import plan
from engine.explain import write_explanation
from engine.runtime.backend import has_cuda

_FEATURES = ("Open", "Suggest", "Change aspect", "Drag", "Explain", "Critique", "Export")
_DRAGGED = Crop(0.2, 0.2, 0.8, 0.8)
Door = Callable[[Path], Figures]
"""The milliseconds of each feature that it has, on a photo or a folder."""


def photos(bench: Bench) -> list[Table]:
    from benchmarks import window
    from benchmarks.eager import WEIGHTS, RoiAlignBackend

    recomposer, eager = Recomposer("cpu"), RoiAlignBackend(WEIGHTS, "cpu")
    doors: dict[str, Door] = {
        "Window": partial(window.edit, recomposer),
        "Command line": _command_line,
        "API": partial(_api, recomposer),
        "pyvips": _pyvips,
        "smartcrop": _smartcrop,
        "Eager torch": partial(_model, lambda photo: Analysis(read_photo(photo, READ_SIDE), eager)),
    }
    times = {
        f"{name}, {figure(photo.stat().st_size / 1e6, 'MB')}": _through(bench, doors, photo)
        for name, photo in bench.inputs.kinds.items()
    }
    return [_table(feature, [(name, feature, by_door) for name, by_door in times.items()]) for feature in _FEATURES]


def _through(bench: Bench, doors: dict[str, Door], path: Path) -> dict[str, Figures]:
    return dict(zip(doors, bench.compare(3, lambda door: door(path), doors.values()), strict=True))


def _table(title: str, rows: Iterable[tuple[str, str, dict[str, Figures]]]) -> Table:
    """From each row's name, its feature and the figures by door. A door with nothing to show gets no column."""
    cells = {name: {door: times.get(feature) for door, times in by_door.items()} for name, feature, by_door in rows}
    doors = dict.fromkeys(door for row in cells.values() for door, value in row.items() if value is not None)
    return Table((title, *doors), [(name, *(figure(row.get(door)) for door in doors)) for name, row in cells.items()])


def _model(analyze: Callable[[Path], Analysis], photo: Path) -> Figures:
    analyses: list[Analysis] = []

    def suggest() -> None:
        analyses.append(analyze(photo))
        analyses[0].suggest()

    return {
        "Suggest": milliseconds(suggest),
        "Change aspect": milliseconds((analysis := analyses[0]).suggest, "4:5"),
        "Critique": milliseconds(api.critique, analysis),
        "Drag": milliseconds(lambda: (analysis.score([_DRAGGED]), analysis.heatmap(_DRAGGED))),
    }


def _api(recomposer: Recomposer, photo: Path) -> Figures:
    analysis = recomposer.analyze(photo)
    best = analysis.suggest("4:5")[0]
    return _model(recomposer.analyze, photo) | {
        "Open": milliseconds(read_photo, photo, READ_SIDE),
        "Explain": milliseconds(write_explanation, analysis, best, scratch() / "why.png"),
        "Export": milliseconds(recomposer.export, photo, best.crop, scratch() / "copy.jpg", peers.LONG_EDGE),
    }


def _command_line(photo: Path) -> Figures:
    out = scratch()
    return {
        "Suggest": command("suggest", photo),
        "Explain": command("explain", photo, "--aspect", "4:5", "--out", out / "why.png"),
        "Critique": command("critique", photo),
        "Export": command("crop", photo, "--aspect", "4:5", "--long-edge", peers.LONG_EDGE, "--out", out / "copy.jpg"),
    }


def _pyvips(photo: Path) -> Figures:
    if not peers.vips_reads(photo):
        return {}
    return {
        "Open": milliseconds(peers.vips_reduced, photo, READ_SIDE),
        "Suggest": milliseconds(peers.attention, photo, 4 / 5, peers.LIKE_OURS),
        "Change aspect": milliseconds(peers.attention_again, peers.vips_reduced(photo, READ_SIDE), 4 / 5),
        "Export": milliseconds(peers.export, photo, [4 / 5], scratch()),
    }


def _smartcrop(photo: Path) -> Figures:
    reduced: list[Image.Image] = []
    opening = milliseconds(lambda: reduced.append(peers.pillow_reduced(photo, READ_SIDE)))
    cropping = milliseconds(peers.smartcrop, reduced[0], 4 / 5)
    return {"Open": opening, "Suggest": opening + cropping, "Change aspect": cropping}


def folders(bench: Bench) -> list[Table]:
    from benchmarks import window

    recomposer, few, lesson = Recomposer("cpu"), bench.count(10), bench.count(LESSON)
    options = [f"--aspect={aspect}" for aspect in batch.ASPECTS]
    options += [f"--long-edge={peers.LONG_EDGE}", f"--quality={peers.QUALITY}"]
    opening: dict[str, Door] = {
        "Window": window.browse,
        "API": lambda shoot: {"plan": milliseconds(plan, [shoot], scratch(), batch.RECIPE)},
    }
    batching: dict[str, Door] = {
        "Window": lambda shoot: {"time": window.batch(recomposer, shoot)},
        "Command line": lambda shoot: {"time": command("batch", shoot, "--out", scratch(), *options)},
        "API": partial(batch.measure, batch.ours),
        "pyvips, decoding once": partial(batch.measure, batch.vips_decoding_once),
    }
    learning: dict[str, Door] = {
        "Window": lambda cropped: {"time": window.learn(recomposer, cropped)},
        "Command line": lambda cropped: {"time": command("learn", cropped, "--name", "timed")},
        "API": lambda cropped: {"time": milliseconds(api.learn, recomposer, cropped)},
    }
    opened = {count: _through(bench, opening, bench.inputs.shoot(count)) for count in (few, bench.count(10_000))}
    steps = {"first": "to the first crops", "stall": "longest stall", "next": "next photo", "plan": "planning a batch"}
    rows = [(f"{count:,} photos, {step}", key, times) for key, step in steps.items() for count, times in opened.items()]
    return [
        _table("Open a folder", rows),
        _table("Batch", [(f"{few} JPEGs of 24 MP", "time", _through(bench, batching, bench.inputs.shoot(few)))]),
        _table("Learn", [(f"{lesson} JPEGs of 1 MP", "time", _through(bench, learning, bench.inputs.cropped(lesson)))]),
    ]


def cuda(bench: Bench) -> list[Table]:
    if not has_cuda():
        return [Table(("CUDA",), [("No GPU was found.",)])]
    devices = Recomposer("cuda"), Recomposer("cpu")
    photo, count = read_photo(bench.inputs.plain[0], READ_SIDE), bench.count(LESSON)
    cropped, shoot = bench.inputs.cropped(count), bench.inputs.shoot(few := bench.count(20))

    def one_photo(recomposer: Recomposer) -> Figures:
        return {
            "A decoded photo to ranked crops": milliseconds(lambda: recomposer.analyze(photo).suggest("4:5")),
            "Hint and report": milliseconds(api.critique, recomposer.analyze(photo)),
        }

    def many_photos(recomposer: Recomposer) -> Figures:
        return {
            f"Analysing {count} JPEGs of 1 MP": milliseconds(api.analyse_all, recomposer, cropped),
            f"A batch of {few} JPEGs of 24 MP": batch.ours(shoot, scratch(), recomposer.device),
        }

    times = bench.compare(31, one_photo, devices), bench.compare(3, many_photos, devices)
    ones, others = ([*map(recomposer.analyze, bench.inputs.lesson[: bench.count(50)])] for recomposer in devices)
    pairs = list(zip(ones, others, strict=True))
    hints = np.mean([one.hint().direction == other.hint().direction for one, other in pairs])
    rating_gap = max(abs(one.composition().score - other.composition().score) for one, other in pairs)
    answers = {
        "Mean IoU of the first suggestions": api.overlap(ones, others),
        "Largest difference in a crop score": api.score_gap(ones, others),
        "Share of hints in the same direction": float(hints),
        "Largest difference in a composition rating": rating_gap,
    }
    if trouble := devices[0].device_trouble:
        raise RuntimeError(trouble)
    return judged(
        "CUDA, against the CPU",
        *(speed(name, on_gpu[name], on_cpu[name]) for on_gpu, on_cpu in times for name in on_gpu),
        *(alone(name, value, unit="") for name, value in answers.items()),
    )
