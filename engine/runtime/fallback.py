"""Keeps the work going on the CPU when the GPU fails or runs out of memory."""

import re
from collections.abc import Callable
from threading import Lock
from typing import TypeVar

import numpy as np

from engine.runtime.backend import Backend, Device, Maps, Opinion

T = TypeVar("T")


def what_failed(error: RuntimeError) -> str:
    """Torch's first sentence; the rest is advice for programmers."""
    return f"The GPU failed ({re.split(r'[.][ ]|[.]?$', str(error), flags=re.MULTILINE)[0]})."


class WithFallback:
    """The call that fails is made again on the spare, and so are all later ones, for earlier analyses too."""

    def __init__(self, first: Backend, open_spare: Callable[[], Backend]) -> None:
        self._in_use, self._open_spare, self._switching = first, open_spare, Lock()
        self.trouble: str | None = None

    @property
    def device(self) -> Device:
        return self._in_use.device

    def _ask(self, question: Callable[[Backend], T]) -> T:
        try:
            return question(self._in_use)
        except RuntimeError as error:  # all of torch's CUDA errors are of this kind
            with self._switching:
                if not self.trouble:
                    self._in_use = self._open_spare()
                    self.trouble = f"{what_failed(error)} The work continues on the CPU."
        return question(self._in_use)

    def look(self, pixels: np.ndarray, finer_pixels: np.ndarray) -> Maps:
        return self._ask(lambda backend: backend.look(pixels, finer_pixels))

    def score(self, evidence: np.ndarray, boxes: np.ndarray, ratio: float) -> np.ndarray:
        return self._ask(lambda backend: backend.score(evidence, boxes, ratio))

    def criticise(self, view: np.ndarray, saliency: np.ndarray, outline: np.ndarray) -> Opinion:
        return self._ask(lambda backend: backend.criticise(view, saliency, outline))
