"""What a back end does, and the choice of one."""

import ctypes.util
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

import numpy as np

from engine.errors import DeviceError

Device = Literal["cpu", "cuda"]
NETWORK, SCORER, CRITIC = "network.onnx", "scorer.onnx", "critic.onnx"


class Maps(NamedTuple):
    """The network's outputs for one photo. Each covers the whole frame, at its own resolution."""

    saliency: np.ndarray
    """(h, w), from 0 to 1."""
    placement: np.ndarray
    """(10, h, w), from 1 to 5."""
    persons: np.ndarray
    """(5, h, w): a centre logit and four log distances."""
    faces: np.ndarray
    """As `persons`."""
    finer_faces: np.ndarray
    """As `persons`, from the face detector."""
    evidence: np.ndarray
    """(h, w, channels), for the scorer."""


class Opinion(NamedTuple):
    """The critic's outputs for one view."""

    probability: np.ndarray
    """() that some move helps."""
    directions: np.ndarray
    """(8,) probabilities of each move, if one helps."""
    magnitudes: np.ndarray
    """(8,): how far each would go, a turn in hundreds of degrees."""
    distribution: np.ndarray
    attributes: np.ndarray
    patterns: np.ndarray


class Backend(Protocol):
    @property
    def device(self) -> Device: ...

    @property
    def trouble(self) -> str | None:
        """Why the work went back from the GPU to the CPU, if it did."""

    def look(self, pixels: np.ndarray, finer_pixels: np.ndarray) -> Maps:
        """Run the network on one photo, given at the two sizes that `engine.runtime.inputs` makes."""

    def score(self, evidence: np.ndarray, boxes: np.ndarray, ratio: float) -> np.ndarray:
        """(n,) scores of (n, 4) crops of a photo whose width over height is `ratio`."""

    def criticise(self, view: np.ndarray, saliency: np.ndarray, outline: np.ndarray) -> Opinion:
        """Run the critic on a view, as `engine.critique.view` makes it. Its weights are loaded when first needed."""


def shipped_weights() -> Path:
    return Path(str(files("engine.weights")))


def has_cuda() -> bool:
    """Looks for the driver first: importing torch takes seconds, which no one without a GPU should pay."""
    if not (find_spec("torch") and any(map(ctypes.util.find_library, ("cuda", "nvcuda")))):
        return False
    from engine.runtime.cuda import is_available

    return is_available()


def open_cpu(weights: Path, threads: int = 0) -> Backend:
    from engine.runtime.cpu import OnnxBackend

    return OnnxBackend(weights, threads)


def open_cuda(weights: Path) -> Backend:
    if not has_cuda():
        raise DeviceError('CUDA needs an NVIDIA GPU, its driver, and the "cuda" extra of Recomposer')
    from engine.runtime.cuda import TorchBackend
    from engine.runtime.fallback import WithFallback, what_failed

    try:
        return WithFallback(TorchBackend(weights, "cuda"), lambda: open_cpu(weights))
    except RuntimeError as error:
        raise DeviceError(what_failed(error)) from error
