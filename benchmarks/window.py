"""Works the real window. A time runs from the action until its result is painted, with the model loaded."""

import math
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QPointF, Qt, QTimer
from PySide6.QtTest import QSignalSpy, QTest
from PySide6.QtWidgets import QApplication

from benchmarks.batch import RECIPE
from benchmarks.peers import LONG_EDGE
from benchmarks.timing import Figures, milliseconds, peak_megabytes, scratch
from engine import Crop, Recomposer
from recomposer_app.application import start
from recomposer_app.batch import open_batch
from recomposer_app.display import Explain
from recomposer_app.panels.export_dialog import ExportDialog
from recomposer_app.taste import open_taste_dialog
from recomposer_app.window import Window

SCREEN = (1366, 768)
_QUIET_S = 0.3  # longer than any of the window's own delays
_PATIENCE_S = 300
_DRAG_STEPS, _BROWSED = 50, 6


class User:
    def __init__(self, window: Window) -> None:
        self.window, self.editor, self.session = window, window.editor, window.session
        self.longest_stall = 0.0
        """The longest gap between the ticks of a 1 ms timer, in milliseconds."""

    def time(self, act: Callable[[], object], is_done: Callable[[], object]) -> float:
        def work() -> None:
            self._wait(act, is_done)
            self.window.repaint()

        return milliseconds(work)

    def open(self, path: Path) -> float:
        """Until its suggestions are shown."""
        return self.time(lambda: self.window.opener.open([path]), lambda: self.editor.ranking)

    def settle(self) -> float:
        """Wait until all work is over, and say how long that work took."""
        started = last_busy = time.perf_counter()

        def is_quiet() -> bool:
            nonlocal last_busy
            last_busy = time.perf_counter() if self.window.workers.busy else last_busy
            return time.perf_counter() - last_busy > _QUIET_S

        self._wait(lambda: None, is_quiet)
        return 1000 * (last_busy - started)

    def _wait(self, act: Callable[[], object], is_done: Callable[[], object]) -> None:
        timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
        timer.start()
        started = tick = time.perf_counter()
        act()
        while not is_done():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
            before, tick = tick, time.perf_counter()
            self.longest_stall = max(self.longest_stall, 1000 * (tick - before))
            if self.editor.error or tick - started > _PATIENCE_S:
                raise self.editor.error or TimeoutError("the window never showed what was asked for")

    def drag(self) -> float:
        """The median step, with the score and whatever overlay is on."""
        canvas = self.window.stage.canvas
        self.session.set_crop(Crop(0.2, 0.2, 0.8, 0.8), "Move")
        self.settle()
        middle, times = canvas.frame.center(), []
        QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=middle.toPoint())
        for step in range(_DRAG_STEPS):
            before, started = self.session.crop, time.perf_counter()
            QTest.mouseMove(canvas, (middle + QPointF(2 * math.cos(step / 8), math.sin(step / 8)) * 25).toPoint())
            QApplication.processEvents()  # paints what the move made stale
            times.append(1000 * (time.perf_counter() - started))
            if self.session.crop == before:
                raise RuntimeError("the drag did not reach the canvas, so its time means nothing")
        QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton)
        return statistics.median(times)

    def export(self) -> float:
        self.window.exporter.ask()
        self._wait(lambda: None, lambda: self.window.findChild(ExportDialog))
        dialog, finished = self.window.findChildren(ExportDialog)[0], QSignalSpy(self.window.exporter.finished)
        dialog.folder.text.setText(str(scratch()))
        dialog.sizing.long_edge.setValue(LONG_EDGE)
        dialog.sizing.choice.setCurrentIndex(1)
        dialog.tabs.setCurrentIndex(0)
        return self.time(dialog.export_button.click, finished.count)


@contextmanager
def _user(recomposer: Recomposer) -> Iterator[User]:
    """At a new window, with a data folder of its own."""
    existing, interval = QApplication.instance(), sys.getswitchinterval()
    user = User(
        start(existing if isinstance(existing, QApplication) else QApplication([]), recomposer, scratch(), "cpu")
    )
    try:
        user.window.resize(*SCREEN)
        user.window.devices.start()
        user.settle()
        user.longest_stall = 0.0
        yield user
    finally:
        user.window.close()
        user.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        sys.setswitchinterval(interval)  # the window shortens it


def edit(recomposer: Recomposer, photo: Path) -> Figures:
    with _user(recomposer) as user:
        window = user.window
        times = {"Suggest": user.open(photo)}
        times["Open"] = times["Suggest"] + user.settle()
        times["Change aspect"] = user.time(lambda: user.session.choose_aspect("4:5"), lambda: user.editor.ranking)
        times["Critique"] = user.time(window.display.toggle_hint, lambda: window.critique.advice)
        window.display.toggle_hint()
        times["Export"] = user.export()
        times["Explain"] = user.time(lambda: window.display.explain(Explain.HEATMAP), lambda: True)
        return times | {"Drag": user.drag()}


def browse(folder: Path) -> Figures:
    """Open a folder, and step through its first photos, each once it is prepared."""
    with _user(Recomposer("cpu")) as user:
        first = user.open(folder)
        user.settle()
        stall, steps = user.longest_stall, []
        for index in range(1, min(len(user.session.paths), _BROWSED)):
            steps.append(user.time(partial(user.session.go_to, index), lambda: user.editor.ranking))
            user.settle()
    return {"first": first, "stall": stall, "next": statistics.median(steps), "memory": peak_megabytes()}


def batch(recomposer: Recomposer, shoot: Path) -> float:
    """From "Write Without Review" to the summary."""
    with _user(recomposer) as user:
        dialog, out = open_batch(user.window, [shoot]), scratch()
        dialog.setup.form.present(RECIPE)
        dialog.setup.form.out.text.setText(str(out))
        user.settle()
        taken = user.time(dialog.setup.write_button.click, QSignalSpy(dialog.run.ended).count)
    if len([*out.rglob("*.jpg")]) != len(RECIPE.targets) * len([*shoot.iterdir()]):
        raise RuntimeError("the batch did not write every copy, so its time means nothing")
    return taken


def learn(recomposer: Recomposer, cropped: Path) -> float:
    with _user(recomposer) as user:
        lesson = open_taste_dialog(user.window, recomposer, user.window.workers, cropped).lesson
        lesson.name.setText(scratch().name)
        return user.time(lesson.button.click, QSignalSpy(lesson.learned).count)
