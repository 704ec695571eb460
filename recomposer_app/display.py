"""How the photo is being looked at. None of this is an edit, so none of it is undone."""

from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, Literal

from PySide6.QtCore import QObject, Signal

from engine import Crop

Region = Literal["keep", "leave_out"]
"""A field of `Steering` that is drawn on the photo."""


class Guide(Enum):
    NONE = "No Guides"
    THIRDS = "Thirds"
    GOLDEN = "Golden Ratio"
    DIAGONALS = "Diagonals"
    CENTRE = "Centre"


class Explain(Enum):
    NONE = "No Overlay"
    HEATMAP = "Heatmap of the Crop"
    SALIENCY = "What Draws the Eye"
    PEOPLE = "Faces and People"
    GRID = "All Ten Layers"
    LAYER = "One Layer"


@dataclass(frozen=True)
class Look:
    guide: Guide = Guide.THIRDS
    explain: Explain = Explain.NONE
    layer: int = 0
    comparing: bool = False
    drawing: Region | None = None
    spotlight: Crop | None = None
    critiquing: bool = False
    """Whether the Critique tab is open."""
    hint_pinned: bool = False
    pattern: str | None = None
    """One of `PATTERNS`, laid over the crop in place of the guides."""

    @property
    def hints(self) -> bool:
        return self.critiquing or self.hint_pinned


class Display(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.look = Look()

    def set(self, **changes: Any) -> None:
        before, self.look = self.look, replace(self.look, **changes)
        if self.look != before:
            self.changed.emit()

    def explain(self, what: Explain, layer: int = 0) -> None:
        """Show an explanation, or hide it if it is already shown."""
        self.set(explain=Explain.NONE if self.explains(what, layer) else what, layer=layer, comparing=False)

    def explains(self, what: Explain, layer: int = 0) -> bool:
        return self.look.explain is what and (what is not Explain.LAYER or self.look.layer == layer)

    def toggle_comparison(self) -> None:
        self.set(comparing=not self.look.comparing, drawing=None)

    def cycle_guides(self) -> None:
        guides = list(Guide)
        self.set(guide=guides[(guides.index(self.look.guide) + 1) % len(guides)], pattern=None)

    def lay_over(self, pattern: str) -> None:
        """Lay a pattern over the crop, or take it off if it is there."""
        self._on_canvas(pattern=None if self.look.pattern == pattern else pattern)

    def draw(self, region: Region) -> None:
        """Take up the tool that draws a region, or put it down."""
        self._on_canvas(drawing=None if self.look.drawing == region else region)

    def toggle_hint(self) -> None:
        self._on_canvas(hint_pinned=not self.look.hint_pinned)

    def _on_canvas(self, **changes: Any) -> None:
        """Make changes that only the canvas shows, and so leave the other views."""
        explain = Explain.NONE if self.explains(Explain.GRID) else self.look.explain
        self.set(comparing=False, explain=explain, **changes)
