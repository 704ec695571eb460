"""How smooth the window is: python benchmarks/window.py PHOTO.jpg

It uses the display if there is one. Without, set QT_QPA_PLATFORM=offscreen, which paints the same pixels.
"""

import argparse
import math
import statistics
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine import Crop, Recomposer
from recomposer_app.application import start
from recomposer_app.display import Explain
from recomposer_app.window import Window

STALL_TARGET_MS = 50.0
FRAME_TARGET_MS = 1000 / 60
QUIET_S = 0.3  # longer than any of the window's own delays


@dataclass(frozen=True)
class Smoothness:
    longest_stall_ms: float
    """Of the UI thread, from asking for the photo until it is sharp and its suggestions are shown."""
    drag_step_ms: float
    """The median, from the mouse event to the repainted window, with the score and the heatmap."""
    slow_drag_step_ms: float
    """The 95th percentile."""


def measure_window(photo: Path, size: tuple[int, int] = (1366, 768), steps: int = 200) -> Smoothness:
    """Open a photo in a new window, with the model loaded and a data folder of its own, and drag its crop."""
    existing = QApplication.instance()
    application = existing if isinstance(existing, QApplication) else QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        window = start(application, Recomposer(device="cpu"), Path(folder))
        try:
            window.resize(*size)
            _longest_stall(window, lambda: None)
            stall = _longest_stall(window, lambda: window.opener.open([photo]))
            if error := window.editor.error:
                raise error
            times = _drag(window, steps)
        finally:
            window.close()
    return Smoothness(stall, statistics.median(times), statistics.quantiles(times, n=20)[-1])


def _longest_stall(window: Window, act: Callable[[], object]) -> float:
    """The longest gap between the ticks of a 1 ms timer, from an action until all its work is over."""
    loop, timer = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    ticks = [last_busy := time.perf_counter()]

    def tick() -> None:
        nonlocal last_busy
        ticks.append(time.perf_counter())
        if window.workers.busy:
            last_busy = ticks[-1]
        elif ticks[-1] - last_busy > QUIET_S:
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    act()
    loop.exec()
    timer.stop()
    return 1000 * max(after - before for before, after in pairwise(ticks))


def _drag(window: Window, steps: int) -> list[float]:
    canvas = window.stage.canvas
    window.display.explain(Explain.HEATMAP)
    _longest_stall(window, lambda: window.session.set_crop(Crop(0.2, 0.2, 0.8, 0.8), "Move"))
    middle, times = canvas.frame.center(), []
    QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=middle.toPoint())
    for step in range(steps):
        before, started = window.session.crop, time.perf_counter()
        QTest.mouseMove(canvas, (middle + QPointF(math.cos(step / 8), math.sin(step / 8)) * 60).toPoint())
        QApplication.processEvents()  # paints what the move made stale
        times.append(1000 * (time.perf_counter() - started))
        if window.session.crop == before:
            raise RuntimeError("the drag did not reach the canvas, so its time means nothing")
    QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path, help="a 24 MP JPEG")
    result = measure_window(parser.parse_args().photo)
    print(f"Longest stall while opening: {result.longest_stall_ms:.1f} ms (target {STALL_TARGET_MS:.0f})")
    print(
        f"Drag step with score, heatmap and repaint: {result.drag_step_ms:.1f} ms, "
        f"95th percentile {result.slow_drag_step_ms:.1f} (target {FRAME_TARGET_MS:.1f})"
    )


if __name__ == "__main__":
    main()
