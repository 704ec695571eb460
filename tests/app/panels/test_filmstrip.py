import os
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from recomposer_app import thumbnails


def test_only_the_thumbnails_in_view_are_read_and_few_are_kept(user, picture, monkeypatch):
    monkeypatch.setattr(thumbnails, "KEPT", 25)
    first = picture("0.jpg", size=(90, 60))
    for number in range(1, 2000):
        os.link(first, first.with_name(f"{number}.jpg"))
    user.open(first.parent)
    strip, paths = user.window.filmstrip, user.session.paths
    assert strip.model().rowCount() == 2000 and set(paths[:10]) <= set(strip.thumbnails.found) <= set(paths[:25])
    user.press("End")
    assert set(paths[-10:]) <= set(strip.thumbnails.found) and len(strip.thumbnails.found) <= 25
    user.click(strip.viewport(), strip.visualRect(strip.model().index(1995)).center())
    assert user.session.index == 1995


def test_a_thumbnail_follows_its_crop_and_state(editing):
    strip = editing.window.filmstrip
    edited = strip.grab().toImage()
    editing.press("Alt+Shift+Left")
    moved = strip.grab().toImage()
    editing.press("Return")
    assert edited != moved != strip.grab().toImage()


def test_a_batch_takes_the_selection_or_else_the_folder(user, picture, monkeypatch):
    sources = []
    monkeypatch.setattr("recomposer_app.window.open_batch", lambda window, photos: sources.append(photos))
    paths = [picture(f"{number}.jpg", size=(90, 60)) for number in range(4)]
    monkeypatch.chdir(paths[0].parents[1])
    user.open(Path("photos"))
    strip = user.window.filmstrip
    user.press("Ctrl+B", "Shift+Right")
    last = strip.visualRect(strip.model().index(3)).center()
    QTest.mouseClick(strip.viewport(), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier, last)
    user.press("Ctrl+B")
    assert user.session.index == 1
    user.press("Right", "Ctrl+B", "Ctrl+A", "Ctrl+B")
    assert sources == [[paths[0].parent], [paths[0], paths[1], paths[3]], [paths[0].parent], paths]
