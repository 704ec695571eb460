"""The window's saved edits. Trouble with the file is reported, and never costs a crop."""

from itertools import islice
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from engine import PhotoError
from engine.edits import Edits, EditsError, Identity, SavedEdits

_LOCK_WAIT_S = 0.01  # the window waits this long; after that the edit is queued
_RETRY_MS = 2000
_AT_A_TIME = 50  # photos, which take a few milliseconds


class EditStore(QObject):
    """Holds what cannot be saved now, and tries again."""

    trouble = Signal(str)
    recovered = Signal()

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._saved = SavedEdits(path, patience=_LOCK_WAIT_S, warn=self.trouble.emit)
        self._unsaved: dict[Identity, Edits] = {}
        self._failing = False
        self._later = QTimer(self, singleShot=True)
        self._later.timeout.connect(lambda: self._write(_AT_A_TIME))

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
        if not self._later.isActive():
            self._write(_AT_A_TIME)

    def save_soon(self, identity: Identity, edits: Edits) -> None:
        """For a change to thousands of photos, which is written between the window's events."""
        self._unsaved[identity] = edits
        if not self._later.isActive():
            self._later.start(0)

    def flush(self) -> bool:
        """Write what is waiting. False if some of the user's work is still unsaved."""
        self._write(len(self._unsaved))
        return not any(edits.aspect or edits.decided for edits in self._unsaved.values())

    def close(self) -> None:
        self._later.stop()
        self._saved.close()

    def _write(self, most: int) -> None:
        self._later.stop()
        due = dict(islice(self._unsaved.items(), most))
        try:
            if due:
                self._saved.save_all(due)
        except EditsError as error:
            self._cope_with(error)
            return
        for identity in due:
            del self._unsaved[identity]
        if self._unsaved:
            self._later.start(0)
        elif due and self._failing:
            self._failing = False
            self.recovered.emit()

    def _cope_with(self, error: EditsError) -> None:
        if error.damaged:
            try:
                self._unsaved = self._saved.set_aside() | self._unsaved
                return self._later.start(0)
            except EditsError as second_error:
                error = second_error
        if not self._failing:
            self._failing = True
            self.trouble.emit(
                f"{error}. New ones are kept while the window is open, and saved as soon as that works again."
            )
        return self._later.start(_RETRY_MS)
