"""The training loop that all recipes share: seeded, and resumable from its checkpoint."""

import logging
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

log = logging.getLogger(__name__)
T = TypeVar("T")
Losses = dict[str, Tensor]
SAVE_EVERY = 250
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


@dataclass(frozen=True)
class Schedule:
    steps: int
    learning_rate: float
    weight_decay: float = 0.01
    backbone_rate: float = 0.25
    """The pretrained backbone's share of the learning rate."""
    seed: int = 0


def fit(
    model: nn.Module, losses: Callable[[np.random.Generator], Losses], schedule: Schedule, checkpoint: Path
) -> None:
    """Minimise the sum of `losses`, and leave the running average of the weights in `model`."""
    groups: dict[bool, list[nn.Parameter]] = defaultdict(list)
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            groups["backbone" in name].append(parameter)
    rates = [schedule.learning_rate * (schedule.backbone_rate if slow else 1) for slow in groups]
    optimiser = torch.optim.AdamW(
        [{"params": group} for group in groups.values()], weight_decay=schedule.weight_decay, fused=True
    )
    average = AveragedModel(
        model, multi_avg_fn=get_ema_multi_avg_fn(max(0.0, 1 - 20 / schedule.steps)), use_buffers=True
    )
    done = 0
    if checkpoint.exists():
        state = torch.load(checkpoint)
        model.load_state_dict(state["model"])
        average.update_parameters(model)
        average.module.load_state_dict(state["average"])
        optimiser.load_state_dict(state["optimiser"])
        done = state["step"]

    recent = defaultdict(list)
    for step in range(done + 1, schedule.steps + 1):
        progress = step / schedule.steps
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * min(progress / 0.03, 1.0, (1.01 - progress) / 0.7)
        rng = np.random.default_rng([schedule.seed, step])
        torch.manual_seed(rng.integers(2**31))
        terms = losses(rng)
        optimiser.zero_grad()
        torch.stack(list(terms.values())).sum().backward()
        nn.utils.clip_grad_norm_(model.parameters(), 5.0, foreach=True)
        optimiser.step()
        average.update_parameters(model)
        for name, term in terms.items():
            recent[name].append(term.item())
        if step % SAVE_EVERY == 0 or step == schedule.steps:
            states = {"model": model, "average": average.module, "optimiser": optimiser}
            save({name: part.state_dict() for name, part in states.items()} | {"step": step}, checkpoint)  # type: ignore[attr-defined]
            means = "  ".join(f"{name} {np.mean(values):.4f}" for name, values in recent.items())
            log.info("%s %d/%d  %s", checkpoint.stem, step, schedule.steps, means)
            recent.clear()
    model.load_state_dict(average.module.state_dict())
    model.eval()


def save(value: object, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(".part")
    torch.save(value, unfinished)
    unfinished.replace(path)


def kept(path: Path, make: Callable[[], T]) -> T:
    """What `make` gives, computed once and kept on disk."""
    if not path.exists():
        save(make(), path)
    return torch.load(path, weights_only=False)


def restore(model: nn.Module, checkpoint: Path, part: str = "") -> None:
    """Load the averaged weights of a checkpoint, or of one named part of its model."""
    prefix, weights = f"{part}." if part else "", torch.load(checkpoint)["average"]
    model.load_state_dict(
        {name.removeprefix(prefix): each for name, each in weights.items() if name.startswith(prefix)}
    )
    model.eval()


def low_precision() -> torch.autocast:
    """bfloat16 where the processor has it. Elsewhere it is several times slower than float32."""
    return torch.autocast("cpu", enabled=HAS_BFLOAT16)
