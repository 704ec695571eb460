"""A photographer's day, from opening to quitting."""

import sqlite3
import threading
from contextlib import closing

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QMenu, QMessageBox, QPushButton

from engine import Analysis, Recomposer
from engine.edits import State


def test_opening_a_photo_shows_its_best_crop(user, picture):
    user.open(picture())
    best = user.editor.study.analysis.suggest()[0]
    assert user.session.crop == best.crop and user.panel.suggestions.cards[0].current
    assert set(best.reasons) <= set(user.remarks)
    assert "a.jpg" in user.window.statusBar().facts.text()


def test_the_empty_window_offers_the_sample(user):
    buttons = {button.text(): button for button in user.window.stage.welcome.findChildren(QPushButton)}
    user.click(buttons["Try the Sample"])
    assert user.session.path.name == "sample.jpg" and user.editor.ranking.suggestions


def drop(user, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(user.window, QDragEnterEvent(QPointF(200, 200), *how))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(200, 200), *how))
    user.wait()


def test_dropped_photos_of_any_format_open_without_their_sidecars(user, picture):
    paths = [picture("a.AVIF"), picture("b.jpg")]
    (sidecar := paths[0].with_name("c.xmp")).touch()
    drop(user, sidecar, *paths)
    assert user.session.paths == paths and user.editor.ranking


def test_a_dropped_folder_fills_the_filmstrip_and_is_in_the_recent_list(user, picture):
    paths = [picture("R&D 2.jpg"), picture("R&D 10.png")]
    drop(user, paths[0].parent)
    assert user.session.paths == paths
    user.press("Right")
    user.window.close()
    user.start()
    user.window.menus.recent.aboutToShow.emit()
    user.window.menus.recent.actions()[0].trigger()
    user.wait()
    assert user.session.paths == paths and user.session.index == 1


def test_choosing_an_aspect_and_a_suggestion(user, picture):
    user.open(picture())
    user.press("Alt+4", "2")
    assert user.session.crop == user.editor.ranking.suggestions[1].crop and user.ratio == pytest.approx(0.8)
    user.click(user.panel.suggestions.cards[0])
    assert user.session.crop == user.editor.ranking.suggestions[0].crop
    user.press("X")
    assert user.ratio == pytest.approx(1.25)


def test_typing_an_aspect(user, picture):
    user.open(picture())
    user.press("T")
    user.type("0:5")
    user.press("Return")
    assert "'0:5' is not an aspect" in user.notices and user.session.aspect == "original"
    user.type("7x5")
    user.press("Return")
    assert user.ratio == pytest.approx(1.4) and user.session.framing.state is State.SUGGESTED


def test_nudging_and_undoing(editing):
    before = editing.session.crop
    editing.press("Alt+Right", "Alt+Shift+Up")
    assert editing.session.crop.left > before.left and editing.session.crop.top < before.top
    editing.press("Ctrl+Z")
    assert editing.session.crop == before


def test_enter_accepts_and_the_next_photo_is_ready(user, picture):
    user.open(picture("a.jpg"), picture("b.jpg", ball=(0.7, 0.6)))
    user.press("Alt+3")
    user.press("Return", wait=False)
    assert user.session.photos.framing_of(user.session.paths[0]).state is State.ACCEPTED
    assert user.session.index == 1 and user.editor.ranking and user.ratio == pytest.approx(1)


def test_crops_and_aspect_are_there_after_a_restart(editing):
    crop = editing.session.crop
    editing.press("Alt+6", "Alt+3")
    editing.restart()
    assert (editing.session.aspect, editing.session.crop) == ("1:1", crop)


def test_crops_are_there_after_a_crash(editing):
    path, crop = editing.session.path, editing.session.crop
    editing.start()
    editing.open(path)
    assert editing.session.crop == crop


def test_a_crop_stays_with_its_picture_and_not_its_file_name(editing, picture):
    crop = editing.session.crop
    picture(ball=(0.8, 0.3))
    editing.open(editing.session.path)
    assert not editing.session.framing.is_users
    picture()
    editing.restart()
    assert editing.session.crop == crop


def test_a_slow_photo_never_shows_under_the_next_one_s_name(user, picture, monkeypatch):
    slow, quick = picture("a.jpg", size=(400, 600)), picture("b.jpg")
    gate, analyze = threading.Event(), Recomposer.analyze
    monkeypatch.setattr(
        Recomposer, "analyze", lambda self, path: (path == quick or gate.wait(60)) and analyze(self, path)
    )
    user.window.opener.open([slow, quick])
    user.until(lambda: user.session.paths)
    user.press("Right", wait=False)
    user.until(lambda: user.editor.ranking)
    gate.set()
    user.wait()
    assert user.editor.study.analysis.size == user.session.size == (600, 400)


def test_slow_work_stays_off_the_ui_thread(user, picture, monkeypatch):
    threads = {}

    def watch(owner, name):
        real = getattr(owner, name)

        def watched(*arguments, **options):
            threads.setdefault(name, set()).add(threading.current_thread())
            return real(*arguments, **options)

        monkeypatch.setattr(owner, name, watched)

    for owner, name in ((Recomposer, "analyze"), (Recomposer, "export"), (Analysis, "suggest")):
        watch(owner, name)
    user.open(picture())
    user.press(".")
    user.finish_export(user.begin_export())
    assert len(threads) == 3 and threading.main_thread() not in set().union(*threads.values())


@pytest.mark.parametrize("content", [b"", b"not a picture", None])
def test_a_bad_file_is_named_and_the_others_still_open(user, picture, content):
    good = picture()
    bad = good.with_name("<b>bad.jpg")
    if content is not None:
        bad.write_bytes(content)
    user.open(bad, good)
    label = user.window.stage.message.text
    assert label.isVisible() and label.textFormat() == Qt.TextFormat.PlainText
    assert label.text() == f"{bad}: {user.editor.error.cause}"
    user.press("1", "L", "X", "Z", "Ctrl+Z", "Ctrl+E", "Return", "Right")
    assert user.session.path == good and user.editor.ranking


def test_an_empty_folder_says_so_and_closes_nothing(editing, tmp_path):
    (empty := tmp_path / "empty").mkdir()
    editing.open(empty)
    assert f"{empty}: This folder holds no" in editing.notices and editing.editor.study


def test_quitting_asks_when_crops_could_not_be_saved(editing):
    with closing(sqlite3.connect(editing.window.store.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        editing.press("Alt+Right")
        assert "locked" in editing.notices
        assert not editing.window.close()
        assert "could not be saved" in editing.answer("Cancel")
    crop = editing.session.crop
    editing.restart()
    assert editing.session.crop == crop


def test_no_key_is_taken_twice_and_every_button_has_a_name(editing):
    window = editing.window
    actions = {action for menu in window.menuBar().findChildren(QMenu) for action in menu.actions()}
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert len(keys) == len(set(keys)) and all(keys)
    buttons = [button for button in window.findChildren(QAbstractButton) if button.isVisible()]
    assert all(button.accessibleName() or button.text() for button in buttons)
    assert window.minimumSizeHint().width() <= 1100 and window.minimumSizeHint().height() <= 700


def test_about_names_the_limits_of_the_weights(user):
    user.press("F1")
    assert "research only" in user.window.findChild(QMessageBox).text()
