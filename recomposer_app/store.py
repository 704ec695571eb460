"""The window's saved edits. Trouble with the file is reported, and never costs a crop."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from engine import PhotoError
from engine.edits import Edits, EditsError, Identity, SavedEdits

_LOCK_WAIT_S = 0.01  # the window waits this long; after that the edit is queued
_RETRY_MS = 2000


class EditStore(QObject):
    """Holds what cannot be saved now, and tries again."""

    trouble = Signal(str)
    recovered = Signal()

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._saved = SavedEdits(path, patience=_LOCK_WAIT_S, warn=self.trouble.emit)
        self._unsaved: dict[Identity, Edits] = {}
        self._failing = False
        self._retry = QTimer(self, singleShot=True, interval=_RETRY_MS)
        self._retry.timeout.connect(self.flush)

    @property
    def path(self) -> Path:
        return self._saved.path

    def load(self, identity: Identity) -> Edits:
        try:
            self._saved.load(identity)
        except EditsError as error:
            self._cope_with(error)
        except PhotoError as error:
            self.trouble.emit(str(error))
        return self._unsaved.get(identity) or self._saved.last_seen(identity)

    def save(self, identity: Identity, edits: Edits) -> None:
        self._unsaved[identity] = edits
        if not self._retry.isActive():
            self.flush()

    def flush(self) -> bool:
        """Write what is waiting. False if some of the user's work is still unsaved."""
        self._retry.stop()
        try:
            for identity in list(self._unsaved):
                self._saved.save(identity, self._unsaved[identity])
                del self._unsaved[identity]
                if self._failing and not self._unsaved:
                    self._failing = False
                    self.recovered.emit()
        except EditsError as error:
            self._cope_with(error)
        return not any(edits.aspect or edits.decided for edits in self._unsaved.values())

    def close(self) -> None:
        self._retry.stop()
        self._saved.close()

    def _cope_with(self, error: EditsError) -> None:
        if error.damaged:
            try:
                self._unsaved = self._saved.set_aside() | self._unsaved
                return self._retry.start(0)
            except EditsError as second_error:
                error = second_error
        if not self._failing:
            self._failing = True
            self.trouble.emit(
                f"{error}. New ones are kept while the window is open, and saved as soon as that works again."
            )
        return self._retry.start(_RETRY_MS)
