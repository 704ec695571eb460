from dataclasses import replace
from threading import Semaphore

import pytest
from PIL import Image
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QApplication, QComboBox, QLineEdit, QWidget

from engine import Crop
from engine.batch import Failure, Item, Plan, Recipe, Target
from engine.edits import State, Uncropped
from engine.lightroom import read_settings, write_crop
from recomposer_app import reframing
from recomposer_app.batch import form
from recomposer_app.batch.choice import Choice
from recomposer_app.thumbnails import KEPT


def test_the_doubtful_come_first_with_their_doubt_in_words(photographer, shoot):
    photographer.review(shoot, "1:1", doubtful=("b.jpg", "d.jpg"))
    assert photographer.cells == ["b.jpg: Cuts a face.", "d.jpg: Cuts a face.", "a.jpg: Suggested", "c.jpg: Suggested"]
    assert photographer.page.details.name.text() == "b.jpg"
    assert photographer.page.tabs.tabText(0) == "1:1  ·  2 doubtful"
    photographer.press("Return")
    assert photographer.page.tabs.tabText(0) == "1:1  ·  1 doubtful"


def test_a_shoot_is_reviewed_and_delivered_from_the_keyboard(photographer, shoot):
    photographer.review(shoot, "1:1", "4:5")
    photographer.press("Return", "2", "Right", "0", "Right", "Del")
    assert photographer.cells == [
        "a.jpg: Accepted", "b.jpg: Chosen by you", "c.jpg: Whole frame, with borders", "d.jpg: Skipped",
    ]  # fmt: skip
    photographer.press("Ctrl+Right")
    assert {cell.split(": ")[1] for cell in photographer.cells} == {"Suggested"}
    photographer.press("Ctrl+E")
    out = shoot / "Recomposed"
    sizes = {path.name: Image.open(path).size for path in (out / "1x1").iterdir()}
    assert sizes == {"a.jpg": (240, 240), "b.jpg": (240, 240), "c.jpg": (600, 600)}
    assert len(list((out / "4x5").iterdir())) == 4
    assert photographer.run.counts.text() == "7 crops written  ·  1 crop skipped"


def test_closing_the_window_loses_no_decision_and_the_editor_shows_them(photographer, user, shoot):
    user.open(shoot)
    photographer.review(shoot, "1:1")
    photographer.press("Alt+Shift+Left", "Alt+-", "Return", "Del")
    mine = photographer.grid.choice_at(0).crop
    assert photographer.window.close()
    assert (user.session.aspect, user.session.crop) == ("1:1", mine)
    assert photographer.saved(shoot / "a.jpg", "1:1")[0].state is State.EDITED
    user.restart()
    photographer.review(shoot, "1:1")
    assert photographer.cells[:2] == ["a.jpg: Your crop, accepted", "b.jpg: Skipped"]
    assert photographer.grid.current.crop == mine


def test_a_crop_set_in_the_editor_meanwhile_outlasts_accept_undo_and_paste(photographer, user, shoot):
    user.open(shoot)
    photographer.review(shoot, "1:1")
    photographer.press("2")
    mine = Crop(0.1, 0.1, 0.5, 0.7)
    user.session.set_crop(mine, "Move")
    photographer.press("Ctrl+Z", "Right", "Ctrl+C", "Ctrl+A", "Ctrl+V")
    assert "Kept your own crop on 1 photo" in photographer.page.notices.texts[0]
    photographer.press("Return")
    framing, _ = photographer.saved(shoot / "a.jpg", "1:1")
    assert (framing.crop, framing.state) == (mine, State.EDITED)


def test_a_crop_is_copied_to_the_selection_and_undone_as_one(photographer, shoot, picture):
    picture("c.jpg", size=(400, 600))
    photographer.review(shoot, "1:1")
    before = [photographer.grid.choice_at(row).crop for row in range(4)]
    photographer.press("Alt+Shift+Left", "Ctrl+C", "Shift+Right", "Shift+Right", "Ctrl+V")
    a, b, upright, d = (photographer.grid.choice_at(row) for row in range(4))
    assert (b.crop, d.crop) == (a.crop, before[3])
    assert upright.crop.pixel_size(upright.size) == (240, 240)
    assert upright.crop.centre == pytest.approx(a.crop.centre)
    assert b.ruling.framing.state is State.ACCEPTED  # a copy is no new evidence of taste
    photographer.press("Ctrl+Z")
    assert [photographer.grid.choice_at(row).crop for row in range(4)] == [a.crop, *before[1:]]
    assert photographer.saved(shoot / "b.jpg", "1:1") == (None, None)


def test_undo_goes_back_to_the_photo_and_takes_a_run_of_nudges_as_one(photographer, shoot):
    photographer.review(shoot, "1:1", "4:5", doubtful=("a.jpg",))
    photographer.press("Alt+Right", "Alt+Right", "Alt+Down")
    nudged = photographer.grid.current.crop
    photographer.press("End", "Ctrl+Right", "Ctrl+Z")
    assert (photographer.grid.target, photographer.grid.current.words) == ("1x1", "Cuts a face.")
    photographer.press("Ctrl+Shift+Z")
    assert photographer.grid.current.crop == nudged


def test_a_second_press_brings_a_skipped_photo_back(photographer, shoot):
    photographer.review(shoot, "1:1")
    photographer.press("3", "Del")
    assert photographer.saved(shoot / "a.jpg", "1:1")[1] is Uncropped.SKIP
    photographer.press("Left", "Del")
    choice = photographer.grid.current
    assert (choice.words, choice.crop) == ("Chosen by you", choice.pick.suggestions[2].crop)


def test_the_mouse_resizes_the_crop_in_the_large_photo_and_keeps_its_aspect(photographer, shoot):
    photographer.review(shoot, "4:5")
    loupe, before = photographer.page.details.loupe, photographer.grid.current
    small = loupe.size()
    photographer.press("E")
    assert loupe.width() > small.width() and loupe.height() > small.height()
    corner = loupe.camera(before).frame(before.crop).bottomRight()
    QTest.mousePress(loupe, Qt.MouseButton.LeftButton, pos=corner.toPoint())
    QTest.mouseMove(loupe, (corner + QPointF(40, 5)).toPoint())
    QTest.mouseRelease(loupe, Qt.MouseButton.LeftButton, pos=(corner + QPointF(40, 5)).toPoint())
    after = photographer.grid.current
    assert after.crop.width > before.crop.width
    assert after.crop.ratio(after.size) == pytest.approx(0.8)
    assert after.words == "Your crop"


def test_an_adjusted_crop_is_scored(photographer, shoot, recomposer):
    photographer.review(shoot, "1:1")
    facts = photographer.page.details.facts
    assert facts.text().endswith("crop score 4.0")
    photographer.press("Alt+Shift+Up", "Alt+-")
    (score,) = recomposer.analyze(shoot / "a.jpg").score([photographer.grid.current.crop])
    assert facts.text().endswith(f"crop score {score:.1f}")


def test_the_next_doubtful_photo_may_be_at_another_aspect(photographer, shoot):
    photographer.review(shoot, "1:1", "4:5", doubtful=("c.jpg",))
    photographer.press("Return", "D")
    assert (photographer.grid.target, photographer.grid.current.path.name) == ("4x5", "c.jpg")
    photographer.press("Return", "D")
    assert photographer.page.notices.texts == ["No doubtful photo is left."]


@pytest.mark.parametrize(("key", "state", "words"), [("Del", "Skipped", "skip"), ("0", "With borders", "borders")])
def test_the_editor_shows_a_skip_or_borders_and_takes_them_back(photographer, user, shoot, key, state, words):
    user.open(shoot)
    user.press("Alt+3")
    cropped = user.window.filmstrip.grab().toImage()
    photographer.review(shoot, "1:1")
    photographer.press(key)
    user.return_to_window()
    assert user.window.statusBar().place.text().startswith(state) and words in user.panel.uncropped.words.text()
    assert user.window.filmstrip.grab().toImage() != cropped
    user.click(user.panel.uncropped.button)
    assert photographer.saved(shoot / "a.jpg", "1:1")[1] is None and not user.panel.uncropped.isVisible()
    assert photographer.cells[0] == "a.jpg: Suggested"


def test_a_pasted_crop_stays_inside_the_lightroom_crop(photographer, tmp_path):
    def choice(proposal):
        return Choice(proposal, proposal.picks["1x1"], photographer.user.session.photos.edits_of(proposal.identity))

    within = Crop(0.55, 0.2, 0.9, 0.7, 3.0)
    model = choice(photographer.made_up(tmp_path / "a.jpg"))
    crop = choice(photographer.made_up(tmp_path / "b.jpg", within=within)).crop_like(model)
    assert reframing.lies_in(within, crop, (600, 400))
    assert crop.ratio((600, 400)) == pytest.approx(1)


@pytest.mark.parametrize("replaces", [False, True])
def test_a_lightroom_crop_stays_in_xmp_unless_the_user_asks(photographer, shoot, tmp_path, replaces):
    theirs, photo = Crop(0.1, 0.2, 0.9, 0.7), tmp_path / "a.jpg"
    write_crop(shoot / "a.jpg", theirs, photo)
    photographer.open(photo)
    photographer.choose("1:1")
    photographer.form.output.setCurrentText(form.XMP)
    photographer.form.replace_crops.setChecked(replaces)
    photographer.click(photographer.setup.review_button)
    photographer.press("Alt+-", "Return")
    shown = photographer.grid.current
    assert shown.words == ("Your crop, accepted" if replaces else "Your Lightroom crop stays")
    assert (photographer.saved(photo, "1:1")[0] is not None) == replaces
    photographer.press("Ctrl+E")
    written = read_settings(tmp_path / "Recomposed" / "1x1" / "a.jpg").crop
    assert written.box == pytest.approx(shown.crop.box, abs=0.005)
    assert written.ratio(shown.size) == pytest.approx(1 if replaces else 2.4, abs=0.02)


def test_the_review_is_usable_while_proposals_arrive(photographer, shoot, monkeypatch):
    gate = Semaphore(2)

    def propose(recomposer, plan, control):
        a, b, c, d = (item.path for item in plan.items)
        doubtful = photographer.made_up(c, doubts=("Cuts a face.",))
        for found in (photographer.made_up(a), photographer.made_up(b), doubtful, Failure(d, "it is cut short")):
            gate.acquire(timeout=60)
            yield found

    monkeypatch.setattr("recomposer_app.batch.window.propose", propose)
    photographer.open(shoot)
    photographer.choose("1:1")
    photographer.setup.review_button.click()
    photographer.until(lambda: photographer.page and photographer.page.status.text() == "Proposing crops: 2 of 4")
    photographer.press("Return", wait=False)
    gate.release(2)
    photographer.user.wait()
    assert photographer.cells == ["c.jpg: Cuts a face.", "a.jpg: Accepted", "b.jpg: Suggested"]
    assert photographer.grid.current.path.name == "b.jpg"
    assert photographer.page.trouble.text() == "1 photo cannot be cropped. d.jpg: it is cut short"
    photographer.press("D")
    assert photographer.grid.current.path.name == "c.jpg"


def test_ten_thousand_photos_cost_a_key_press_no_more_than_those_in_view(photographer, shoot, tmp_path, monkeypatch):
    sample = photographer.made_up(tmp_path / "sample.jpg")
    doubted = [{"1x1": replace(sample.picks["1x1"], doubts=("Look.",), gravity=gravity)} for gravity in (1, 4, 2, 3)]
    paths = [tmp_path / f"{number}.jpg" for number in range(10_000)]
    monkeypatch.setattr("recomposer_app.batch.window.propose", lambda *_: iter(()))
    photographer.open(shoot)
    photographer.setup.planned.emit(Plan(tmp_path, Recipe((Target("1:1"),)), tuple(map(Item, paths))), True)
    review = photographer.page.review
    for number, path in enumerate(paths):
        picks = doubted[number % 5 - 1] if number % 5 else sample.picks
        review.add(replace(sample, path=path, identity=replace(sample.identity, path=path), picks=picks))
    assert photographer.grid.paths == [path for first in (2, 4, 3, 1, 0) for path in paths[first::5]]  # gravest first

    looked_at, choice = set(), review.choice
    monkeypatch.setattr(review, "choice", lambda path, target: looked_at.add(path) or choice(path, target))
    photographer.press("End", "Return", "Up", "Alt+Left")
    assert photographer.grid.choice_at(9_999).words == "Accepted"
    assert len(looked_at) < 200
    bar = photographer.grid.verticalScrollBar()
    for step in range(40):
        bar.setValue(bar.maximum() * step // 40)
        photographer.user.wait()
    assert len(photographer.window.thumbnails._found) == KEPT


def test_every_control_has_a_name_for_screen_readers(photographer, shoot):
    photographer.review(shoot, "1:1", "4:5")
    kinds = (QAbstractButton, QComboBox, QAbstractSpinBox, QLineEdit)
    controls = [
        widget
        for widget in photographer.window.findChildren(QWidget)
        if isinstance(widget, kinds) and not isinstance(widget.parent(), QAbstractSpinBox)
    ]
    assert len(controls) > 40
    assert [
        one for one in controls if not (one.accessibleName() or (isinstance(one, QAbstractButton) and one.text()))
    ] == []
    assert QApplication.focusWidget().accessibleName() == "Proposed crops, the doubtful first"
