"""Where a program starts: holds the model, analyses photos and exports their crops."""

from copy import copy
from functools import lru_cache
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from engine.analysis import Analysis
from engine.errors import DeviceError
from engine.geometry import Crop
from engine.photo import Exported, ExportOptions, Photo, Source, export, read_photo
from engine.runtime.backend import Backend, Device, has_cuda, open_cpu, open_cuda, shipped_weights

if TYPE_CHECKING:
    from engine.taste import Taste

TasteChoice: TypeAlias = "Taste | str | PathLike[str] | None"
DEVICES = ("auto", "cpu", "cuda")
READ_SIDE = 360  # a little under what the face detector sees, so that a 12 MP JPEG still decodes at 1/8


class Recomposer:
    """One serves any number of photos and threads."""

    def __init__(
        self, device: str = "auto", taste: TasteChoice = None, *, weights: str | PathLike[str] | None = None
    ) -> None:
        """`weights` is a folder that training exported; by default, the shipped model."""
        self.taste = taste
        self._weights = Path(weights or shipped_weights())
        self._loading = Lock()
        self._loaded: Backend | None = None
        self.use(device)

    @property
    def taste(self) -> "Taste | None":
        """Set it to a taste, its name or its file, or `TasteError` is raised. Earlier analyses follow it too."""
        return self._taste

    @taste.setter
    def taste(self, choice: TasteChoice) -> None:
        if isinstance(choice, str | PathLike):
            from engine.taste import load_taste

            choice = load_taste(choice)
        self._taste = choice

    def with_taste(self, taste: TasteChoice) -> Self:
        """Another `Recomposer` that shares the model, if it is loaded, and has a taste of its own."""
        other = copy(self)
        other.taste = taste
        return other

    def use(self, device: str) -> None:
        """Analyse later photos on this device. After a `DeviceError`, the old one is still in use."""
        if device not in DEVICES:
            raise ValueError(f"the device must be one of {', '.join(DEVICES)}, not {device!r}")
        if device not in ("auto", self.device):
            self._move_to(open_cuda(self._weights) if device == "cuda" else None)
        self._may_move = device == "auto" and self.device == "cpu"
        self._refusal: str | None = None

    def for_batch(self) -> Self:
        """Another `Recomposer` for a pool of threads that take a photo each: on the CPU, each keeps to one core."""
        other = copy(self)
        if self.device == "cpu":
            other._loaded = _one_core_each(self._weights)
        return other

    @property
    def device_trouble(self) -> str | None:
        """Why the work is on the CPU although there is a GPU, if that has failed."""
        return self._refusal or (self._loaded.trouble if self._loaded else None)

    @property
    def device(self) -> Device:
        """Where the next photo will be analysed."""
        return self._loaded.device if self._loaded else "cpu"

    def warm_up(self) -> None:
        """Load the model now. With "auto", also move to a GPU: that takes seconds, which only long work repays."""
        self._backend()
        if self._may_move and has_cuda():
            self._may_move = False
            try:
                self._move_to(open_cuda(self._weights))
            except DeviceError as error:
                self._refusal = f"{error} The work stays on the CPU."

    def analyze(self, source: Source | Photo) -> Analysis:
        """Analyse a path, a PIL image or an RGB array. Raises `PhotoError` if it cannot be read."""
        photo = source if isinstance(source, Photo) else read_photo(source, READ_SIDE)
        return Analysis(photo, self._backend(), lambda: self._taste.habits if self._taste else None)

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

    def _move_to(self, backend: Backend | None) -> None:
        with self._loading:
            self._loaded = backend

    def _backend(self) -> Backend:
        with self._loading:
            self._loaded = self._loaded or open_cpu(self._weights)
            return self._loaded


@lru_cache(maxsize=1)
def _one_core_each(weights: Path) -> Backend:
    return open_cpu(weights, threads=1)
