"""Memory for one photo's pixels, handed on to the next of the same size."""

import math
import weakref
from threading import Lock

import numpy as np


class Spares:
    """Fresh memory must first be cleared by the system, which adds a fifth or more to the decode of a JPEG."""

    def __init__(self) -> None:
        self._free: list[np.ndarray] = []
        self._taking = Lock()

    def empty(self, shape: tuple[int, ...], dtype: type[np.generic]) -> np.ndarray:
        """As `np.empty`. The memory comes back when the array is dropped, so keep no view of it alone."""
        size = math.prod(shape) * np.dtype(dtype).itemsize
        with self._taking:  # blocks may come back at any moment, so only the one that is taken can be judged
            block = self._free.pop() if self._free else None
        if block is None or block.size != size:
            self.release()
            block = np.empty(size, np.uint8)
        array = block.view(dtype).reshape(shape)
        weakref.finalize(array, self._free.append, block)
        return array

    def release(self) -> None:
        with self._taking:
            self._free.clear()
