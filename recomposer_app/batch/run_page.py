"""A run while it goes, and its summary."""

from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from time import monotonic

from PySide6.QtCore import QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QHBoxLayout, QLabel, QProgressBar, QPushButton, QVBoxLayout, QWidget

from engine.batch import Control, Outcome, Plan, Status, last_report
from engine.lightroom import STEPS_AFTER
from recomposer_app import theme
from recomposer_app.batch.counting import count, time_left
from recomposer_app.batch.feed import Feed
from recomposer_app.batch.previews import Previews
from recomposer_app.batch.remarks import Remarks
from recomposer_app.batch.sheet import LENGTH, Sheet
from recomposer_app.batch.tally import Tally
from recomposer_app.batch.undoing import UndoXmp
from recomposer_app.panels.controls import Caution, named
from recomposer_app.panels.steps import Steps
from recomposer_app.wording import capitalised
from recomposer_app.workers import Workers

TICK_MS = 1000  # a thumbnail costs a decode, so the sheet takes only one photo in this time
_PACED_BY = 50  # photos
_BAR = "QProgressBar {{ background: {track}; border: none }} QProgressBar::chunk {{ background: {colour} }}"


class RunPage(QWidget):
    back = Signal()
    closed = Signal()
    ended = Signal()
    progressed = Signal(str)
    """The headline."""

    def __init__(self, workers: Workers, thumbnails: Previews) -> None:
        super().__init__()
        self.feed = Feed(workers.lane(), self)
        self._tally: Tally
        self._report: Path | None = None
        self._latest: deque[Outcome] = deque(maxlen=LENGTH)
        self._times: deque[float] = deque(maxlen=_PACED_BY)  # of the photos that took work, since the last pause
        self._tick = QTimer(self, interval=TICK_MS)
        self.sign, self.headline = QLabel(), theme.label(role="title")
        self.counts, self.cause = theme.label(wrap=True), Caution()
        self.place = theme.label(role="muted", wrap=True)
        self.bar = named(QProgressBar(textVisible=False), "Progress")
        self.bar.setFixedHeight(6)
        self.sheet, self.remarks = Sheet(thumbnails), Remarks()
        self.steps = Steps("Now, in Lightroom", STEPS_AFTER)
        self.pause, self.cancel = QPushButton("Pause"), QPushButton("Cancel")
        self.back_button, self.undo = QPushButton("Back"), UndoXmp("Undo the XMP Run…", workers)
        self.open_folder, self.open_report = QPushButton("Open Folder"), QPushButton("Open Report")
        self.close_button = QPushButton("Close")
        self._lay_out()

        self.feed.got.connect(self._take)
        self.feed.ended.connect(self._end)
        self._tick.timeout.connect(self._show_latest)
        self.pause.clicked.connect(self._toggle_pause)
        self.cancel.clicked.connect(self.stop)
        self.back_button.clicked.connect(self.back)
        self.close_button.clicked.connect(self.closed)
        self.open_folder.clicked.connect(lambda: self._open(self._tally.plan.out))
        self.open_report.clicked.connect(lambda: self._open(self._report))
        self.undo.undone.connect(self._show_undone)
        self.undo.failed.connect(self.cause.say)

    def start(self, plan: Plan, run: Callable[[Control], Iterator[Outcome]]) -> None:
        self._tally, self._report = Tally(plan), None
        for earlier in (self._latest, self._times, self.sheet.shown):
            earlier.clear()
        self.remarks.start_afresh()
        self.bar.setMaximum(len(plan.items))
        self.place.setText(f"Output folder: {plan.out}")
        self.cause.say("")
        self._show_controls(running=True)
        self._colour(theme.ACCENT, None)
        self.feed.start(lambda control: self._noting_report(run(control), plan.out))
        self._tick.start()
        self._show_progress()
        self.pause.setFocus()

    def stop(self) -> None:
        """The photos that are begun are finished first."""
        self.feed.control.cancel()
        self._show_progress()

    def _lay_out(self) -> None:
        top, bottom = QHBoxLayout(), QHBoxLayout()
        top.addWidget(self.sign)
        top.addWidget(self.headline, 1)
        bottom.addWidget(self.back_button)
        bottom.addWidget(self.undo)
        bottom.addStretch()
        for button in (self.pause, self.cancel, self.open_report, self.open_folder, self.close_button):
            bottom.addWidget(button)
        column = QVBoxLayout(self)
        column.setContentsMargins(24, 14, 24, 14)
        column.setSpacing(10)
        column.addLayout(top)
        for widget in (self.bar, self.cause, self.counts, self.place, self.remarks, self.steps):
            column.addWidget(widget)
        column.addWidget(self.sheet, 1)
        column.addLayout(bottom)

    def _noting_report(self, outcomes: Iterator[Outcome], out: Path) -> Iterator[Outcome]:
        """Runs on the worker. A run that never began has no report, and must not show an earlier one's."""
        began = False
        try:
            for outcome in outcomes:
                began = True
                yield outcome
        finally:
            self._report = last_report(out) if began else None

    def _take(self, found: Outcome) -> None:
        self._tally.add(found)
        self.remarks.add(found)
        if not found.failed and any(result.crop for result in found.results):
            self._latest.append(found)
        if any(result.status is Status.WRITTEN for result in found.results):
            self._times.append(monotonic())
        self._show_progress()

    def _toggle_pause(self) -> None:
        control = self.feed.control
        (control.resume if control.paused else control.pause)()
        self._times.clear()
        self._show_progress()

    def _show_latest(self) -> None:
        if self._latest:
            self.sheet.add(self._latest[-1])

    def _show_progress(self) -> None:
        tally, control, times = self._tally, self.feed.control, self._times
        progress = f"{tally.photos:,} of {count(len(tally.plan.items), 'photo')}"
        if control.cancelled or control.paused:
            self._announce(f"{'Stopping' if control.cancelled else 'Paused'} at {progress}")
        elif len(times) > 2:
            seconds = (times[-1] - times[0]) / (len(times) - 1) * tally.left
            self._announce(f"Writing {progress}  ·  {time_left(seconds)}")
        else:
            self._announce(f"Writing {progress}")
        self.bar.setValue(tally.photos)
        self.counts.setText(tally.counts)
        self.pause.setText("Resume" if control.paused else "Pause")
        for button in (self.pause, self.cancel):
            button.setEnabled(not control.cancelled)

    def _end(self, cause: str) -> None:
        tally = self._tally
        self._tick.stop()
        self.sheet.shown.clear()
        for outcome in self._latest:
            self.sheet.add(outcome)
        headline, is_well = tally.verdict(stopped=bool(cause))
        self._announce(headline)
        self._colour(*((theme.GOOD, "check-bold") if is_well else (theme.WARNING, "alert-outline")))
        again = f"{count(tally.left, 'photo')} not done. Running it again does only what is left." if tally.left else ""
        self.cause.say("\n".join(filter(None, (capitalised(cause), again))))
        self._show_controls(running=False)
        self.close_button.setFocus()
        self.ended.emit()

    def _show_controls(self, *, running: bool) -> None:
        wrote_xmp = self._tally.wrote_xmp and not running
        for button in (self.pause, self.cancel):
            button.setVisible(running)
        for button in (self.back_button, self.open_folder, self.open_report, self.close_button):
            button.setHidden(running)
        self.open_report.setEnabled(self._report is not None)
        self.open_folder.setEnabled(self._report is not None)
        self.steps.setVisible(wrote_xmp)
        self.undo.offer(self._tally.plan.out if wrote_xmp else None)

    def _show_undone(self, text: str, lines: list[str]) -> None:
        self._announce(text)
        self._colour(*((theme.WARNING, "alert-outline") if lines else (theme.MUTED, "undo")))
        self.counts.setText("Where Lightroom has already read these crops, read the metadata from the files again.")
        self.remarks.start_afresh()
        for line in lines:
            self.remarks.warn(line)
        self.sheet.shown.clear()
        self.sheet.update()
        for outdated in (self.steps, self.open_report, self.cause):
            outdated.hide()
        self.undo.offer(None)  # a second press would undo an earlier run

    def _colour(self, colour: str, icon: str | None) -> None:
        self.bar.setStyleSheet(_BAR.format(track=theme.CONTROL, colour=colour))
        self.sign.setVisible(bool(icon))
        if icon:
            self.sign.setPixmap(theme.icon(icon, colour).pixmap(28))

    def _announce(self, headline: str) -> None:
        self.headline.setText(headline)
        self.progressed.emit(headline)

    def _open(self, path: Path | None) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(str(path))):
            self.cause.say(f"No program could be found to open {path}.")
