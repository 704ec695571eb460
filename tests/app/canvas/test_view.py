import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from engine import WHOLE, Crop
from recomposer_app.canvas.explanation import overlay_for
from recomposer_app.canvas.frame import knob_position
from recomposer_app.display import Explain, Look
from recomposer_app.editor import Editor, Ranking
from recomposer_app.reframing import Handle


def test_undo_brings_back_the_crop_from_before_the_drag(editing):
    before = editing.session.crop
    editing.drag_handle(Handle.LEFT, (40, 0))
    dragged = editing.session.crop
    assert dragged.left > before.left and editing.ratio == pytest.approx(1)
    editing.press("Ctrl+Z")
    assert editing.session.crop == before
    editing.press("Ctrl+Shift+Z")
    assert editing.session.crop == dragged


def test_the_score_is_live_and_escape_gives_the_drag_up(editing):
    before = editing.session.crop
    editing.drag(editing.canvas.frame.center(), (90, 30), release=False)
    assert editing.session.crop.left > before.left
    (score,) = editing.editor.study.analysis.score([editing.session.crop])
    assert editing.editor.score == score and editing.panel.score.value.text() == f"{score:.1f}"
    editing.press("Esc")
    QTest.mouseRelease(editing.canvas, Qt.MouseButton.LeftButton)
    assert editing.session.crop == before


def test_changing_photo_in_mid_drag_moves_neither_crop(user, picture):
    user.open(picture("a.jpg"), picture("b.jpg"))
    user.drag_handle(Handle.LEFT, (60, 0), release=False)
    user.press("Right")
    QTest.mouseMove(user.canvas, user.canvas.rect().center())
    QTest.mouseRelease(user.canvas, Qt.MouseButton.LeftButton)
    assert not any(user.session.photos.framing_of(path).is_users for path in user.session.paths)


def test_an_unlocked_drag_makes_a_free_crop_and_keeps_the_square(editing):
    square = editing.session.crop
    editing.press("A")
    editing.drag_handle(Handle.RIGHT, (50, 0))
    assert editing.session.aspect == "free" and editing.ratio > 1.05
    editing.press("Alt+3")
    assert editing.session.crop == square and editing.session.locked


def test_the_round_handle_turns_the_crop_inside_the_photo(editing):
    editing.press("0")
    editing.drag(knob_position(editing.canvas.frame), (60, 0))
    crop = editing.session.crop
    assert crop.angle > 5 and crop.is_inside(editing.session.size) and editing.ratio == pytest.approx(1.5)
    assert {suggestion.crop.angle for suggestion in editing.editor.ranking.suggestions} == {crop.angle}
    editing.press("Ctrl+Z")
    assert editing.session.crop == WHOLE


def test_zooming_in_fetches_real_pixels_and_panning_leaves_the_crop(user, picture):
    user.open(picture(size=(2400, 1600)))
    pictures, crop = user.window.stage.pictures, user.session.crop
    user.until(lambda: pictures.patches[0].image.width() > 600)
    assert pictures.patches[0].image.width() == pytest.approx(user.canvas.camera.fit * 2400, abs=1)
    user.press("Z")
    user.until(lambda: len(pictures.patches) == 2)
    detail = pictures.patches[1]
    assert detail.image.size().toTuple() == detail.region.pixel_size((2400, 1600))
    centre = user.canvas.camera.centre
    user.drag(QPointF(300, 300), (-40, 40), button=Qt.MouseButton.MiddleButton)
    assert user.canvas.camera.centre != centre and user.session.crop == crop


@pytest.mark.parametrize("key", ["H", "S", "P", "Ctrl+Alt+0", "O", "\\", "G"])
def test_each_view_changes_the_picture_and_not_the_crop(editing, key):
    stage, crop = editing.window.stage, editing.session.crop
    editing.until(lambda: stage.pictures.patches[0].image.width() == 600)
    before = stage.grab().toImage()
    editing.press(key)
    assert stage.grab().toImage() != before and editing.session.crop == crop


def test_a_layer_of_the_grid_opens_over_the_photo(editing):
    grid = editing.window.stage.grid
    editing.press("G")
    editing.until(lambda: len(grid.tiles) == 10)
    editing.click(grid, grid.places()[9].center().toPoint())
    assert editing.window.display.explains(Explain.LAYER, 9) and editing.canvas.isVisible()


def test_a_click_while_the_suggestion_arrives_is_no_edit(user, picture, monkeypatch):
    user.open(picture())
    middle, suggested = user.canvas.frame.center().toPoint(), Crop(0.1, 0.1, 0.6, 0.6)
    monkeypatch.setattr(Editor, "_ranking_of", lambda *_: Ranking(user.session.photos.request_for(user.session.path)))
    QTest.mousePress(user.canvas, Qt.MouseButton.LeftButton, pos=middle)
    user.session.photos.offer(user.session.path, suggested)
    QTest.mouseRelease(user.canvas, Qt.MouseButton.LeftButton, pos=middle)
    assert user.session.crop == suggested and not user.session.framing.is_users


def test_a_single_layer_is_headed_by_a_question_not_a_verdict(editing):
    analysis, crop = editing.editor.study.analysis, editing.session.crop
    third, outside = (overlay_for(Look(explain=Explain.LAYER, layer=layer), analysis, crop) for layer in (0, 9))
    assert (third.title, outside.title) == ("Best placed top left?", "Better left out?")
    assert (outside.scale.low, outside.scale.high) == ("1 no", "5 yes")
