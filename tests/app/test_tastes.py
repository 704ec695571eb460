import math

import pytest
from PySide6.QtWidgets import QDialog

from engine.cropping.habits import Habits, Pull
from engine.edits import data_folder
from engine.taste import Taste
from engine.taste.library import save_taste
from recomposer_app.taste import TasteChooser


@pytest.fixture
def tight(user):
    save_taste(Taste("Tight", Habits(0.2, 0.4, (Pull("scale", math.log(0.5), 5.0),)), 50, 0.6, 0.8))
    return data_folder() / "tastes" / "Tight.json"


def choose(user, name):
    user.until(lambda: user.panel.findChild(TasteChooser))
    chooser = user.panel.findChild(TasteChooser)
    chooser.setCurrentIndex(chooser.findData(name))
    chooser.activated.emit(chooser.currentIndex())
    user.wait()


def test_a_taste_ranks_again_at_once_leaves_the_user_s_crops_and_is_remembered(tight, editing):
    mine = editing.session.framing
    editing.press("Alt+4")
    default = editing.session.crop
    choose(editing, "Tight")
    tighter = editing.session.crop
    assert tighter.area < default.area
    assert editing.editor.score == pytest.approx(editing.editor.suggestion.score, abs=1e-3)
    editing.press("Alt+3")
    assert editing.session.framing == mine
    editing.recomposer.taste = None
    editing.restart()
    editing.press("Alt+4")
    assert editing.session.crop == tighter


@pytest.mark.parametrize("spoil", [lambda path: path.unlink(), lambda path: path.write_text("{")])
def test_a_lost_taste_is_named_and_the_default_used(tight, editing, spoil):
    choose(editing, "Tight")
    spoil(tight)
    editing.restart()
    assert "in place of “Tight”" in editing.notices and editing.recomposer.taste is None and editing.editor.ranking


def test_the_dialog_chooses_for_the_window(tight, editing):
    editing.press("Ctrl+T")
    dialog = editing.window.findChild(QDialog)
    dialog.tastes.setCurrentRow(1)
    editing.click(dialog.use)
    editing.until(lambda: editing.panel.findChild(TasteChooser))
    assert editing.recomposer.taste.name == editing.panel.findChild(TasteChooser).taste == "Tight"
