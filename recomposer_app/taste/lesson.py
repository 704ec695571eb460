"""The form that learns a taste, off the UI thread."""

from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QProgressBar, QPushButton, QWidget

from engine import PhotoError, Recomposer, TasteError
from engine.taste import Learned, check_name, has_taste, learn
from recomposer_app.opening import pictures_folder
from recomposer_app.panels.controls import named, row
from recomposer_app.panels.folders import FolderField
from recomposer_app.panels.questions import confirm
from recomposer_app.taste.pairs import Pictured
from recomposer_app.workers import Job, Workers

_TICK_MS = 100


@dataclass
class _Progress:
    """What the worker and the form tell each other."""

    done: int = 0
    total: int = 0
    stopped: bool = False

    def __call__(self, done: int, total: int) -> None:
        if self.stopped:
            raise CancelledError
        self.done, self.total = done, total


class Lesson(QWidget):
    learned = Signal(object, object)
    """The Learned, and its pairs as Pictured."""
    failed = Signal(str)

    def __init__(self, recomposer: Recomposer, workers: Workers) -> None:
        super().__init__()
        self._recomposer, self._lane, self._progress = recomposer, workers.lane(), _Progress()
        self.folder = FolderField("Folder to learn from")
        self.folder.text.setPlaceholderText("Photos that you cropped in Lightroom, or by hand here")
        self.name = named(QLineEdit(placeholderText="A name for it, such as Weddings"), "Name")
        self.subfolders = QCheckBox("Include subfolders")
        self.subfolders.setChecked(True)
        self.button = QPushButton()
        self.button.setProperty("role", "primary")
        self.bar = named(QProgressBar(), "Photos read")
        self.bar.setFormat("%v of %m photos")
        policy = self.bar.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.bar.setSizePolicy(policy)

        form = QFormLayout(self, verticalSpacing=8, horizontalSpacing=14)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Folder", row(self.folder, self.subfolders))
        form.addRow("Name", go := row(self.name, self.button))
        go.addWidget(self.bar, 1)

        self._ticks = QTimer(self, interval=_TICK_MS)
        self._ticks.timeout.connect(self._refresh)
        self.button.clicked.connect(lambda: self.stop() if self._lane.busy else self._check())
        for signal in (self.folder.changed, self.name.textChanged, self._lane.idle):
            signal.connect(self._refresh)
        self._refresh()

    def stop(self) -> None:
        self._progress.stopped = True

    def _check(self) -> None:
        name = self.name.text()
        try:
            check_name(name, overwrite=True)
        except TasteError as error:
            return self.failed.emit(str(error))
        if has_taste(name):
            return confirm(self, f"There is already a taste named “{name}”.", "Replace", partial(self._start, True))
        return self._start(False)

    def _start(self, overwrite: bool) -> None:
        folder = self.folder.path(pictures_folder())
        assert folder
        self._progress = _Progress()
        lesson = partial(
            learn,
            self._recomposer,
            folder,
            self.name.text(),
            recursive=self.subfolders.isChecked(),
            overwrite=overwrite,
            progress=self._progress,
        )
        self._lane.add(Job(folder, folder, partial(_attempt, lesson), self._finish, lambda e: self._finish(str(e))))
        self._ticks.start()
        self._refresh()

    def _finish(self, result: tuple[Learned, list[Pictured]] | str) -> None:
        self._ticks.stop()
        if isinstance(result, str):
            self.failed.emit(result)
        else:
            self.learned.emit(*result)

    def _refresh(self) -> None:
        busy = self._lane.busy
        for field in (self.folder, self.name, self.subfolders):
            field.setEnabled(not busy)
        self.button.setText("Stop" if busy else "Learn")
        self.button.setEnabled(bool(self.folder.text.text().strip() and self.name.text().strip()))
        self.bar.setVisible(busy)
        self.bar.setMaximum(self._progress.total)
        self.bar.setValue(self._progress.done)


def _attempt(lesson: partial[Learned]) -> tuple[Learned, list[Pictured]] | str:
    """What was learned, or why nothing was."""
    try:
        learned = lesson()
    except TasteError as error:
        return str(error)
    except CancelledError:
        return "Stopped. Nothing was saved."
    pictured = []
    for pair in learned.pairs:
        with suppress(PhotoError):  # it was read a moment ago, and the taste is saved without its picture
            pictured.append(Pictured.of(pair))
    return learned, pictured
