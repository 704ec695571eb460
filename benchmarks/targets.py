"""Each speed that Recomposer aims for, beside its yardstick. Torch and Qt are imported only where they are timed."""

import time
from collections.abc import Sequence
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np
import onnxruntime

from benchmarks import api, commands, peers
from benchmarks import batch as batches
from benchmarks.inputs import LESSON, made
from benchmarks.tables import NOTHING, Cells, Table, alone, cost, judged, speed
from benchmarks.timing import Bench, Figures, in_new_process, milliseconds
from engine import READ_SIDE, Analysis, Recomposer, read_photo
from engine.cropping.habits import Habits, Pull
from engine.runtime.backend import open_cpu
from engine.runtime.inputs import network_inputs
from engine.taste import Taste

BUNDLE = Path(__file__).parents[1] / "dist" / "recomposer"
_FRAME_MS = 1000 / 60
_MILD = Taste("mild", Habits(1.0, 0.5, (Pull("aside", 0.0, 0.1),)), 0, 0, 0)  # it rules out no candidate unscored


def critique(bench: Bench) -> list[Table]:
    from benchmarks.eager import WEIGHTS, export_backbone

    recomposer, photo = Recomposer("cpu"), read_photo(bench.inputs.plain[0], READ_SIDE)
    network, seen = open_cpu(WEIGHTS), network_inputs(photo.pixels, 3 / 2)
    pixels = np.ascontiguousarray(seen[0].transpose(2, 0, 1)[None], np.float32) / 128 - 1
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.force_spinning_stop", "1")  # as ours
    graph = made(bench.inputs.folder / "backbone.onnx", partial(export_backbone, pixels=pixels))
    backbone = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    ours, bare, whole = bench.medians(
        61,
        lambda: {
            "ours": milliseconds(api.critique, recomposer.analyze(photo)),
            "bare": milliseconds(lambda: [backbone.run(None, {"pixels": pixels}) for _ in range(2)]),
            "whole": milliseconds(network.look, *seen),
        },
    ).values()
    return judged(
        "Hint and report together",
        cost("Against two passes of the bare MobileNetV2 at 256 × 384", ours, bare, ("≤", 1)),
        cost("Against one pass of our whole network", ours, whole),
    )


def batch(bench: Bench) -> list[Table]:
    shoot = bench.inputs.shoot(count := bench.count(20))
    contenders = (batches.ours, batches.vips_loop, batches.vips_pool, batches.vips_decoding_once)
    ours, loop, pool, once = bench.medians(
        3, lambda: {each: batches.measure(each, shoot)["time"] / count for each in contenders}
    ).values()
    return judged(
        f"{count} JPEGs of 24 MP to three aspects at 2048 px, for each photo",
        speed("Against pyvips for each aspect, in a loop", ours, loop, ("≥", 2) if loop < pool else None),
        speed("Against pyvips for each aspect, in a pool", ours, pool, None if loop < pool else ("≥", 2)),
        speed("Against pyvips decoding once, in a pool", ours, once, ("≥", 1)),
        cost("PSNR of the resampling, against pyvips", *batches.resampling(bench.inputs.plain[0]), ("≥", 1), "dB"),
    )


def taste(bench: Bench) -> list[Table]:
    recomposer, count = Recomposer("cpu"), bench.count(LESSON)
    cropped, shoot = bench.inputs.cropped(count), bench.inputs.shoot(count)
    learned = api.learn(recomposer, cropped)
    if not learned.habits:
        raise RuntimeError("no style was learned, so the time with a taste would mean nothing")
    learning, small, large = bench.medians(
        3,
        lambda: {
            "learning": milliseconds(api.learn, recomposer, cropped),
            "small": milliseconds(api.analyse_all, recomposer, cropped),
            "large": milliseconds(api.analyse_all, recomposer, shoot),
        },
    ).values()
    analyses = [[*map(recomposer.with_taste(each).analyze, bench.inputs.plain)] for each in (None, learned, _MILD)]
    each = len(bench.inputs.plain) * len(api.ASPECTS)
    without, tight, mild = bench.medians(
        15, lambda: {n: milliseconds(list, map(api.every_aspect, some)) / each for n, some in enumerate(analyses)}
    ).values()
    return judged(
        "Taste",
        cost(
            f"Learning from {count} beyond analysing, against analysing 1 MP JPEGs", learning - small, small, ("≤", 1)
        ),
        cost("The same time, against analysing 24 MP JPEGs", learning - small, large, ("≤", 1)),
        cost("Suggestions with the tight taste learned, against none", tight, without, ("≤", 1.1)),
        cost("Suggestions with a mild taste, against none", mild, without, ("≤", 1.1)),
    )


def suggest(bench: Bench) -> list[Table]:
    analyze, inputs = Recomposer("cpu").analyze, bench.inputs
    photos, sizes = cycle(zip(inputs.plain, inputs.with_preview, strict=True)), (peers.LIKE_OURS, peers.QUICKEST)

    def five_times(photo: Path, size: int) -> None:
        for ratio in api.ASPECTS.values():
            peers.attention(photo, ratio, size)

    def one_round() -> dict[str, float]:
        plain, with_preview = next(photos)
        times = {
            "decode": milliseconds(peers.bare_decode, plain),
            "plain": milliseconds(lambda: analyze(plain).suggest("4:5")),
            "preview": milliseconds(lambda: analyze(with_preview).suggest("4:5")),
            "five": milliseconds(lambda: api.every_aspect(analyze(plain))),
        }
        for size in sizes:
            times[f"plain {size}"] = milliseconds(peers.attention, plain, 4 / 5, size)
            times[f"preview {size}"] = milliseconds(peers.attention, with_preview, 4 / 5, size)
            times[f"five {size}"] = milliseconds(five_times, plain, size)
        return times

    ms = bench.medians(15, one_round)
    overlap = api.overlap([*map(analyze, inputs.plain)], [*map(analyze, inputs.with_preview)])
    cases = {"plain": ("No preview", 1), "preview": ("With a preview", 2), "five": ("Five aspects", 4)}
    return judged(
        "A 24 MP JPEG to suggestions",
        cost("No preview, against a bare 1/8-scale decode", ms["plain"], ms["decode"], ("≤", 1.3)),
        *(
            speed(f"{name}, against pyvips attention at {size} px", ms[case], ms[f"{case} {size}"], ("≥", least))
            for case, (name, least) in cases.items()
            for size in sizes
        ),
        alone("Mean IoU of the crops from the preview with those from the file", overlap, ("≥", 0.95), unit=""),
    )


def eager_torch(bench: Bench) -> list[Table]:
    from benchmarks.eager import WEIGHTS, RoiAlignBackend
    from engine.runtime.cuda import TorchBackend

    backends = open_cpu(WEIGHTS), RoiAlignBackend(WEIGHTS, "cpu"), TorchBackend(WEIGHTS, "cpu")
    photos = [read_photo(path, READ_SIDE) for path in bench.inputs.plain]
    turns = cycle(photos)

    def one_round() -> dict[object, float]:
        photo = next(turns)
        times: dict[object, float] = {}
        for backend in backends:
            time.sleep(0.1)  # torch's threads spin on after a call, and would take the cores from whoever is next
            times[backend] = milliseconds(lambda each: Analysis(photo, each).suggest("4:5"), backend)
        return times

    ours, roi_align, own_pooling = bench.medians(31, one_round).values()
    gap = api.score_gap(*([Analysis(photo, backend) for photo in photos] for backend in backends[:2]))
    return judged(
        "A decoded photo to ranked crops",
        speed("Against eager torch with RoI Align", ours, roi_align, ("≥", 3)),
        speed("Against eager torch with our own pooling", ours, own_pooling),
        alone("Largest difference from the scores with RoI Align", gap, unit=""),
    )


def cold(bench: Bench) -> list[Table]:
    photo = bench.inputs.plain[0]
    bare, command, window = bench.medians(
        11,
        lambda: {
            "bare": commands.bare_process(photo),
            "command": commands.command("suggest", photo),
            "window": commands.window_process(photo),
        },
    ).values()
    return judged(
        "From cold, against a process that only imports and decodes",
        cost("`recomposer suggest`", command, bare, ("≤", 2)),
        cost("A window showing crops", window, bare, ("≤", 3)),
    )


def browse(bench: Bench) -> list[Table]:
    from benchmarks import window

    counts = bench.count(1000), bench.count(10_000)
    few, many = bench.compare(3, partial(in_new_process, window.browse), map(bench.inputs.shoot, counts))
    return judged(
        f"The window on a folder of {counts[1]:,}",
        alone("The next photo, once prepared", many["next"], ("≤", 2 * _FRAME_MS)),
        cost(f"Time to the first crops, against {counts[0]:,} photos", many["first"], few["first"], ("≤", 11)),
        cost(f"Peak memory, against {counts[0]:,} photos", many["memory"], few["memory"], ("≤", 1.2), "MB"),
    )


def scale(bench: Bench) -> list[Table]:
    counts = bench.count(10), bench.count(100)
    few, many = bench.compare(3, partial(batches.measure, batches.ours), map(bench.inputs.shoot, counts))
    return judged("Ten times the photos in a batch", *_growth(counts, few, many))


def memory(bench: Bench) -> list[Table]:
    counts = [bench.count(count) for count in (20, 200, 2000)]
    least, few, many = (batches.measure(batches.ours, bench.inputs.shoot(count)) for count in counts)
    return judged(
        "Long batches of 24 MP JPEGs",
        alone(f"Peak memory at {counts[0]:,} photos", least["memory"], ("≤", 1000), "MB"),
        alone(f"Peak memory at {counts[2]:,} photos", many["memory"], ("≤", 1000), "MB"),
        *_growth(counts[1:], few, many),
    )


def _growth(counts: Sequence[int], few: Figures, many: Figures) -> list[Cells]:
    photos = f"{counts[1]:,} photos, against {counts[0]:,}"
    return [
        cost(f"Time for {photos}", many["time"], few["time"], ("≤", 11)),
        cost(f"Peak memory for {photos}", many["memory"], few["memory"], ("≤", 1.2), "MB"),
    ]


def bundle(bench: Bench) -> list[Table]:
    name, size = "Unpacked", sum(path.lstat().st_size for path in BUNDLE.rglob("*")) / 1e6
    return judged("The bundle", alone(name, size, ("≤", 550), "MB") if size else (name, "not built", *[NOTHING] * 4))
