"""Every photo's edits and XMP, and the rules by which they make its aspect and crop."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from engine import WHOLE, Crop, Steering
from engine.edits import Edits, Framing, Identity, State, Uncropped, aspects
from engine.edits.aspects import ORIGINAL
from engine.lightroom import Settings
from recomposer_app import reframing
from recomposer_app.history import History
from recomposer_app.store import EditStore


@dataclass(frozen=True)
class Request:
    """Everything that a photo's suggestions depend on."""

    aspect: str
    steering: Steering
    angle: float
    within: Crop | None
    taste: int = 0
    """Counts the changes of taste."""


class Photos(QObject):
    """A photo can be edited once it is `identify`-ed."""

    changed = Signal()

    def __init__(self, store: EditStore, parent: QObject) -> None:
        super().__init__(parent)
        self.working_aspect = ORIGINAL
        """The aspect last chosen. Photos that have not been worked on are shown at it."""
        self.aspect_chosen = False
        """Whether it was chosen for the photos now open, and so comes before the aspect of a crop in their XMP."""
        self._store = store
        self._histories: dict[Path, History] = {}
        self._settings: dict[Path, Settings] = {}

    def identify(self, identity: Identity) -> None:
        """Take up the saved edits of the picture now at this path."""
        known = self._histories.get(identity.path)
        if not (known and known.identity.matches(identity)):
            self._histories[identity.path] = History(identity, self._store.load(identity))

    def edits_of(self, identity: Identity) -> Edits:
        self.identify(identity)
        return self._histories[identity.path].edits

    def put(self, changes: Mapping[Identity, Edits], name: str) -> None:
        """Change the edits of any photos, as one step in the undo history of each."""
        for identity, edits in changes.items():
            if edits != (before := self.edits_of(identity)):
                history = self._histories[identity.path]
                history.note(name, before)
                history.edits = edits
                self._store.save_soon(history.identity, edits)
        self.changed.emit()

    def request_for(self, path: Path) -> Request:
        edits, framing = self._histories[path].edits, self.framing_of(path)
        within = self.enclosure_of(path)
        turned = within or (framing and framing.crop)
        return Request(self.aspect_of(path), edits.steering, turned.angle if turned else 0.0, within)

    def aspect_of(self, path: Path | None) -> str:
        history = self._histories.get(path) if path else None
        if not history:
            return self.working_aspect
        edits = history.edits
        is_worked_on = edits.aspect and (edits.decided or history.undo or history.redo)
        if not (is_worked_on or self.aspect_chosen) and (held := self._held(history)):
            return reframing.aspect_of(held, history.identity.size)
        return edits.aspect or self.working_aspect

    def framing_of(self, path: Path) -> Framing | None:
        """The user's crop; else the one in the XMP, if it has this aspect; else a suggestion."""
        if not (history := self._histories.get(path)):
            return None
        framing, size = history.edits.framings.get(self.shape_of(history)), history.identity.size
        if framing and framing.is_users:
            return framing
        if (held := self._held(history)) and reframing.has_aspect(held, self.aspect_of(path), size):
            return Framing(held, State.ACCEPTED)
        enclosure = self.enclosure_of(path)
        return None if framing and enclosure and not reframing.lies_in(enclosure, framing.crop, size) else framing

    def uncropped_of(self, path: Path) -> Uncropped | None:
        """What was chosen in a review, in place of a crop at this photo's aspect."""
        history = self._histories.get(path)
        return history.edits.uncropped.get(self.shape_of(history)) if history else None

    def hold(self, path: Path, settings: Settings) -> None:
        """Take note of what a photo's XMP says now."""
        before, self._settings[path] = self.settings_of(path), settings
        if settings != before:
            self.changed.emit()

    def settings_of(self, path: Path) -> Settings:
        return self._settings.get(path, Settings())

    def enclosure_of(self, path: Path) -> Crop | None:
        """The photographer's crop in the XMP, until it is released. A suggestion of ours there encloses nothing."""
        return self._held(self._histories[path]) if self.settings_of(path).bounds else None

    def is_from_xmp(self, path: Path) -> bool:
        framing = self.framing_of(path)
        return bool(framing and framing.is_users and framing.crop == self.settings_of(path).crop)

    def offer(self, path: Path, suggestion: Crop) -> None:
        """Use the best suggestion, unless the user has set a crop."""
        history, framing = self._histories[path], self.framing_of(path)
        if not (framing and framing.is_users) and framing != Framing(suggestion):
            self.keep(history, history.edits.framed(self.shape_of(history), Framing(suggestion)))

    def history_of(self, path: Path) -> History:
        return self._histories[path]

    def keep(self, history: History, edits: Edits) -> None:
        history.edits = edits
        self._store.save(history.identity, edits)
        self.changed.emit()

    def shape_of(self, history: History) -> str:
        return aspects.shape(self.aspect_of(history.identity.path), history.identity.size)

    def _held(self, history: History) -> Crop | None:
        crop = self.settings_of(history.identity.path).crop
        return None if history.edits.released or crop == WHOLE else crop
