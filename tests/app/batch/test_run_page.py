from pathlib import Path
from threading import Event

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLabel, QMessageBox

from engine.batch import BatchError, Outcome, Result, Status, run_batch
from recomposer_app.batch import form
from recomposer_app.batch.counting import time_left


@pytest.fixture
def midway(photographer, shoot, picture, monkeypatch):
    """A real run that is paused before it begins."""
    begun = Event()

    def paused(recomposer, plan, decisions, control, proposals):
        begun.wait(60)
        yield from run_batch(recomposer, plan, decisions, control, proposals)

    monkeypatch.setattr("recomposer_app.batch.window.run_batch", paused)
    photographer.user.open(shoot)
    photographer.open(shoot)
    photographer.setup.write_button.click()
    photographer.until(photographer.run.isVisible)
    photographer.run.pause.click()
    begun.set()
    return photographer


def test_the_editor_works_during_a_pause_and_the_run_then_goes_on(midway, user):
    assert midway.run.headline.text() == "Paused at 0 of 4 photos"
    assert midway.window.windowTitle().startswith("Paused at 0 of 4")
    user.return_to_window()
    user.press("Right", "Alt+3", wait=False)
    user.until(lambda: user.editor.settled)
    assert (user.session.path.name, user.session.aspect) == ("b.jpg", "1:1")
    midway.click(midway.run.pause)
    assert midway.run.headline.text() == "Done: 4 photos"
    assert len(midway.run.sheet.shown) == 4


def test_a_cancelled_run_says_what_is_left(midway):
    midway.click(midway.run.cancel)
    assert midway.run.headline.text() == "Cancelled after 0 of 4 photos"
    assert "4 photos not done" in midway.run.cause.text()


def test_quitting_during_a_run_asks_and_then_stops_it_first(midway, user, shoot):
    assert not user.window.close()
    assert user.window.isVisible() and midway.run.feed.running
    question = midway.window.findChild(QMessageBox)
    next(button for button in question.buttons() if button.text() == "Stop the Batch").click()
    user.until(lambda: not user.window.isVisible())
    assert not (midway.run.feed.running or midway.window.isVisible())
    assert not list(shoot.rglob("*.part"))


def test_quitting_can_be_called_off(midway, user):
    user.window.close()
    question = midway.window.findChild(QMessageBox)
    assert question.defaultButton().text() == "Keep Writing"
    question.defaultButton().click()
    midway.click(midway.run.pause)
    assert user.window.isVisible() and midway.run.headline.text() == "Done: 4 photos"


def test_a_failure_never_looks_like_a_success_and_names_stay_text(photographer, shoot, monkeypatch):
    (shoot / "<b>x.jpg").write_bytes((shoot / "a.jpg").read_bytes()[:900])
    photographer.open(shoot)
    photographer.click(photographer.setup.review_button)
    photographer.click(photographer.page.write_button)
    photographer.user.window.batch()  # coming back from the editor must not sweep the summary away
    assert photographer.run.isVisible()
    assert photographer.run.headline.text() == "1 of 5 photos failed"
    assert [remark.split(":")[0] for remark in photographer.remarks] == ["<b>x.jpg failed"]
    labels = [label for label in photographer.window.findChildren(QLabel) if "<b>" in label.text()]
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}

    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(Path(url.toLocalFile())) or True)
    photographer.click(photographer.run.open_folder)
    photographer.click(photographer.run.open_report)
    assert opened[0] == shoot / "Recomposed"
    assert "<b>x.jpg" in opened[1].read_text(encoding="utf-8-sig")


def test_a_full_disk_stops_the_run_with_that_cause(photographer, shoot, monkeypatch):
    def filling(recomposer, plan, *_):
        yield Outcome(plan.items[0].path, (Result("original", Status.WRITTEN),))
        raise BatchError("the disk is full")

    monkeypatch.setattr("recomposer_app.batch.window.run_batch", filling)
    photographer.open(shoot)
    photographer.click(photographer.setup.write_button)
    assert photographer.run.headline.text() == "Stopped after 1 of 4 photos"
    assert photographer.run.cause.text().startswith("The disk is full")


def test_an_xmp_run_gives_the_steps_in_lightroom_and_can_be_undone(photographer, user, shoot):
    photographer.open(shoot)
    photographer.choose("1:1")
    photographer.form.output.setCurrentText(form.XMP)
    photographer.click(photographer.setup.review_button)
    photographer.press("0")
    assert "XMP cannot hold borders" in photographer.page.notices.texts[0]
    photographer.press("Ctrl+E")
    assert photographer.run.steps.isVisible()
    assert len(list((shoot / "Recomposed").rglob("*.jpg"))) == 4
    photographer.click(photographer.run.undo)
    user.answer("Undo")
    assert photographer.run.headline.text() == "Took back 4 XMP crops"
    assert not list((shoot / "Recomposed").rglob("*.jpg"))


def test_time_left_is_rounded_as_people_say_it():
    assert [time_left(seconds) for seconds in (0, 56, 3599)] == [
        "about 5 s left", "about 1 min left", "about 1 h 0 min left",
    ]  # fmt: skip


def test_a_remark_on_many_photos_is_made_once(photographer, shoot, monkeypatch):
    def noting(recomposer, plan, *_):
        for item in plan.items:
            yield Outcome(item.path, (Result("original", Status.WRITTEN, "JPEG holds 8 bits."),))

    monkeypatch.setattr("recomposer_app.batch.window.run_batch", noting)
    photographer.open(shoot)
    photographer.click(photographer.setup.write_button)
    assert photographer.remarks == ["4 photos: JPEG holds 8 bits."]


def test_a_second_run_finds_nothing_left_to_do(photographer, shoot):
    photographer.open(shoot)
    photographer.click(photographer.setup.write_button)
    photographer.click(photographer.run.back_button)
    photographer.look()
    assert photographer.setup.found.text() == "4 photos"
    photographer.click(photographer.setup.write_button)
    assert photographer.run.headline.text() == "Nothing needed writing"
    assert photographer.run.counts.text().startswith("4 crops already up to date")
