"""What a back end does, and the choice of one."""

import ctypes.util
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

import numpy as np

from engine.errors import DeviceError

Device = Literal["cpu", "cuda"]
NETWORK, SCORER = "network.onnx", "scorer.onnx"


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


class Backend(Protocol):
    device: Device

    def look(self, pixels: np.ndarray, finer_pixels: np.ndarray) -> Maps:
        """Run the network on one photo, given at the two sizes that `engine.runtime.inputs` makes."""

    def score(self, evidence: np.ndarray, boxes: np.ndarray, ratio: float) -> np.ndarray:
        """(n,) scores of (n, 4) crops of a photo whose width over height is `ratio`."""


def has_cuda() -> bool:
    """Looks for the driver first: importing torch takes seconds, which no one without a GPU should pay."""
    if not (find_spec("torch") and any(map(ctypes.util.find_library, ("cuda", "nvcuda")))):
        return False
    from engine.runtime.cuda import is_available

    return is_available()


def open_backend(device: Device, weights: Path) -> Backend:
    if device == "cpu":
        from engine.runtime.cpu import OnnxBackend

        return OnnxBackend(weights)
    if not has_cuda():
        raise DeviceError('CUDA needs an NVIDIA GPU, its driver, and the "cuda" extra of Recomposer')
    from engine.runtime.cuda import TorchBackend

    return TorchBackend(weights, "cuda")
