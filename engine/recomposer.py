"""Where a program starts: holds the model, analyses photos and exports their crops."""

from copy import copy
from importlib.resources import files
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from engine.analysis import Analysis
from engine.geometry import Crop
from engine.photo import Exported, ExportOptions, Photo, Source, export, read_photo
from engine.runtime.backend import Backend, Device, has_cuda, open_backend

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
        self.device_trouble: str | None = None
        """Why the work went back from the GPU to the CPU, if it did."""
        self._weights = Path(weights or str(files("engine.weights")))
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
        """Another `Recomposer` that shares the loaded model, and has a taste of its own."""
        other = copy(self)
        other.taste = taste
        return other

    def use(self, device: str) -> None:
        """Analyse later photos on this device. After a `DeviceError`, the old one is still in use."""
        if device not in DEVICES:
            raise ValueError(f"the device must be one of {', '.join(DEVICES)}, not {device!r}")
        if device not in ("auto", self.device):
            self._loaded = open_backend("cuda", self._weights) if device == "cuda" else None
        self._may_move, self.device_trouble = device == "auto" and self.device == "cpu", None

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

    def _backend(self) -> Backend:
        with self._loading:
            self._loaded = self._loaded or open_backend("cpu", self._weights)
            return self._loaded
