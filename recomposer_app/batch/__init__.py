"""The batch window: set up, review, write. It is imported when first opened, to keep the start quick."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from recomposer_app.batch.window import BatchWindow
    from recomposer_app.window import Window


def open_batch(window: Window, sources: list[Path]) -> BatchWindow:
    """Show the editor's one batch window, for a folder or some photos. A review, run or summary in it stays."""
    from recomposer_app.batch.window import BatchWindow

    window.batch_window = window.batch_window or BatchWindow(window)
    window.batch_window.present(sources)
    return window.batch_window
