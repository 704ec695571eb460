"""Taking back a run that wrote XMP."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton

from engine.batch import Undone, can_undo_xmp, undo_xmp
from recomposer_app.batch.counting import count
from recomposer_app.batch.feed import Feed
from recomposer_app.panels.questions import confirm
from recomposer_app.workers import Workers


class UndoXmp(QPushButton):
    """It is shown only while there is a run to undo."""

    undone = Signal(str, object)
    """What happened in a sentence, and a line for each file that is not as it was."""
    failed = Signal(str)

    def __init__(self, text: str, workers: Workers) -> None:
        super().__init__(text)
        self._out: Path | None = None
        self._feed = Feed(workers.lane(), self)
        self._feed.got.connect(self._tell)
        self._feed.ended.connect(self._end)
        self.clicked.connect(self._ask)
        self.hide()

    def offer(self, out: Path | None) -> None:
        self._out = out
        self.setVisible(bool(out and can_undo_xmp(out)))

    def _ask(self) -> None:
        assert self._out
        question = (
            f"Undo the last run into {self._out} that wrote XMP? "
            "Its sidecars are put back as they were, and its copies with a crop in their XMP are removed."
        )
        confirm(self, question, "Undo", partial(self._undo, self._out))

    def _undo(self, out: Path) -> None:
        self.setEnabled(False)
        self._feed.start(lambda _: iter([undo_xmp(out)]))

    def _tell(self, undone: Undone) -> None:
        lines = [f"{failure.path}: {failure.cause}" for failure in undone.failures]
        lines += [f"{path}: it was changed after the run, and is left as it is" for path in undone.left]
        rest = f", but not {len(lines):,}" if lines else ""
        self.undone.emit(f"Took back {count(len(undone.restored), 'XMP crop')}{rest}", lines)

    def _end(self, cause: str) -> None:
        self.setEnabled(True)
        self.offer(self._out)
        if cause:
            self.failed.emit(f"The run was not undone: {cause}")
