import pytest
from PySide6.QtWidgets import QMessageBox, QWidget

from engine.taste import Taste, list_tastes, load_taste
from engine.taste.library import save_taste
from recomposer_app.taste import TasteChooser, open_taste_dialog
from recomposer_app.workers import Workers


@pytest.fixture
def dialog(qtbot, recomposer, shoot):
    save_taste(Taste("<b>old", None, 20, 0.7, 0.7))
    qtbot.addWidget(parent := QWidget())
    workers = Workers()
    yield open_taste_dialog(parent, recomposer.with_taste("<b>old"), workers, shoot.folder)
    workers.close()


def answer(parent, verb):
    box = next(box for box in parent.findChildren(QMessageBox) if box.isVisible())
    next(button for button in box.buttons() if verb in button.text()).click()


def test_learning_shows_the_account_and_the_taste_can_be_used(qtbot, dialog, shoot):
    shoot.add_tight(12)
    dialog.lesson.name.setText("mine")
    with qtbot.waitSignal(dialog.lesson.learned, timeout=60_000):
        dialog.lesson.button.click()
    assert "Your style: tighter" in dialog.account.toPlainText() and len(dialog.pairs.shown) == 4
    with qtbot.waitSignal(dialog.chosen) as chosen:
        dialog.use.click()
    assert chosen.args == ["mine"]


def test_replacing_is_asked_first_and_too_few_crops_leave_the_old_taste(qtbot, dialog):
    dialog.lesson.name.setText("<B>OLD")
    dialog.lesson.button.click()
    with qtbot.waitSignal(dialog.lesson.failed, timeout=60_000):
        answer(dialog, "Replace")
    assert dialog.account.toPlainText().startswith("Too few crops") and load_taste("<b>old").crops == 20


def test_closing_stops_the_learning(qtbot, dialog, shoot):
    shoot.add_tight(12)
    dialog.lesson.name.setText("mine")
    with qtbot.waitSignal(dialog.lesson.failed, timeout=60_000):
        dialog.lesson.button.click()
        dialog.reject()
    assert list_tastes() == ["<b>old"]


def test_renaming_the_taste_in_use_follows_it(qtbot, dialog):
    with qtbot.waitSignal(dialog.chosen) as chosen:
        dialog.tastes.currentItem().setText(" new ")
    assert chosen.args == list_tastes() == [dialog.tastes.currentItem().text()] == ["new"]


def test_deleting_the_taste_in_use_goes_back_to_the_default(qtbot, dialog):
    dialog.delete.click()
    assert list_tastes()
    with qtbot.waitSignal(dialog.chosen) as chosen:
        answer(dialog, "Delete")
    assert chosen.args == [None] and not list_tastes()


def test_the_chooser_finds_new_tastes_and_keeps_its_choice(qtbot):
    qtbot.addWidget(chooser := TasteChooser())
    assert chooser.taste is None
    chooser.taste = "from/a/file.json"
    save_taste(Taste("new", None, 20, 0.7, 0.7))
    chooser.refresh()
    assert chooser.taste == "from/a/file.json"
    with qtbot.waitSignal(chooser.chosen) as chosen:
        qtbot.keyClicks(chooser, "n")
    assert chosen.args == ["new"]
