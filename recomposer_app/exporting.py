"""From the Export button to a file on disk."""

from dataclasses import asdict
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from engine import Crop, Exported, ExportOptions, PhotoError
from recomposer_app.aspects import Preset
from recomposer_app.editor import Editor, PhotoFile
from recomposer_app.panels.export_dialog import ExportDialog
from recomposer_app.preferences import Preferences
from recomposer_app.workers import Job, Workers


class Exporter(QObject):
    started = Signal(str)
    finished = Signal(str)
    failed = Signal(str)

    def __init__(self, window: QWidget, editor: Editor, preferences: Preferences, workers: Workers) -> None:
        super().__init__(window)
        self.lane = workers.lane()
        self.preset: Preset | None = None
        """The preset last picked as an aspect. The dialog starts from it."""
        self._window, self._editor, self._preferences = window, editor, preferences
        self._asked_for: PhotoFile | None = None
        editor.changed.connect(self._open_dialog)

    def ask(self) -> None:
        """Open the dialog as soon as the crop is settled, so that a stand-in is never exported."""
        self._editor.look_at_files()
        self._asked_for = self._editor.file
        self._open_dialog()

    def _open_dialog(self) -> None:
        session, file = self._editor.session, self._editor.file
        if file != self._asked_for or self._editor.error:
            self._asked_for = None
        elif file and self._editor.settled:
            self._asked_for = None
            crop = session.crop
            dialog = ExportDialog(self._window, self._preferences, file.path, session.size, crop, session.aspect)
            dialog.sizing.prefer(self.preset)
            dialog.confirmed.connect(partial(self._export, file, crop))
            dialog.open()

    def _export(self, file: PhotoFile, crop: Crop, destination: Path, options: ExportOptions) -> None:
        if file == self._editor.file and crop == self._editor.session.crop:
            self._editor.session.accept()  # a delivered crop is the user's: no later suggestion replaces it
        work = partial(self._editor.recomposer.export, file.path, crop, destination, **asdict(options))
        self.lane.add(Job(destination, destination, work, self._done, self._fail))
        self.started.emit(f"Exporting {destination.name}…")

    def _done(self, exported: Exported) -> None:
        width, height = exported.size
        self.finished.emit("\n".join((f"Exported {exported.path} ({width} × {height}).", *exported.notes)))

    def _fail(self, error: PhotoError) -> None:
        self.failed.emit(f"Not exported. {error}")
