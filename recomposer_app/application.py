"""Opens the window."""

import gc
import os
import signal
import sys
from pathlib import Path

from platformdirs import user_data_path
from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from engine import Recomposer
from recomposer_app.theme import apply_theme
from recomposer_app.window import Window
from recomposer_app.wording import WITHOUT_A_DISPLAY

NAME = "Recomposer"


def run(paths: list[Path], device: str = "auto") -> int:
    """Show these photos and folders until the window is closed. DeviceError if the device cannot be used."""
    recomposer = Recomposer(device=device)
    application = _connect_to_display()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C loses nothing: edits are saved as they are made
    window = start(application, recomposer, user_data_path(NAME, appauthor=False))
    window.opener.open(paths)
    return application.exec()


def start(application: QApplication, recomposer: Recomposer, folder: Path) -> Window:
    """Show an empty window that keeps its edits and preferences in `folder`."""
    apply_theme(application)
    window = Window(recomposer, folder)
    window.show()
    # Painting calls into Python many times, and each call may wait this long for a worker to yield.
    sys.setswitchinterval(0.0005)
    # A full collection would otherwise walk all of Qt's and NumPy's objects, in the middle of a drag.
    gc.freeze()
    return window


def _connect_to_display() -> QApplication:
    """Where Qt would abort, say why in plain words and exit with status 1. It offers no exception to catch."""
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
