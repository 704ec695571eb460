"""The open photos, their crops and undo. No widget and no thread lives here."""

import math
from collections import deque
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from engine import WHOLE, Crop, Size, Steering, aspect_ratio, largest_crop
from recomposer_app import aspects, reframing
from recomposer_app.aspects import FREE, ORIGINAL
from recomposer_app.edits import Edits, Framing, Identity, State
from recomposer_app.store import EditStore

UNDO_DEPTH = 200


@dataclass(frozen=True)
class Request:
    """Everything that a photo's suggestions depend on."""

    aspect: str
    steering: Steering
    angle: float


@dataclass(frozen=True)
class Step:
    """A change that can be taken back: its name, and the edits on its other side."""

    name: str
    edits: Edits


@dataclass
class History:
    identity: Identity
    edits: Edits
    undo: deque[Step] = field(default_factory=lambda: deque(maxlen=UNDO_DEPTH))
    redo: deque[Step] = field(default_factory=deque)


class Session(QObject):
    """A photo can be edited once it is `identify`-ed. Methods that take no path act on the current photo."""

    opened = Signal()
    moved = Signal()
    changed = Signal()
    dragged = Signal()

    def __init__(self, store: EditStore, working_aspect: str = ORIGINAL) -> None:
        super().__init__()
        self.paths: list[Path] = []
        self.index = 0
        self.working_aspect = working_aspect
        """The aspect last chosen. Photos that have not been worked on are shown at it."""
        self.draft: Crop | None = None
        """The crop under the pointer during a drag. It is neither saved nor in the history."""
        self._store = store
        self._histories: dict[Path, History] = {}
        self._lock_flipped = False
        self._run: str | None = None

    # The photos

    def open(self, paths: list[Path], index: int = 0) -> None:
        self.paths, self.index = paths, index
        self.opened.emit()
        self._arrive()

    def go_to(self, index: int) -> None:
        if index != self.index and 0 <= index < len(self.paths):
            self.index = index
            self._arrive()

    @property
    def nearby(self) -> list[Path]:
        """The current photo, then the next and the previous."""
        return [self.paths[i] for i in (self.index, self.index + 1, self.index - 1) if 0 <= i < len(self.paths)]

    def identify(self, identity: Identity) -> None:
        """Take up the saved edits of the picture now at this path."""
        known = self._histories.get(identity.path)
        if not (known and known.identity.matches(identity)):
            self._histories[identity.path] = History(identity, self._store.load(identity))

    def edits_of(self, identity: Identity) -> Edits:
        self.identify(identity)
        return self._histories[identity.path].edits

    def put(self, identity: Identity, edits: Edits, name: str) -> None:
        """Change any photo's edits, as one step of its undo history."""
        if edits != (before := self.edits_of(identity)):
            history = self._histories[identity.path]
            history.undo.append(Step(name, before))
            history.redo.clear()
            self._run = None
            self._keep(history, edits)

    def request_for(self, path: Path) -> Request:
        edits, framing = self._histories[path].edits, self.framing_of(path)
        return Request(self.aspect_of(path), edits.steering, framing.crop.angle if framing else 0.0)

    def aspect_of(self, path: Path | None) -> str:
        history = self._histories.get(path) if path else None
        return (history and history.edits.aspect) or self.working_aspect

    def framing_of(self, path: Path) -> Framing | None:
        history = self._histories.get(path)
        return history.edits.framings.get(self._shape(history)) if history else None

    def offer(self, path: Path, suggestion: Crop) -> None:
        """Use the best suggestion, unless the user has set a crop."""
        history, framing = self._histories[path], self.framing_of(path)
        if not (framing and framing.is_users) and framing != Framing(suggestion):
            self._keep(history, history.edits.framed(self._shape(history), Framing(suggestion)))

    # The current photo

    @property
    def path(self) -> Path | None:
        return self.paths[self.index] if self.paths else None

    @property
    def history(self) -> History:
        return self._histories[self.paths[self.index]]

    @property
    def size(self) -> Size:
        return self.history.identity.size

    @property
    def aspect(self) -> str:
        return self.aspect_of(self.path)

    @property
    def steering(self) -> Steering:
        return self.history.edits.steering

    @property
    def framing(self) -> Framing:
        return self.framing_of(self.history.identity.path) or self._stand_in(self.aspect, 0.0)

    @property
    def crop(self) -> Crop:
        return self.draft or self.framing.crop

    @property
    def locked(self) -> bool:
        return (self.aspect != FREE) != self._lock_flipped

    def toggle_lock(self) -> None:
        self._lock_flipped = not self._lock_flipped
        self.changed.emit()

    def choose_aspect(self, aspect: str) -> None:
        edits, angle = replace(self.history.edits, aspect=aspect), self.crop.angle
        shape = aspects.shape(aspect, self.size)
        framing = edits.framings.get(shape)
        if not framing or (not framing.is_users and framing.crop.angle != angle):
            edits = edits.framed(shape, self._stand_in(aspect, angle))
        before = self._pinned()
        self.working_aspect, self._lock_flipped = aspect, False
        self._record("Aspect", before, edits)

    def swap_orientation(self) -> None:
        if self.aspect == FREE:
            self.set_crop(reframing.on_its_side(self.crop, self.size), "Swap")
        else:
            self.choose_aspect(aspects.swapped(self.aspect, self.size))

    def drag(self, crop: Crop | None) -> None:
        """Show a crop for now; None gives the drag up."""
        self.draft = crop
        self.dragged.emit()

    def set_crop(self, crop: Crop, name: str, *, merge: bool = False) -> None:
        """Make this the user's crop. With `merge`, a run of changes of one name is undone as one."""
        ratio = aspect_ratio(self.aspect, self.size)
        keeps_shape = self.locked or (ratio and math.isclose(ratio, crop.ratio(self.size), rel_tol=1e-3))
        aspect = self.aspect if keeps_shape else FREE
        edits = replace(self.history.edits, aspect=aspect)
        edits = edits.framed(aspects.shape(aspect, self.size), Framing(crop, State.EDITED))
        self._record(name, self._pinned(), edits, merge=merge)

    def adjust(self, crop: Crop, name: str, *, merge: bool = False) -> None:
        """As `set_crop`, but a crop that has not moved stays what it was."""
        if reframing.same(crop, self.framing.crop):
            self.drag(None)
        else:
            self.set_crop(crop, name, merge=merge)

    def leave_as_shot(self) -> None:
        edits = replace(self.history.edits, aspect=ORIGINAL)
        edits = edits.framed(aspects.shape(ORIGINAL, self.size), Framing(WHOLE, State.EDITED))
        self._record("Leave as Shot", self._pinned(), edits)

    def level(self, angle: float) -> None:
        """Turn the crop. One that was only suggested stays so, and gives way to the best at this angle."""
        state = State.EDITED if self.framing.is_users else State.SUGGESTED
        self._frame("Level", Framing(reframing.turned(self.crop, angle, self.size), state))

    def accept(self) -> None:
        self._frame("Accept", Framing(self.crop, State.ACCEPTED))

    def reset(self) -> None:
        """Go back to the best unturned suggestion."""
        self._frame("Reset", self._stand_in(self.aspect, 0.0))

    def steer(self, steering: Steering) -> None:
        self._record("Steering", self._pinned(), replace(self._pinned(), steering=steering))

    def wish(self, **wishes: Any) -> None:
        """Change some fields of the steering."""
        self.steer(replace(self.steering, **wishes))

    def undo(self) -> None:
        self._travel(self.history.undo, self.history.redo)

    def redo(self) -> None:
        self._travel(self.history.redo, self.history.undo)

    def _arrive(self) -> None:
        self.draft, self._lock_flipped, self._run = None, False, None
        self.moved.emit()

    def _shape(self, history: History) -> str:
        return aspects.shape(self.aspect_of(history.identity.path), history.identity.size)

    def _stand_in(self, aspect: str, angle: float) -> Framing:
        """What is shown until the suggestions come."""
        ratio = aspect_ratio(aspect, self.size) or self.size[0] / self.size[1]
        return Framing(largest_crop(ratio, self.size, angle))

    def _pinned(self) -> Edits:
        return replace(self.history.edits, aspect=self.aspect)

    def _frame(self, name: str, framing: Framing) -> None:
        self._record(name, self._pinned(), self._pinned().framed(self._shape(self.history), framing))

    def _record(self, name: str, before: Edits, after: Edits, *, merge: bool = False) -> None:
        if after != before:
            if not (merge and self._run == name):
                self.history.undo.append(Step(name, before))
            self.history.redo.clear()
            self._run = name
        self._show(before, after)

    def _travel(self, source: deque[Step], target: deque[Step]) -> None:
        if not source:
            return
        step, here = source.pop(), self._pinned()
        target.append(Step(step.name, here))
        if step.name == "Aspect" and step.edits.aspect:
            self.working_aspect = step.edits.aspect
        self._run = None
        self._show(here, step.edits)

    def _show(self, before: Edits, after: Edits) -> None:
        self.draft = None
        self._lock_flipped &= before.aspect == after.aspect
        self._keep(self.history, after)

    def _keep(self, history: History, edits: Edits) -> None:
        history.edits = edits
        self._store.save(history.identity, edits)
        self.changed.emit()
