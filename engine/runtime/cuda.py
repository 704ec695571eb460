"""The CUDA back end: the torch modules themselves, with the weights that the exported graphs hold."""

from collections import defaultdict, deque
from concurrent.futures import Future
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple, TypeVar

import numpy as np
import onnx
import torch
from torch import nn

from engine.models.critic import Critic
from engine.models.network import Network
from engine.models.ranker import Scorer
from engine.runtime.backend import CRITIC, NETWORK, SCORER, Device, Maps, Opinion

Module = TypeVar("Module", bound=nn.Module)
_BATCH = 16


class _Request(NamedTuple):
    pixels: np.ndarray
    finer_pixels: np.ndarray
    answer: Future[Maps]


def is_available() -> bool:
    return torch.cuda.is_available()


def with_weights(module: Module, graph: Path) -> Module:
    stored = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in onnx.load(graph).graph.initializer}
    names = [name for name in module.state_dict() if not name.endswith("num_batches_tracked")]
    module.load_state_dict({name: torch.tensor(stored[name]) for name in names})
    return module.eval().requires_grad_(False)


class TorchBackend:
    trouble = None

    def __init__(self, weights: Path, device: Device) -> None:
        self.device, self._weights = device, weights
        self._network = with_weights(Network(), weights / NETWORK).to(device)
        self._scorer = with_weights(Scorer(), weights / SCORER).to(device)
        self._waiting: dict[object, deque[_Request]] = defaultdict(deque)
        self._running = Lock()

    @cached_property
    def _critic(self) -> Critic:
        return with_weights(Critic(), self._weights / CRITIC).to(self.device)

    def _run(self, module: nn.Module, *inputs: np.ndarray) -> Any:
        # TensorFloat-32 convolutions would move the scores in the third digit, and with them some crops.
        with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
            return module(*(torch.tensor(array, device=self.device) for array in inputs))

    def look(self, pixels: np.ndarray, finer_pixels: np.ndarray) -> Maps:
        """Photos of one shape that threads bring while the GPU is busy go through it together."""
        queue, mine = self._waiting[pixels.shape, finer_pixels.shape], _Request(pixels, finer_pixels, Future())
        queue.append(mine)
        with self._running:
            while not mine.answer.done():
                self._look_together([queue.popleft() for _ in range(min(len(queue), _BATCH))])
        return mine.answer.result()

    def _look_together(self, requests: list[_Request]) -> None:
        pixels, finer_pixels, answers = zip(*requests, strict=True)
        try:
            outputs = [
                part.cpu().numpy() for part in self._run(self._network, np.stack(pixels), np.stack(finer_pixels))
            ]
        except Exception as error:
            for answer in answers:
                answer.set_exception(error)
        else:
            for answer, *maps in zip(answers, *outputs, strict=True):
                answer.set_result(Maps(*maps))

    def score(self, evidence: np.ndarray, boxes: np.ndarray, ratio: float) -> np.ndarray:
        inputs = (evidence[None], boxes.astype(np.float32)[None], np.array([ratio], np.float32))
        with self._running:
            return self._run(self._scorer, *inputs)[0].cpu().numpy()

    def criticise(self, view: np.ndarray, saliency: np.ndarray, outline: np.ndarray) -> Opinion:
        with self._running:
            outputs = self._run(self._critic, view[None], saliency[None], outline[None])
        return Opinion(*(output.cpu().numpy() for output in outputs))
