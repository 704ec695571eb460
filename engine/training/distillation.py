"""Dense scores from the teacher, model-labelled: Algorithm 1 needs hundreds of scored crops a photo."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from engine.geometry import WHOLE, iou
from engine.models.judge import VERDICTS, stretched
from engine.training.datasets import boxes_of, mirror
from engine.training.evidence import Example
from engine.training.loop import save
from engine.training.sampling import crops_of_shape, delivered_ratio, free_crops
from engine.training.teacher import CHOICE, Teacher, stored_features

_FREE, _AT_ASPECT, _ASPECTS = 128, 20, 5


class Lesson(NamedTuple):
    """What the teachers say of one view."""

    boxes: Tensor
    """(n, 4), the whole view first."""
    verdicts: Tensor
    """(n, verdicts)."""
    maps: Tensor
    """(h, w, channels) that the teachers pooled, side by side: a hint for the ranker's own features."""


@torch.no_grad()
def write_lessons(teachers: Sequence[Teacher], examples: Sequence[Example], runs: Path, seed: int = 0) -> None:
    features, rng, lessons = stored_features(runs), np.random.default_rng(seed), {}
    # Of the many photos that have only a saliency mask, a third and those of groups repay a DINOv2 pass.
    masked = [example for example in examples if example.mask]
    passed_over = {example for example in masked if example.faces is None or len(example.faces) < 2} - set(masked[::3])
    for example in tqdm([each for each in examples if each not in passed_over], "lessons", mininterval=10):
        stretches = [1.0, *(delivered_ratio(rng) / example.ratio for _ in range(_ASPECTS - 1))]
        at_aspects = [crops_of_shape(stretch, _AT_ASPECT, rng, spread=0.22) for stretch in stretches]
        boxes = np.concatenate([boxes_of(WHOLE.box), free_crops(_FREE, rng), *at_aspects])
        ratio, plain = torch.tensor([example.ratio]), features(example, False)[None]
        maps = [teacher.maps(plain) for teacher in teachers]
        said = [
            teacher(each, torch.from_numpy(boxes)[None], ratio) for teacher, each in zip(teachers, maps, strict=True)
        ]
        if example.chosen is not None:
            flipped, placed = features(example, True)[None], torch.from_numpy(mirror(boxes))[None]
            said += [teacher(teacher.maps(flipped), placed, ratio) for teacher in teachers]
        outputs = torch.cat(said)

        # The IoU expected under the teachers' own belief in each free crop is a second, independent estimate.
        belief = outputs[:, 1 : 1 + _FREE, CHOICE].softmax(1).mean(0)
        expected = stretched(torch.from_numpy(iou(boxes, boxes[1 : 1 + _FREE])) @ belief)
        verdicts = outputs.mean(0)[:, :CHOICE].clone()
        verdicts[:, VERDICTS.index("agreement")].lerp_(expected, 0.6)
        lessons[example.view.key] = (torch.from_numpy(boxes), verdicts, torch.cat(maps, dim=-1)[0].half())
    save(lessons, runs / "lessons.pt")


def read_lessons(runs: Path) -> dict[str, Lesson]:
    """By the key of the view."""
    return {key: Lesson(*parts) for key, parts in torch.load(runs / "lessons.pt").items()}
