import numpy as np
import pytest
from PIL import Image, ImageDraw
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from engine import Crop
from recomposer_app.canvas.frame import handle_position
from recomposer_app.panels.export_dialog import ExportDialog
from recomposer_app.theme import apply_theme
from recomposer_app.window import Window

PATIENCE_MS = 60_000


@pytest.fixture
def picture(tmp_path):
    """Draws a sky, a ground and a ball into tmp_path/photos."""

    def draw(name="a.jpg", size=(600, 400), ball=(0.3, 0.6), tilt=0.0):
        width, height = size
        y, x = np.mgrid[:height, :width]
        is_sky = y - height * 0.45 < np.tan(np.radians(tilt)) * (x - width / 2)
        image = Image.fromarray(np.where(is_sky[..., None], (170, 200, 235), (40, 80, 50)).astype(np.uint8))
        if ball:
            ImageDraw.Draw(image).circle((ball[0] * width, ball[1] * height), min(size) / 9, fill=(220, 40, 30))
        path = tmp_path / "photos" / name
        path.parent.mkdir(exist_ok=True)
        image.save(path)
        return path

    return draw


class User:
    """Works the real window with keys and the mouse."""

    def __init__(self, qtbot, recomposer, folder):
        self.qtbot, self.recomposer, self.folder = qtbot, recomposer, folder
        self.windows, self.device = [], "cpu"

    def start(self):
        self.window = window = Window(self.recomposer, self.folder, self.device)
        self.windows.append(window)
        self.session, self.editor, self.canvas = window.session, window.editor, window.stage.canvas
        self.panel = window.side_panel
        window.resize(1100, 700)
        window.show()
        self.return_to_window()

    def return_to_window(self):
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)

    def restart(self):
        paths = self.session.paths
        assert self.window.close()
        self.start()
        self.open(*paths)

    def open(self, *paths):
        self.window.opener.open(list(paths))
        self.wait()

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def wait(self):
        QApplication.processEvents()
        self.until(lambda: not self.window.workers.busy)

    def press(self, *keys, wait=True):
        for key in keys:
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(key))
            if wait:
                self.wait()

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def click(self, widget, at=None):
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=at or widget.rect().center())
        self.wait()

    def drag(self, start, by, *, release=True, button=Qt.MouseButton.LeftButton):
        end = (start + QPointF(*by)).toPoint()
        QTest.mousePress(self.canvas, button, pos=start.toPoint())
        QTest.mouseMove(self.canvas, end)
        self.canvas.repaint()
        if release:
            QTest.mouseRelease(self.canvas, button, pos=end)
            self.wait()

    def drag_handle(self, handle, by, **options):
        self.drag(handle_position(self.canvas.frame, handle), by, **options)

    def begin_export(self):
        self.press("Ctrl+E")
        return next(dialog for dialog in self.window.findChildren(ExportDialog) if dialog.isVisible())

    def finish_export(self, dialog):
        self.click(dialog.export_button)
        self.return_to_window()

    def answer(self, text):
        box = next(box for box in QApplication.topLevelWidgets() if isinstance(box, QMessageBox) and box.isVisible())
        question = box.text()
        self.click(next(button for button in box.buttons() if button.text().replace("&", "") == text))
        return question

    @property
    def notices(self):
        return "\n".join(self.window.stage.notices.texts)

    @property
    def remarks(self):
        return [remark.text() for remark in self.panel.remarks.shown]

    @property
    def ratio(self):
        return self.session.crop.ratio(self.session.size)


@pytest.fixture(scope="session")
def themed(qapp):
    apply_theme(qapp)


@pytest.fixture
def user(qtbot, themed, recomposer, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    user = User(qtbot, recomposer, tmp_path / "data")
    user.start()
    yield user
    for window in user.windows:
        window.workers.close()
        window.store.close()
        window.hide()
        window.deleteLater()
    recomposer.taste = None


@pytest.fixture
def editing(user, picture):
    """A user with one photo open, at a square crop of their own that has room to move."""
    user.open(picture())
    user.press("Alt+3")
    user.session.set_crop(Crop(0.3, 0.2, 0.7, 0.8), "Move")
    user.wait()
    return user
