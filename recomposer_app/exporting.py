"""From the Export button to a file on disk."""

from dataclasses import asdict
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from engine import Crop, Exported, ExportOptions, PhotoError, is_raw
from engine.edits import State
from engine.edits.aspects import Preset
from engine.lightroom import Written, undo, write_crop
from recomposer_app.editor import Editor
from recomposer_app.photo_files import PhotoFile
from recomposer_app.preferences import Preferences
from recomposer_app.workers import Job, Workers


class Exporter(QObject):
    started = Signal(str)
    finished = Signal(str)
    wrote_xmp = Signal(str)
    """As `finished`, for what `undo_xmp` can take back."""
    failed = Signal(str)

    def __init__(self, window: QWidget, editor: Editor, preferences: Preferences, workers: Workers) -> None:
        super().__init__(window)
        self.lane = workers.lane()
        self.preset: Preset | None = None
        """The preset last picked as an aspect. The dialog starts from it."""
        self.written: list[tuple[Path, Written]] = []
        """The photos whose crops were written for Lightroom, oldest first."""
        self._window, self._editor, self._preferences = window, editor, preferences
        self._asked_for: PhotoFile | None = None
        editor.changed.connect(self._open_dialog)
        editor.rereading.idle.connect(self._open_dialog)

    def ask(self) -> None:
        """Open the dialog as soon as the crop is settled, so that a stand-in is never exported."""
        self._editor.catch_up()
        self._asked_for = self._editor.file
        self._open_dialog()

    def undo_xmp(self) -> None:
        if self.written:
            photo, written = self.written.pop()

            def fail(error: PhotoError) -> None:
                self.written.append((photo, written))
                self.failed.emit(f"Not undone. {error}")

            self.lane.add(Job(photo, written.path, partial(undo, written), partial(self._undone, photo, written), fail))

    def _open_dialog(self) -> None:
        editor, session, file = self._editor, self._editor.session, self._editor.file
        if file != self._asked_for or editor.error:
            self._asked_for = None
        elif file and editor.settled and not editor.rereading.busy:
            from recomposer_app.panels.export_dialog import ExportDialog  # not before it is wanted, for a quick start

            self._asked_for = None
            crop, settings = session.crop, session.photos.settings_of(file.path)
            is_theirs = session.framing.state is State.EDITED or crop == settings.bounds
            xmp = editor.broken_xmp.get(file.path, settings)
            dialog = ExportDialog(self._window, self._preferences, file.path, session.size, crop, session.aspect, xmp)
            dialog.sizing.prefer(self.preset)
            dialog.tabs.setCurrentIndex(is_raw(file.path))
            dialog.confirmed.connect(partial(self._export, file, crop))
            dialog.lightroom.confirmed.connect(partial(self._write_xmp, file, crop, not is_theirs))
            dialog.open()

    def _export(self, file: PhotoFile, crop: Crop, destination: Path, options: ExportOptions) -> None:
        work = partial(self._editor.recomposer.export, file.path, crop, destination, **asdict(options))
        self.lane.add(Job(destination, destination, work, self._done, self._fail))
        self._deliver(file, crop, f"Exporting {destination.name}…")

    def _write_xmp(
        self, file: PhotoFile, crop: Crop, suggested: bool, destination: Path, replace: bool, overwrite: bool
    ) -> None:
        def work() -> Written:
            destination.parent.mkdir(parents=True, exist_ok=True)
            return write_crop(file.path, crop, destination, replace=replace, suggested=suggested, overwrite=overwrite)

        self.lane.add(Job(destination, destination, work, partial(self._wrote, file.path), self._fail))
        self._deliver(file, crop, f"Writing {destination.name}…")

    def _deliver(self, file: PhotoFile, crop: Crop, message: str) -> None:
        if file == self._editor.file and crop == self._editor.session.crop:
            self._editor.session.accept()  # a delivered crop is the user's: no later suggestion replaces it
        self.started.emit(message)

    def _done(self, exported: Exported) -> None:
        width, height = exported.size
        self.finished.emit("\n".join((f"Exported {exported.path} ({width} × {height}).", *exported.notes)))

    def _wrote(self, photo: Path, written: Written) -> None:
        self._editor.reread_xmp(photo)
        if written.digest:
            self.written.append((photo, written))
            self.wrote_xmp.emit(
                f"Wrote {written.path}, with {'its own' if written.kept else 'this'} crop for Lightroom."
            )
        else:
            self.finished.emit(f"{written.path} keeps the crop that it holds.")

    def _undone(self, photo: Path, written: Written, undone: bool) -> None:
        self._editor.reread_xmp(photo)
        if undone:
            self.finished.emit(f"The crop written to {written.path} is taken back.")
        else:
            self.failed.emit(f"Not undone. {written.path} has been changed since, and is left as it is.")

    def _fail(self, error: PhotoError) -> None:
        self.failed.emit(f"Not exported. {error}")
