"""Prepares MobileNetV2 for fine-tuning on a CPU. Its outputs and the names of its weights stay as they are."""

from copy import deepcopy
from functools import partial
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval


def prepare_for_fine_tuning(backbone: nn.Module, frozen_stages: int) -> None:
    """Freeze the stem, the first stages and all statistics, and go round the operations that are slow on a CPU."""
    backbone.eval()  # the batches are too small for its batch norms
    for name in ("conv_stem", "bn1"):
        backbone.get_submodule(name).requires_grad_(False)
    for number, stage in enumerate(backbone.get_submodule("blocks").children()):
        if number < frozen_stages:
            _run_fused(stage.requires_grad_(False))
            continue
        for layer in stage.modules():
            if isinstance(layer, nn.Conv2d) and layer.groups > 1:
                layer.requires_grad_(False)  # the gradient of a depthwise filter costs more than all the rest
                if layer.stride == (2, 2):  # and its backward pass is ten times slower with a stride
                    layer.stride = (1, 1)
                    layer.register_forward_hook(
                        lambda _, __, maps: maps[..., ::2, ::2].contiguous(memory_format=torch.channels_last)
                    )


def fold_norms(backbone: nn.Module) -> None:
    """After `prepare_for_fine_tuning`: apply each batch norm to its filters, which are far smaller than the maps.

    The norm of a frozen filter is then frozen too.
    """
    for block in backbone.modules():
        for conv, norm in pairwise(list(block.children())):
            if isinstance(conv, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
                norm.requires_grad_(conv.weight.requires_grad)
                conv.forward = partial(_folded, conv, norm)  # type: ignore[method-assign]
                norm.forward = norm.get_submodule("act").forward  # type: ignore[method-assign]


def _folded(conv: nn.Conv2d, norm: nn.BatchNorm2d, maps: Tensor) -> Tensor:
    scale = norm.weight * (norm.get_buffer("running_var") + norm.eps).rsqrt()
    bias = norm.bias - scale * norm.get_buffer("running_mean")
    return conv._conv_forward(maps, conv.weight * scale[:, None, None, None], bias)


def _run_fused(stage: nn.Module) -> None:
    """Have a frozen stage run with its batch norms folded away, and on few enough photos to stay in the cache."""
    fused = deepcopy(stage)
    for block in fused.children():
        for (conv_name, conv), (norm_name, norm) in pairwise(list(block.named_children())):
            if isinstance(conv, nn.Conv2d):
                setattr(block, conv_name, fuse_conv_bn_eval(conv, norm))  # type: ignore[arg-type]
                setattr(block, norm_name, norm.get_submodule("act"))
    stage.forward = lambda maps: torch.cat([fused(part) for part in maps.split(2)])
