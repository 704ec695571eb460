"""The window: puts the parts together."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QMimeData, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QGridLayout, QMainWindow, QWidget

from engine import PHOTO_SUFFIXES, Recomposer
from engine.edits import aspects
from recomposer_app.batch import open_batch
from recomposer_app.critique import Critique
from recomposer_app.devices import Devices
from recomposer_app.display import Display, Guide
from recomposer_app.editor import Editor
from recomposer_app.exporting import Exporter
from recomposer_app.menus import Menus
from recomposer_app.opening import SAMPLE, Opener
from recomposer_app.panels.filmstrip import Filmstrip
from recomposer_app.panels.questions import confirm
from recomposer_app.panels.side import SidePanel
from recomposer_app.panels.stage import Stage
from recomposer_app.panels.status import StatusBar
from recomposer_app.panels.toolbar import Toolbar
from recomposer_app.preferences import Preferences
from recomposer_app.session import Session
from recomposer_app.store import EditStore
from recomposer_app.tastes import Tastes
from recomposer_app.thumbnails import Thumbnails
from recomposer_app.workers import Workers

if TYPE_CHECKING:
    from recomposer_app.batch.window import BatchWindow


class Window(QMainWindow):
    """`folder` holds the saved edits and the preferences. `device` and `taste` are those of the command line."""

    def __init__(self, recomposer: Recomposer, folder: Path, device: str = "auto", taste: str | None = None) -> None:
        super().__init__()
        self.setWindowTitle("Recomposer")
        self.setAcceptDrops(True)
        self.preferences = Preferences(folder / "settings.ini")
        self.store = EditStore(folder / "edits.sqlite")
        self.workers = Workers(self)
        self.session = Session(self.store)
        self.display = Display()
        self.editor = Editor(recomposer, self.session, self.workers)
        for part in (self.store, self.session, self.display, self.editor):
            part.setParent(self)
        self.critique = Critique(self.editor, self.display, self.workers)
        self.devices = Devices(self.editor, self.preferences, self.workers, device)
        self.tastes = Tastes(self, self.editor, self.preferences, self.workers)
        self.filmstrip = Filmstrip(self.session, Thumbnails(self.editor, self.workers))
        self.opener = Opener(self, self.session, self.preferences, self.workers)
        self.exporter = Exporter(self, self.editor, self.preferences, self.workers)
        self.stage = Stage(self.editor, self.display, self.critique, self.opener, self.workers)
        self.menus = Menus(self)
        self.toolbar = Toolbar(self.editor, self.menus)
        self.side_panel = SidePanel(self.editor, self.display, self.critique, self.tastes, self.menus.actions)
        self.batch_window: BatchWindow | None = None
        self._broken_xmp: str | None = None
        self._quit_after_export = self._quit_unsaved = False
        self._lay_out()
        self._connect_messages()
        self._restore()
        self.tastes.restore(taste)
        self.session.opened.connect(self._show_panels)
        self.session.moved.connect(self._show_photo)

    def batch(self) -> None:
        """On the filmstrip's selection if that is several photos, or else on all that is open."""
        selected, asked = self.filmstrip.selected, self.opener.asked
        everything = [] if asked == [SAMPLE] else asked if len(asked) == 1 else self.session.paths
        open_batch(self, selected if len(selected) > 1 else everything)

    def catch_up(self) -> None:
        """Look for what other programs, or a batch, have changed."""
        self.tastes.catch_up()
        self.editor.catch_up()
        self.filmstrip.thumbnails.catch_up()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_files(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # never a move: the sender would delete its files
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.opener.open(_local_files(event.mimeData()))
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.catch_up()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        if self.batch_window and not self.batch_window.leave(then=self.close):
            return
        if self.exporter.lane.busy:
            self._quit_after_export = True
            self.stage.notices.hold("Finishing the export before closing…", topic="export")
        elif not (self.store.flush() or self._quit_unsaved):
            question = f"Your latest crops could not be saved to {self.store.path}. Quit and lose them?"
            confirm(self, question, "Quit", self._quit_anyway)
        else:
            self.preferences.set("geometry", self.saveGeometry().toBase64().toStdString())
            self.preferences.sync()
            self.hide()
            self.workers.close()
            self.store.close()
            event.accept()

    def _lay_out(self) -> None:
        self.setStatusBar(StatusBar(self.editor, self.stage.canvas, self.devices, self.menus.devices))
        self.setCentralWidget(centre := QWidget())
        grid = QGridLayout(centre)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        grid.addWidget(self.toolbar, 0, 0, 1, 2)
        grid.addWidget(self.stage, 1, 0)
        grid.addWidget(self.side_panel, 1, 1)
        grid.addWidget(self.filmstrip, 2, 0, 1, 2)
        grid.setRowStretch(1, 1)
        self.setFocusProxy(self.stage.canvas)
        self.stage.welcome.setFocus()
        self.side_panel.hide()
        self.filmstrip.hide()

    def _connect_messages(self) -> None:
        notices = self.stage.notices
        self.editor.said.connect(notices.say)
        self.editor.failed.connect(notices.warn)
        self.toolbar.refused.connect(notices.say)
        self.opener.failed.connect(partial(notices.warn, topic="opening"))
        self.session.opened.connect(partial(notices.clear, "opening"))
        self.store.trouble.connect(partial(notices.warn, topic="saving"))
        self.store.recovered.connect(partial(notices.say, "All crops are saved again.", topic="saving"))
        self.exporter.started.connect(partial(notices.hold, topic="export"))
        self.exporter.finished.connect(partial(notices.say, topic="export"))
        undo = self.menus.actions["Take Back the Crop for Lightroom"]
        self.exporter.wrote_xmp.connect(partial(notices.say, topic="export", action=undo))
        self.devices.failed.connect(partial(notices.warn, topic="device"))
        self.tastes.failed.connect(partial(notices.warn, topic="taste"))
        self.editor.changed.connect(self._name_broken_xmp)
        self.exporter.failed.connect(self._export_failed)
        self.exporter.lane.idle.connect(self._exports_over)

    def _restore(self) -> None:
        preferences = self.preferences
        if not self.restoreGeometry(QByteArray.fromBase64(preferences.get("geometry", "").encode())):
            self.resize(self.screen().availableSize() * 0.9)
        with suppress(ValueError):
            self.session.photos.working_aspect = aspects.tidy(preferences.get("aspect", aspects.ORIGINAL))
        with suppress(ValueError):
            self.display.set(guide=Guide(preferences.get("guide", "")))
        self.session.changed.connect(lambda: preferences.set("aspect", self.session.photos.working_aspect))
        self.display.changed.connect(lambda: preferences.set("guide", self.display.look.guide.value))

    def _show_panels(self) -> None:
        # Shown before any decoding starts, so that the photo is decoded once, for the room it will have.
        self.side_panel.show()
        self.filmstrip.show()

    def _show_photo(self) -> None:
        if path := self.session.path:
            self.setWindowTitle(f"{path.name.replace('[*]', '[*][*]')} – Recomposer")
        self.display.set(drawing=None, spotlight=None)

    def _name_broken_xmp(self) -> None:
        error = self.editor.broken_xmp.get(self.session.path) if self.session.path and self.editor.study else None
        message = f"{error}. The photo is shown without its crop." if error else None
        if message != self._broken_xmp:
            self._broken_xmp = message
            self.stage.notices.clear("xmp")
            if message:
                self.stage.notices.warn(message, "xmp")

    def _export_failed(self, message: str) -> None:
        self._quit_after_export = False  # or the message would never be read
        self.stage.notices.clear("export")
        self.stage.notices.warn(message)

    def _exports_over(self) -> None:
        if self._quit_after_export:
            self._quit_after_export = False
            self.close()

    def _quit_anyway(self) -> None:
        self._quit_unsaved = True
        self.close()


def _local_files(data: QMimeData) -> list[Path]:
    """Sidecars and videos that come along with photos are passed over, as they are in a folder."""
    paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
    return [path for path in paths if path.suffix.lower() in PHOTO_SUFFIXES or path.is_dir()] or paths
