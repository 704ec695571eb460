"""Where a program starts: holds the model, analyses photos and exports their crops."""

from importlib.resources import files
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import Any

from engine.analysis import Analysis
from engine.geometry import Crop
from engine.photo import Exported, ExportOptions, Photo, Source, export, read_photo
from engine.runtime.backend import Backend, Device, has_cuda, open_backend

DEVICES = ("auto", "cpu", "cuda")
_READ_SIDE = 360  # a little under what the face detector sees, so that a 12 MP JPEG still decodes at 1/8


class Recomposer:
    """One serves any number of photos and threads."""

    def __init__(self, device: str = "auto", *, weights: str | PathLike[str] | None = None) -> None:
        """`weights` is a folder that training exported; by default, the shipped model."""
        if device not in DEVICES:
            raise ValueError(f"the device must be one of {', '.join(DEVICES)}, not {device!r}")
        self._may_move = device == "auto"
        self._weights = Path(weights or str(files("engine.weights")))
        self._loading = Lock()
        self._loaded = open_backend("cuda", self._weights) if device == "cuda" else None

    @property
    def device(self) -> Device:
        """Where the next photo will be analysed."""
        return self._loaded.device if self._loaded else "cpu"

    def warm_up(self) -> None:
        """Load the model now. With "auto", also move to a GPU: that takes seconds, which only long work repays."""
        self._backend()
        if self._may_move and has_cuda():
            self._loaded, self._may_move = open_backend("cuda", self._weights), False

    def analyze(self, source: Source | Photo) -> Analysis:
        """Analyse a path, a PIL image or an RGB array. Raises `PhotoError` if it cannot be read."""
        return Analysis(source if isinstance(source, Photo) else read_photo(source, _READ_SIDE), self._backend())

    def export(
        self,
        source: Source,
        crop: Crop,
        destination: str | PathLike[str],
        long_edge: int | None = None,
        **options: Any,
    ) -> Exported:
        """Write a cropped copy. `options` are the fields of `ExportOptions`. Raises `PhotoError` if it cannot."""
        return export(source, crop, destination, ExportOptions(long_edge=long_edge, **options))

    def _backend(self) -> Backend:
        with self._loading:
            self._loaded = self._loaded or open_backend("cpu", self._weights)
            return self._loaded
