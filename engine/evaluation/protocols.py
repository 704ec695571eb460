"""How each published figure is measured. docs/evaluation.md defines them."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from engine import Recomposer, read_photo
from engine.cropping.candidates import free_windows, sliding_windows
from engine.evaluation import metrics
from engine.evaluation.croppers import Cropper
from engine.evaluation.tables import Figures
from engine.geometry import Crop, iou, largest_crop, sides
from engine.training.datasets import Row, View, boxes_of, mirror, read_index
from engine.training.evidence import careless_views

_FACE_RATIOS = (1.0, 4 / 5, 9 / 16, 16 / 9)
_STEADINESS_ASPECTS = ("original", "free", "1:1", "4:5", "16:9")


def _means(values: dict[str, list[float]]) -> Figures:
    return {name: float(np.mean(each)) for name, each in values.items()}


def _overlap(a: Iterable[float], b: Iterable[float]) -> float:
    return float(iou(boxes_of(list(a)), boxes_of(list(b)))[0, 0])


def on_fcdb(cropper: Cropper, data: Path, split: str) -> Figures:
    found = defaultdict(list)
    for row in read_index(data, "fcdb", split):
        photo = read_photo(row["path"], None)
        opinion, chosen = cropper(photo), Crop(*row["crop"])
        found["FCDB IoU, aspect given"].append(_overlap(opinion.first(chosen.ratio(photo.size)).box, chosen.box))
        if opinion.score:
            found["FCDB IoU, free"].append(_overlap(opinion.first("free").box, chosen.box))
            first, second = (np.array(opinion.score([Crop(*pair[side]) for pair in row["pairs"]])) for side in "ab")
            majorities = np.sign([pair["votes"][0] - pair["votes"][1] for pair in row["pairs"]])
            found["FCDB pairs"] += list((1 + np.sign(first - second) * majorities) / 2)  # a tie counts half
    return _means(found)


def on_rated(cropper: Cropper, rows: Iterable[Row], name: str) -> Figures:
    """The paper's four metrics, on photos that each have several rated crops."""
    found: dict[str, list[float]] = defaultdict(list)
    for row in rows:
        if score := cropper(read_photo(row["path"], None)).score:
            predicted = score([Crop(*box) for box in row["crops"]])
            found[f"{name} SRCC"].append(metrics.srcc(predicted, row["scores"]))
            found[f"{name} PCC"].append(metrics.pcc(predicted, row["scores"]))
            for n in (5, 10):
                found[f"{name} Acc1/{n}"].append(metrics.is_in_top(predicted, row["scores"], n))
    return _means(found)


def on_rivals(cropper: Cropper, data: Path, split: str) -> Figures:
    return on_rated(cropper, read_index(data, "rivals", split), "Rivals")


def on_faces(cropper: Cropper, data: Path, split: str) -> Figures:
    harmed: list[float] = []
    for row in read_index(data, "people", split):
        photo = read_photo(row["path"], None)
        faces = metrics.main_faces(boxes_of(row.get("faces", [])), photo.size)
        if ratios := [r for r in _FACE_RATIOS if metrics.can_hold(np.array(largest_crop(r, photo.size).box), faces)]:
            opinion = cropper(photo)
            harmed += [metrics.harms(np.array(opinion.first(ratio).box), faces) for ratio in ratios]
    return _means({"Faces harmed": harmed})


def on_restraint(cropper: Cropper, data: Path, split: str) -> Figures:
    found: dict[str, list[float]] = defaultdict(list)
    stock = [View(row["path"]) for row in read_index(data, "stock", split)]
    for name, views in {
        "stock photos": stock,
        "careless views": careless_views(data, split, at_most=2),
    }.items():
        for view in views:
            opinion = cropper(read_photo(view.pixels(), None))
            if opinion.score:
                found[f"Left alone: {name}"].append(opinion.first("original").area >= 0.9)
    return _means(found)


def on_steadiness(cropper: Cropper, data: Path, split: str) -> Figures:
    found = defaultdict(list)
    for row in read_index(data, "fcdb", split):
        picture = Image.fromarray(View(row["path"]).pixels())
        half = picture.resize((picture.width // 2, picture.height // 2), Image.Resampling.LANCZOS)
        copies = (picture, picture.transpose(Image.Transpose.FLIP_LEFT_RIGHT), half)
        plain, mirrored, halved = (cropper(read_photo(copy, None)) for copy in copies)
        for aspect in _STEADINESS_ASPECTS if plain.score else ():
            box = plain.first(aspect).box
            found["Mirrored photo, IoU"].append(_overlap(box, mirror(np.array(mirrored.first(aspect).box))))
            found["Half-size photo, IoU"].append(_overlap(box, halved.first(aspect).box))
    return _means(found)


def on_saliency(recomposer: Recomposer, data: Path, split: str) -> Figures:
    def with_mask(row: Row) -> tuple[np.ndarray, np.ndarray]:
        mask = View(data / "saliency" / row["mask"]).pixels("L") > 127
        return cv2.resize(recomposer.analyze(row["path"]).saliency, mask.shape[::-1]), mask

    best_f, error = metrics.saliency_figures(map(with_mask, read_index(data, "saliency", split)))
    name = "ECSSD" if split == "test" else "DUTS"
    return {f"{name} maximum F": best_f, f"{name} MAE": error}


def on_faithfulness(recomposer: Recomposer, data: Path, split: str) -> Figures:
    correlations: dict[str, list[float]] = defaultdict(list)
    for row in read_index(data, "fcdb", split):
        analysis = recomposer.analyze(row["path"])
        square = sides(np.array(largest_crop(1.0, analysis.size).box))
        for name, boxes in {
            "original": sliding_windows(np.ones(2)),
            "1:1": sliding_windows(square),
            "free": free_windows(),
        }.items():
            crops = [Crop(*box) for box in boxes]
            heat = [np.sum(analysis.heatmap(crop) * analysis.saliency) for crop in crops]
            correlations[name].append(metrics.srcc(analysis.score(crops), heat))
    return {f"Map faithfulness, {name}": float(np.median(each)) for name, each in correlations.items()}


FOR_ANY_CROPPER = (on_fcdb, on_rivals, on_faces, on_restraint, on_steadiness)
FOR_THE_MAPS = (on_saliency, on_faithfulness)
