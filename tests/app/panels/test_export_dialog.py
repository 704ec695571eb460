import threading
from dataclasses import replace

import pytest
from PIL import Image

from engine import Analysis, Crop, Recomposer
from recomposer_app.panels.export_dialog import ExportDialog


def choose(box, text):
    box.setCurrentText(text)
    assert box.currentText() == text


def test_export_writes_the_crop_beside_an_untouched_original(editing):
    source = editing.session.path
    original = source.read_bytes()
    dialog = editing.begin_export()
    choose(dialog.copy.format, "PNG")
    choose(dialog.sizing.choice, "Long edge")
    dialog.sizing.long_edge.setValue(100)
    editing.finish_export(dialog)
    with Image.open(source.with_name("a-1x1.png")) as copy:
        assert (copy.format, copy.size) == ("PNG", (100, 100))
    assert source.read_bytes() == original and "a-1x1.png" in editing.notices
    assert editing.session.framing.done
    assert editing.begin_export().options().long_edge == 100


def test_a_social_preset_is_for_the_web(editing):
    editing.window.menus.actions["Portrait post · 4:5"].trigger()
    editing.wait()
    dialog = editing.begin_export()
    assert dialog.options().web and "Enlarged" in dialog.caution.text()
    choose(dialog.sizing.choice, "Full size")
    assert not dialog.options().web
    choose(dialog.copy.format, "TIFF")
    choose(dialog.sizing.choice, "Portrait post, 1080 × 1350")
    editing.finish_export(dialog)
    with Image.open(editing.session.path.with_name("a-4x5.jpg")) as copy:
        assert copy.size == (1080, 1350) and copy.info["icc_profile"]


def test_a_print_shows_and_writes_its_pixels_per_inch(editing):
    editing.press("0")
    dialog = editing.begin_export()
    sizing = dialog.sizing
    choose(sizing.choice, "Print 4 × 6 in")
    assert "100 pixels per inch" in dialog.result_line.text() and "soft" in dialog.caution.text()
    choose(sizing.unit, "cm")
    assert (sizing.paper_width.value(), sizing.paper_height.value()) == (15.24, 10.16)
    sizing.paper_height.setValue(5.08)
    assert sizing.paper_width.value() == 7.62 and "200 pixels per inch" in dialog.result_line.text()
    sizing.resample.setChecked(True)
    editing.finish_export(dialog)
    with Image.open(editing.session.path.with_name("a-crop.jpg")) as copy:
        assert copy.size == (900, 600) and copy.info["dpi"] == pytest.approx((300, 300))


def test_a_file_is_replaced_only_after_asking(editing):
    existing = editing.session.path.with_name("a-1x1.jpg")
    existing.write_bytes(b"precious")
    dialog = editing.begin_export()
    editing.click(dialog.export_button)
    assert "a-1x1.jpg already exists" in editing.answer("Cancel")
    assert existing.read_bytes() == b"precious" and dialog.isVisible()
    editing.click(dialog.export_button)
    editing.answer("Replace")
    with Image.open(existing) as copy:
        assert copy.size == (240, 240)


@pytest.mark.parametrize(
    ("field", "text", "caution"),
    [
        ("name", "a.jpg", "is the original"),
        ("folder", "missing", "does not exist"),
        ("name", "x" * 300, "too long"),
    ],
)
def test_a_bad_destination_is_refused_in_the_dialog(editing, field, text, caution):
    dialog = editing.begin_export()
    {"name": dialog.name, "folder": dialog.folder.text}[field].setText(text)
    editing.click(dialog.export_button)
    assert caution in dialog.caution.text() and dialog.isVisible()


@pytest.mark.parametrize("succeeds", [True, False])
def test_quitting_waits_for_the_export_and_stays_if_it_fails(editing, monkeypatch, succeeds):
    gate, export, source = threading.Event(), Recomposer.export, editing.session.path
    monkeypatch.setattr(Recomposer, "export", lambda *args, **options: gate.wait(60) and export(*args, **options))
    editing.begin_export().export_button.click()
    assert not editing.window.close() and "Finishing the export" in editing.notices
    if not succeeds:
        source.unlink()
    gate.set()
    editing.until(lambda: not editing.window.exporter.lane.busy)
    assert source.with_name("a-1x1.jpg").exists() == succeeds
    assert editing.window.isVisible() != succeeds
    assert succeeds or f"Not exported. {source}" in editing.notices


@pytest.fixture
def slow_suggestions(monkeypatch):
    """An event that holds suggestions back while it is clear. They then give a crop that no stand-in is."""
    go, real = threading.Event(), Analysis.suggest

    def suggest(*arguments, **options):
        go.wait()
        return [replace(real(*arguments, **options)[0], crop=Crop(0.1, 0.1, 0.3, 0.4))]

    monkeypatch.setattr(Analysis, "suggest", suggest)
    go.set()
    yield go
    go.set()


def test_an_export_asked_for_before_the_suggestions_come_is_of_the_best_one(user, picture, slow_suggestions):
    user.open(picture())
    slow_suggestions.clear()
    user.press("Alt+3", "Ctrl+E", wait=False)
    slow_suggestions.set()
    user.wait()
    (dialog,) = user.window.findChildren(ExportDialog)
    user.finish_export(dialog)
    with Image.open(user.session.path.with_name("a-1x1.jpg")) as copy:
        assert copy.size == (120, 120)


def test_a_waiting_export_is_dropped_with_its_photo(user, picture, slow_suggestions):
    user.open(picture(), picture("b.jpg"))
    slow_suggestions.clear()
    user.press("Alt+3", "Ctrl+E", "Right", "Left", wait=False)
    slow_suggestions.set()
    user.wait()
    assert not user.window.findChildren(ExportDialog)


@pytest.mark.parametrize("tilt", [3.0, None])
def test_an_export_straight_after_level_waits_for_it(editing, monkeypatch, tilt):
    monkeypatch.setattr(Analysis, "tilt", tilt)
    editing.window.menus.actions["Level"].trigger()
    editing.window.menus.actions["Export…"].trigger()
    editing.wait()
    (dialog,) = editing.window.findChildren(ExportDialog)
    editing.finish_export(dialog)
    assert editing.session.framing.done  # only the crop that was exported is
    assert editing.session.crop.angle == (tilt or 0)
