"""Writes the trained modules as the ONNX graphs that are shipped. They are the only copy of the weights."""

from pathlib import Path
from typing import Any

import onnx
import torch
from onnxscript import optimizer
from torch import Tensor, nn
from torch.export import Dim

from engine.critique.view import OUTLINE, SALIENCY_SIDE, SIDE
from engine.models.critic import Critic
from engine.models.network import Network
from engine.models.ranker import Scorer
from engine.runtime.backend import CRITIC, NETWORK, SCORER, Maps, Opinion


def export_graphs(network: Network, scorer: Scorer, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    photos = {
        name: torch.zeros(1, height, width, 3, dtype=torch.uint8)
        for name, (height, width) in {"pixels": (256, 384), "finer_pixels": (384, 576)}.items()
    }
    sizes = {name: {axis: 32 * Dim(f"{name}_{axis}", min=2, max=128) for axis in (1, 2)} for name in photos}
    _export(network, photos, sizes, Maps._fields, folder / NETWORK)
    evidence = network(**photos)[-1].detach().contiguous()
    crops = {"evidence": evidence, "boxes": torch.rand(1, 7, 4).cumsum(-1) / 4, "ratios": torch.ones(1)}
    sizes = {"evidence": {1: Dim.DYNAMIC, 2: Dim.DYNAMIC}, "boxes": {1: Dim.DYNAMIC}, "ratios": {}}
    _export(scorer, crops, sizes, ("scores",), folder / SCORER)


def export_critic(critic: Critic, folder: Path) -> None:
    view = {
        "view": torch.zeros(1, SIDE, SIDE, 3, dtype=torch.uint8),
        "saliency": torch.zeros(1, SALIENCY_SIDE, SALIENCY_SIDE),
        "outline": torch.zeros(1, OUTLINE),
    }
    _export(critic, view, {name: {} for name in view}, Opinion._fields, folder / CRITIC)


def _export(
    module: nn.Module, inputs: dict[str, Tensor], sizes: dict[str, Any], outputs: tuple[str, ...], path: Path
) -> None:
    program = torch.onnx.export(
        module.eval(),
        kwargs=inputs,
        dynamic_shapes=sizes,
        output_names=outputs,
        optimize=False,
        verbose=False,
    )
    assert program is not None
    # Only the glue is folded, so each weight keeps its torch name. ONNX Runtime fuses the rest when it loads.
    optimizer.fold_constants(program.model, should_fold=lambda node: False if node.op_type == "Transpose" else None)
    optimizer.remove_unused_nodes(program.model)
    model = program.model_proto
    del model.graph.value_info[:]
    for part in (
        model.graph,
        *model.graph.node,
        *model.graph.input,
        *model.graph.output,
        *model.graph.initializer,
    ):
        del part.metadata_props[:]  # stack traces, with the paths of the machine that exported
    onnx.save(model, path)
