"""How quick and smooth the window is: python benchmarks/window.py PHOTO.jpg

It uses the display if there is one. Without, set QT_QPA_PLATFORM=offscreen, which paints the same pixels.
"""

import argparse
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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
COLD_TARGET = 3.0

_BARE = """
import sys, numpy, onnxruntime, PIL.Image
image = PIL.Image.open(sys.argv[1])
image.draft("RGB", (image.width // 8, image.height // 8))
image.load()
"""
_UNTIL_CROPS = """
import os
from recomposer_app import application, cli

def start(*arguments, real=application.start):
    window = real(*arguments)

    def leave_once_painted():
        if window.editor.ranking or window.editor.error:
            window.repaint()
            os._exit(bool(window.editor.error))

    window.editor.changed.connect(leave_once_painted)
    return window

application.start = start
cli.main()
"""


@dataclass(frozen=True)
class Smoothness:
    longest_stall_ms: float
    """Of the UI thread, from asking for the photo until it is sharp and its suggestions are shown."""
    drag_step_ms: float
    """The median, from the mouse event to the repainted window, with the score and the heatmap."""
    slow_drag_step_ms: float
    """The 95th percentile."""


@dataclass(frozen=True)
class Browsing:
    first_crops_ms: float
    """From asking for the folder until its first photo has suggestions."""
    longest_stall_ms: float
    next_photo_ms: float
    """The median, from the step to the repainted window."""


def measure_window(photo: Path, size: tuple[int, int] = (1366, 768), steps: int = 200) -> Smoothness:
    """Open a photo in a new window, with the model loaded and a data folder of its own, and drag its crop."""
    with _window(size) as window:
        stall = _longest_stall(window, lambda: window.opener.open([photo]))
        if error := window.editor.error:
            raise error
        times = _drag(window, steps)
    return Smoothness(stall, statistics.median(times), statistics.quantiles(times, n=20)[-1])


def measure_folder(photo: Path, count: int, size: tuple[int, int] = (1366, 768)) -> Browsing:
    """Open a folder of this many links to a photo, and step through the first ten."""
    with tempfile.TemporaryDirectory() as folder, _window(size) as window:
        first = Path(shutil.copyfile(photo, Path(folder, f"0{photo.suffix}")))
        for number in range(1, count):
            os.link(first, first.with_stem(str(number)))
        ranked: list[float] = []
        window.editor.changed.connect(lambda: ranked.append(time.perf_counter()) if window.editor.ranking else None)
        asked = time.perf_counter()
        stall = _longest_stall(window, lambda: window.opener.open([first.parent]))
        times = []
        for index in range(1, min(count, 10)):
            started = time.perf_counter()
            window.session.go_to(index)
            window.repaint()
            times.append(1000 * (time.perf_counter() - started))
            if not window.editor.ranking:
                raise RuntimeError("the next photo was not prepared, so its time means nothing")
            _longest_stall(window, lambda: None)
    return Browsing(1000 * (ranked[0] - asked), stall, statistics.median(times))


def measure_cold_start(photo: Path, runs: int = 7) -> tuple[float, float]:
    """The median ms of a process that shows crops of a JPEG, and of one that only imports and decodes it at 1/8."""

    def timed(program: str) -> float:
        with tempfile.TemporaryDirectory() as home:
            environment = os.environ | {"XDG_DATA_HOME": home, "ORT_DISABLE_TELEMETRY": "1"}
            started = time.perf_counter()
            subprocess.run([sys.executable, "-c", program, photo], env=environment, check=True)
            return 1000 * (time.perf_counter() - started)

    ours, bare = zip(*((timed(_UNTIL_CROPS), timed(_BARE)) for _ in range(runs)), strict=True)
    return statistics.median(ours), statistics.median(bare)


@contextmanager
def _window(size: tuple[int, int]) -> Iterator[Window]:
    existing = QApplication.instance()
    application = existing if isinstance(existing, QApplication) else QApplication([])
    with tempfile.TemporaryDirectory() as folder:
        window = start(application, Recomposer(device="cpu"), Path(folder), "cpu")
        try:
            window.resize(*size)
            _longest_stall(window, window.devices.start)
            yield window
        finally:
            window.close()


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
    photo = parser.parse_args().photo
    ours, bare = measure_cold_start(photo)
    print(f"Cold start to crops: {ours:.0f} ms, {ours / bare:.2f} × a bare decode (target {COLD_TARGET:.0f})")
    for count in (10, 10_000):
        folder = measure_folder(photo, count)
        print(
            f"A folder of {count:,}: crops after {folder.first_crops_ms:.0f} ms, "
            f"longest stall {folder.longest_stall_ms:.1f} ms, "
            f"next photo {folder.next_photo_ms:.1f} ms (target {2 * FRAME_TARGET_MS:.1f})"
        )
    result = measure_window(photo)
    print(f"Longest stall while opening: {result.longest_stall_ms:.1f} ms (target {STALL_TARGET_MS:.0f})")
    print(
        f"Drag step with score, heatmap and repaint: {result.drag_step_ms:.1f} ms, "
        f"95th percentile {result.slow_drag_step_ms:.1f} (target {FRAME_TARGET_MS:.1f})"
    )


if __name__ == "__main__":
    main()
