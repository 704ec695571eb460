"""The batch window: set up, review, write. It is imported when first opened, to keep the start quick."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtWidgets import QMainWindow

if TYPE_CHECKING:
    from recomposer_app.batch.window import BatchWindow
    from recomposer_app.window import Window

_NAME = "batch"


def open_batch(window: Window, sources: list[Path]) -> BatchWindow:
    """Show the editor's one batch window, for a folder or some photos. A review, run or summary in it stays."""
    from recomposer_app.batch.window import BatchWindow

    batch = _batch_of(window) or BatchWindow(window)
    batch.setObjectName(_NAME)
    batch.present(sources)
    return batch


def may_quit(window: Window) -> bool:
    """False while files are being written: the user is asked, and `window` is closed once the run has stopped."""
    batch = _batch_of(window)
    return batch is None or batch.leave(then=window.close)


def _batch_of(window: Window) -> BatchWindow | None:
    return cast("BatchWindow | None", window.findChild(QMainWindow, _NAME))
