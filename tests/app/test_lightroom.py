"""The crop in a photo's XMP, from opening it to writing a new one."""

import os
import shutil

import pytest
from PySide6.QtCore import QPointF

from engine import Analysis, Crop
from engine.lightroom import read_settings, write_crop
from recomposer_app import reframing
from recomposer_app.reframing import Handle
from recomposer_app.sentences import sentences

HELD = Crop(0.2, 0.2, 0.8, 0.7, 4)
SIDECAR = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:crs="http://ns.adobe.com/camera-raw-settings/1.0/" crs:HasCrop="True" crs:Exposure2012="+1.0"
crs:CropLeft="0.1" crs:CropTop="0.2" crs:CropRight="{right}" crs:CropBottom="0.9" crs:CropAngle="0"/>
</rdf:RDF></x:xmpmeta>"""


@pytest.fixture
def cropped(picture, tmp_path):
    def make(name="a.jpg", crop=HELD, **options):
        write_crop(picture(name), crop, tmp_path / name, **options)
        return tmp_path / name

    return make


@pytest.fixture
def raw(data, tmp_path):
    return shutil.copyfile(data / "formats" / "raw" / "RAW_NIKON_D1.NEF", tmp_path / "IMG.NEF")


def turn(raw, orientation):
    turned = f'xmlns:tiff="http://ns.adobe.com/tiff/1.0/" tiff:Orientation="{orientation}" crs:HasCrop'
    raw.with_suffix(".xmp").write_text(SIDECAR.format(right=0.6).replace("crs:HasCrop", turned))


def is_held(user):
    return reframing.lies_in(user.session.enclosure, user.session.crop, user.session.size)


def test_it_shows_on_opening_whatever_the_last_aspect_and_in_the_filmstrip(editing, cropped):
    paths = [cropped(f"{number}.jpg") for number in range(4)]
    editing.open(*paths)
    assert editing.session.crop.box == pytest.approx(HELD.box, abs=1e-5) and editing.session.crop.angle == 4
    assert editing.session.photos.framing_of(paths[3]).crop == editing.session.crop
    assert "This is the Lightroom crop" in editing.panel.held_crop.words.text()
    editing.press("Alt+4", "Right")
    assert editing.ratio == pytest.approx(0.8) and is_held(editing)
    editing.press("Left")
    editing.restart()  # a look at another aspect was no work on the photo
    assert editing.session.crop == editing.session.enclosure


def test_other_aspects_stay_inside_it_at_its_angle(user, cropped):
    user.open(cropped())
    user.press("Alt+3")
    enclosure = user.session.enclosure
    assert all(reframing.lies_in(enclosure, one.crop, (600, 400)) for one in user.editor.ranking.suggestions)
    user.press("Alt+-", "]", "L", "Shift+L")
    assert is_held(user) and "Release" in user.notices
    user.drag(user.canvas.frame.center(), (-900, 0))
    assert is_held(user) and user.canvas.frame.left() == pytest.approx(user.canvas.camera.frame(enclosure).left())
    user.drag_handle(Handle.BOTTOM_RIGHT, (900, 900))
    user.press("Alt+Shift+Up")
    assert is_held(user) and user.ratio == pytest.approx(1)


def test_releasing_it_is_undone_and_remembered(user, cropped):
    user.open(cropped())
    user.press("Alt+3")
    user.click(user.panel.held_crop.button)
    assert user.session.crop.angle == 0 and not user.session.enclosure
    user.press("Ctrl+Z")
    assert is_held(user)
    user.press("R")
    user.restart()
    assert user.session.crop.angle == 0 and "released" in user.panel.held_crop.words.text()


def test_a_suggestion_that_we_wrote_shows_but_encloses_nothing(user, cropped):
    user.open(cropped(suggested=True))
    assert user.session.crop.angle == 4 and not user.session.enclosure


def test_a_broken_sidecar_is_named_and_a_mended_one_is_noticed(user, picture):
    path = picture()
    path.with_suffix(".xmp").write_text(SIDECAR[:200])
    user.open(path)
    assert str(path.with_suffix(".xmp")) in user.notices and user.editor.ranking.suggestions
    path.with_suffix(".xmp").write_text(SIDECAR.format(right=0.6))
    user.editor.catch_up()
    user.wait()
    assert not user.notices and user.session.crop.right == pytest.approx(0.6)


@pytest.mark.parametrize("orientation", [6, 3])
def test_a_raw_that_is_turned_while_it_is_open_is_shown_turned(user, raw, orientation):
    def shown():
        user.wait()
        user.until(lambda: user.window.stage.pictures.patches[0].image is not user.editor.study.thumbnail)
        whole, thumbnail = user.window.stage.pictures.patches[0].image, user.window.filmstrip.thumbnails.found[raw]
        return user.session.size, user.session.crop, whole.scaled(8, 8), thumbnail

    turn(raw, 1)
    user.open(raw)
    before, file = shown(), user.editor.file
    raw.with_suffix(".xmp").write_text(SIDECAR.format(right=0.7))
    user.window.catch_up()
    user.wait()
    assert user.editor.file == file  # a new crop alone costs no new analysis
    turn(raw, orientation)
    user.window.catch_up()
    after = shown()
    assert user.editor.file != file and after[2] != before[2] and after[3] != before[3]
    user.restart()
    fresh = shown()
    assert (*after[:2], after[3]) == (*fresh[:2], fresh[3])


@pytest.mark.parametrize("others", [3, 30])
def test_a_raw_that_is_turned_further_along_the_filmstrip_turns_there(user, raw, picture, others):
    user.open(*(picture(f"{number}.jpg", (60, 40)) for number in range(others)), raw)
    strip = user.window.filmstrip

    def look():
        bar = strip.horizontalScrollBar()
        for place in (bar.maximum(), 0):
            bar.setValue(place)
            user.wait()
        return strip.thumbnails.found[raw].size()

    wide = look()
    turn(raw, 6)
    user.window.catch_up()
    assert look() == wide.transposed()


def test_the_reasons_for_a_crop_by_hand_speak_of_what_it_shows(user, cropped, monkeypatch):
    user.open(cropped())
    user.press("Alt+3", "Alt+-", "Alt+-")
    asked = []
    monkeypatch.setattr(Analysis, "reasons", lambda _, crop, within=None: asked.append((crop, within)) or ())
    sentences(user.editor)
    assert asked == [(user.session.crop, user.session.enclosure)] and user.session.enclosure
    user.press("R")
    assert asked[-1][1] is None


def test_a_jpeg_gets_a_copy_with_the_crop_which_can_be_taken_back(editing):
    source, crop = editing.session.path, editing.session.crop
    dialog = editing.begin_export()
    assert not dialog.lightroom.isVisible()
    dialog.tabs.setCurrentIndex(1)
    editing.finish_export(dialog)
    copy = source.parent / "Lightroom" / source.name
    assert read_settings(copy).bounds.box == pytest.approx(crop.box, abs=1e-5) and not read_settings(source).crop
    editing.window.menus.actions["Take Back the Crop for Lightroom"].trigger()
    editing.wait()
    assert not copy.exists()


def test_a_format_that_lightroom_cannot_crop_says_so(user, picture):
    user.open(picture("a.png"))
    dialog = user.begin_export()
    dialog.tabs.setCurrentIndex(1)
    assert "not PNG" in dialog.lightroom.meaning.text() and not dialog.export_button.isEnabled()


def test_a_raw_gets_a_sidecar_and_is_rendered_only_when_the_user_says_so(user, raw):
    sidecar = raw.with_suffix(".xmp")
    sidecar.write_text(before := SIDECAR.format(right=0.6))
    user.open(raw)
    user.drag(user.canvas.frame.center() + QPointF(5, 5), (30, 0))
    dialog = user.begin_export()
    user.click(dialog.export_button)
    assert "holds a crop of yours" in user.answer("Cancel") and sidecar.read_text() == before
    dialog.tabs.setCurrentIndex(0)
    user.click(dialog.export_button)
    assert "colour edits" in user.answer("Cancel") and not dialog.destination.exists()
    dialog.tabs.setCurrentIndex(1)
    user.click(dialog.export_button)
    user.answer("Replace")
    settings = read_settings(raw)
    assert settings.bounds.box == pytest.approx(user.session.crop.box, abs=1e-5) and settings.has_colour_edits
    user.window.exporter.undo_xmp()
    user.wait()
    assert sidecar.read_text() == before


def test_an_export_can_keep_the_file_s_date(editing):
    os.utime(editing.session.path, (1e9, 1e9))
    dialog = editing.begin_export()
    dialog.copy.keep_date.setChecked(True)
    destination = dialog.destination
    editing.finish_export(dialog)
    assert destination.stat().st_mtime == 1e9
