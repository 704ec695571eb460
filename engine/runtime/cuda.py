"""The CUDA back end: the torch modules themselves, with the weights that the exported graphs hold."""

from pathlib import Path
from typing import TypeVar

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from engine.models.network import Network
from engine.models.ranker import Scorer
from engine.runtime.backend import NETWORK, SCORER, Device, Maps

Module = TypeVar("Module", bound=nn.Module)


def is_available() -> bool:
    return torch.cuda.is_available()


def with_weights(module: Module, graph: Path) -> Module:
    stored = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in onnx.load(graph).graph.initializer}
    names = [name for name in module.state_dict() if not name.endswith("num_batches_tracked")]
    module.load_state_dict({name: torch.tensor(stored[name]) for name in names})
    return module.eval().requires_grad_(False)


class TorchBackend:
    def __init__(self, weights: Path, device: Device) -> None:
        self.device = device
        self._network = with_weights(Network(), weights / NETWORK).to(device)
        self._scorer = with_weights(Scorer(), weights / SCORER).to(device)

    def _batch(self, array: np.ndarray) -> Tensor:
        return torch.tensor(array, device=self.device)[None]

    def look(self, pixels: np.ndarray, finer_pixels: np.ndarray) -> Maps:
        # TensorFloat-32 convolutions would move the scores in the third digit, and with them some crops.
        with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
            outputs = self._network(self._batch(pixels), self._batch(finer_pixels))
        return Maps(*(output[0].cpu().numpy() for output in outputs))

    def score(self, evidence: np.ndarray, boxes: np.ndarray, ratio: float) -> np.ndarray:
        inputs = (evidence, boxes.astype(np.float32), np.array(ratio, np.float32))
        return self._scorer(*map(self._batch, inputs))[0].cpu().numpy()
