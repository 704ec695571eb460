"""The list of a run's failures, and under them what else the user should read."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSizePolicy

from engine.batch import Outcome, Status
from recomposer_app import theme
from recomposer_app.batch.counting import count

_IN_VIEW = 12


class Remarks(QListWidget):
    """It is hidden while it is empty."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Failures and remarks")
        self.setWordWrap(True)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._alert = theme.icon("alert-outline", theme.WARNING)
        self._notes: dict[str, tuple[QListWidgetItem, int]] = {}  # by reason, with the number of photos

    def sizeHint(self) -> QSize:
        rows = range(min(self.count(), _IN_VIEW))
        return QSize(super().sizeHint().width(), sum(map(self.sizeHintForRow, rows)) + self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().boundedTo(self.sizeHint())

    def start_afresh(self) -> None:
        self._notes.clear()
        self.clear()
        self.hide()

    def add(self, outcome: Outcome) -> None:
        """Aspects that agree share a remark."""
        said: dict[tuple[str, bool], list[str]] = {}
        for result in outcome.results:
            if result.reason and result.status is not Status.SKIPPED:
                said.setdefault((result.reason, result.status is Status.FAILED), []).append(result.target)
        for (reason, failed), targets in said.items():
            about = outcome.path.name + ("" if len(targets) == len(outcome.results) else f" at {', '.join(targets)}")
            if failed:
                self.warn(f"{about} failed: {reason}")
            else:
                self._note(about, reason)

    def warn(self, text: str) -> None:
        self._insert(0, QListWidgetItem(self._alert, text), theme.WARNING)

    def _note(self, about: str, reason: str) -> None:
        """What is true of two thousand RAWs is said once."""
        item, number = self._notes.get(reason) or (self._insert(self.count(), QListWidgetItem(), theme.MUTED), 0)
        item.setText(f"{count(number + 1, 'photo') if number else about}: {reason}")
        self._notes[reason] = item, number + 1

    def _insert(self, row: int, item: QListWidgetItem, colour: str) -> QListWidgetItem:
        item.setForeground(QColor(colour))
        self.insertItem(row, item)
        self.updateGeometry()
        self.show()
        return item
