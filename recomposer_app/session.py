"""The photo in view, what the user does to its crop, and undo. No widget and no thread lives here."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from engine import WHOLE, Crop, Size, Steering, aspect_ratio, largest_crop
from engine.edits import Edits, Framing, Identity, State, aspects
from engine.edits.aspects import FREE, ORIGINAL
from recomposer_app import reframing
from recomposer_app.history import History, Step
from recomposer_app.photos import Photos
from recomposer_app.store import EditStore


class Session(QObject):
    """Methods that take no path act on the current photo. `photos` answers for any."""

    opened = Signal()
    moved = Signal()
    changed = Signal()
    dragged = Signal()

    def __init__(self, store: EditStore) -> None:
        super().__init__()
        self.photos = Photos(store, self)
        self.photos.changed.connect(self.changed)
        self.paths: list[Path] = []
        self.index = 0
        self.draft: Crop | None = None
        """The crop under the pointer during a drag. It is neither saved nor in the history."""
        self._lock_flipped = False
        self._run: str | None = None

    # The photos

    def open(self, paths: list[Path], index: int = 0) -> None:
        self.paths, self.index, self.photos.aspect_chosen = paths, index, False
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

    def put(self, changes: Mapping[Identity, Edits], name: str) -> None:
        """As `Photos.put`. It ends any run of key presses."""
        self._run = None
        self.photos.put(changes, name)

    # The current photo

    @property
    def path(self) -> Path | None:
        return self.paths[self.index] if self.paths else None

    @property
    def history(self) -> History:
        return self.photos.history_of(self.paths[self.index])

    @property
    def size(self) -> Size:
        return self.history.identity.size

    @property
    def aspect(self) -> str:
        return self.photos.aspect_of(self.path)

    @property
    def steering(self) -> Steering:
        return self.history.edits.steering

    @property
    def framing(self) -> Framing:
        return self.photos.framing_of(self.history.identity.path) or self._stand_in(self.aspect, 0.0)

    @property
    def crop(self) -> Crop:
        return self.draft or self.framing.crop

    @property
    def enclosure(self) -> Crop | None:
        return self.photos.enclosure_of(self.history.identity.path)

    @property
    def limit(self) -> Crop | None:
        """The enclosure, where it binds the user's hand too: at other aspects than its own."""
        enclosure, size = self.enclosure, self.size
        if not enclosure or reframing.has_aspect(enclosure, self.aspect, size):
            return None
        return enclosure if reframing.lies_in(enclosure, self.framing.crop, size) else None

    @property
    def locked(self) -> bool:
        return (self.aspect != FREE) != self._lock_flipped

    def largest(self, ratio: float, angle: float) -> Crop:
        """The largest crop that may be suggested. An enclosure imposes its own angle."""
        if enclosure := self.enclosure:
            return reframing.confined(enclosure, enclosure, self.size, lambda _, size: largest_crop(ratio, size))
        return largest_crop(ratio, self.size, angle)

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
        self.photos.working_aspect, self._lock_flipped, self.photos.aspect_chosen = aspect, False, aspect != ORIGINAL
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

    def set_crop(self, crop: Crop, name: str, *, merge: bool = False, state: State = State.EDITED) -> None:
        """Make this the user's crop. With `merge`, a run of changes of one name is undone as one."""
        aspect = self.aspect if self.locked or reframing.has_aspect(crop, self.aspect, self.size) else FREE
        edits = replace(self.history.edits, aspect=aspect)
        edits = edits.framed(aspects.shape(aspect, self.size), Framing(crop, state))
        self._record(name, self._pinned(), edits, merge=merge)

    def take(self, crop: Crop, name: str) -> None:
        """As `set_crop`, for a crop that was proposed to the user, and so says nothing of their taste."""
        self.set_crop(crop, name, state=State.ACCEPTED)

    def reframe(self, change: Callable[[Crop, Size], Crop], name: str) -> None:
        """One key press of a run."""
        self.adjust(reframing.confined(self.limit, self.crop, self.size, change), name, merge=True)

    def toggle_release(self) -> None:
        """Let go of the crop in the XMP, or be held by it again. Either way, suggestions start afresh."""
        before = self._pinned()
        own = {shape: framing for shape, framing in before.framings.items() if framing.is_users}
        name = "Hold" if before.released else "Release"
        self._record(name, before, replace(before, released=not before.released, framings=own))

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
        self._frame("Accept", self.framing.accepted())

    def crop_in_batches(self) -> None:
        """Take back a review's choice to skip the photo, or to give it borders."""
        self._record(
            "Crop in Batches", self._pinned(), self._pinned().left_uncropped(self.photos.shape_of(self.history), None)
        )

    def reset(self) -> None:
        """Go back to the crop in the XMP, or to the best unturned suggestion."""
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

    def _stand_in(self, aspect: str, angle: float) -> Framing:
        """What is shown until the suggestions come."""
        ratio = aspect_ratio(aspect, self.size) or (self.enclosure or WHOLE).ratio(self.size)
        return Framing(self.largest(ratio, angle))

    def _pinned(self) -> Edits:
        return replace(self.history.edits, aspect=self.aspect)

    def _frame(self, name: str, framing: Framing) -> None:
        self._record(name, self._pinned(), self._pinned().framed(self.photos.shape_of(self.history), framing))

    def _record(self, name: str, before: Edits, after: Edits, *, merge: bool = False) -> None:
        if after != before and not (merge and self._run == name):
            self.history.note(name, before)
            self._run = name
        self._show(before, after)

    def _travel(self, source: deque[Step], target: deque[Step]) -> None:
        if not source:
            return
        step, here = source.pop(), self._pinned()
        target.append(Step(step.name, here))
        if step.name == "Aspect" and step.edits.aspect:
            self.photos.working_aspect = step.edits.aspect
        self._run = None
        self._show(here, step.edits)

    def _show(self, before: Edits, after: Edits) -> None:
        self.draft = None
        self._lock_flipped &= before.aspect == after.aspect
        self.photos.keep(self.history, after)
