"""Opens the window. Its modules are imported only once the first photo is on its way."""

from __future__ import annotations

import gc
import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler

from recomposer_app.wording import WITHOUT_A_DISPLAY

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from engine import Recomposer
    from recomposer_app.window import Window

NAME = "Recomposer"
SWITCH_S = 0.0005  # painting and NumPy both enter Python many times, and may each time wait this long for the other


def run(paths: list[Path], device: str = "auto", taste: str | None = None) -> int:
    """Show these photos and folders until the window is closed.

    DeviceError or TasteError if the one named cannot be used. Without either, the window's last choice is.
    """
    gc.disable()  # starting makes many objects and little garbage
    from engine import Recomposer
    from engine.edits import data_folder
    from recomposer_app.head_start import HeadStart
    from recomposer_app.preferences import Preferences

    recomposer, folder = Recomposer(device, taste), data_folder()
    sys.setswitchinterval(SWITCH_S)
    head_start = HeadStart.on(paths, Preferences(folder / "settings.ini").last_photo, recomposer) if paths else None
    application = _connect_to_display()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C loses nothing: edits are saved as they are made
    window = start(application, recomposer, folder, device, taste)
    if head_start:
        window.editor.head_start = head_start.analysis
        window.opener.open(paths, head_start.photos)
    else:
        window.devices.start()
    return application.exec()


def start(
    application: QApplication, recomposer: Recomposer, folder: Path, device: str = "auto", taste: str | None = None
) -> Window:
    """Show an empty window that keeps its edits and preferences in `folder`."""
    from recomposer_app.theme import apply_theme
    from recomposer_app.window import Window

    apply_theme(application)
    window = Window(recomposer, folder, device, taste)
    window.show()
    sys.setswitchinterval(SWITCH_S)
    # A full collection would otherwise walk all of Qt's and NumPy's objects, in the middle of a drag.
    gc.freeze()
    gc.enable()
    return window


def _connect_to_display() -> QApplication:
    """Where Qt would abort, say why in plain words and exit with status 1. It offers no exception to catch."""
    from PySide6.QtWidgets import QApplication

    said: list[str] = []

    def listen(kind: QtMsgType, _: QMessageLogContext, message: str) -> None:
        if kind != QtMsgType.QtFatalMsg:
            said.append(message)
            return
        cause = (*said, message)[0].strip().rstrip(".")  # the later ones are guesses, such as "reinstall"
        print(f"Error: the window cannot be opened: {cause}. {WITHOUT_A_DISPLAY}", file=sys.stderr, flush=True)
        os._exit(1)

    qInstallMessageHandler(listen)
    application = QApplication([NAME])
    qInstallMessageHandler(None)
    for message in said:
        print(message, file=sys.stderr)
    return application
