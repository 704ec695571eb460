import pytest
from PIL import Image
from PySide6.QtWidgets import QCheckBox, QInputDialog, QScrollArea

from engine.batch import Target, list_presets
from recomposer_app.batch import form

XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:crs="http://ns.adobe.com/camera-raw-settings/1.0/"
{}/></rdf:RDF></x:xmpmeta>"""


@pytest.fixture
def edited_raw(data, shoot):
    raw = shoot / "raw.NEF"
    raw.write_bytes((data / "formats" / "raw" / "RAW_NIKON_D1.NEF").read_bytes())
    raw.with_suffix(".xmp").write_text(XMP.format('crs:Exposure2012="+1.20"'))
    return raw


def test_aspect_review_and_write_are_three_clicks(photographer, user, shoot):
    user.open(shoot)
    user.press("Ctrl+B")
    photographer.open()
    photographer.click(photographer.form.targets.buttons["4:5"])
    assert photographer.setup.found.text() == "4 photos"
    photographer.click(photographer.setup.review_button)
    photographer.click(photographer.page.write_button)
    assert photographer.run.headline.text() == "Done: 4 photos"
    assert not (shoot / "Recomposed" / "original").exists()
    assert sorted(path.name for path in (shoot / "Recomposed" / "4x5").iterdir()) == [
        "a.jpg",
        "b.jpg",
        "c.jpg",
        "d.jpg",
    ]


def test_a_selection_is_written_as_the_settings_say(photographer, shoot, tmp_path):
    photographer.open(shoot / "b.jpg", shoot / "c.jpg")
    photographer.choose("4:5")
    settings = photographer.form
    settings.targets.findChild(QCheckBox).click()
    settings.out.text.setText(str(tmp_path / "prints"))
    settings.copy.format.setCurrentText("PNG")
    settings.size_choice.setCurrentIndex(1)
    settings.long_edge.setValue(100)
    settings.pattern.setText("{n}-{name}")
    photographer.look()
    assert settings.example.text() == "For example 4x5/0001-b.png"
    photographer.click(photographer.setup.write_button)
    written = {path.name: Image.open(path).size for path in (tmp_path / "prints" / "4x5").iterdir()}
    assert written == {"0001-b.png": (100, 80), "0002-c.png": (100, 80)}


def test_stars_and_subfolders_change_the_count(photographer, shoot):
    (shoot / "day 2").mkdir()
    Image.open(shoot / "a.jpg").save(shoot / "day 2" / "e.jpg", xmp=XMP.format('xmp:Rating="4"').encode())
    photographer.open(shoot)
    photographer.form.stars.setCurrentIndex(3)
    assert not photographer.setup.review_button.isEnabled()
    photographer.form.recursive.click()
    photographer.look()
    assert photographer.setup.found.text() == "1 photo  ·  4 with too few stars left out"
    assert photographer.setup.review_button.isEnabled()


def test_what_cannot_be_done_is_said_before_the_start(photographer, shoot):
    photographer.open(shoot)
    setup = photographer.setup
    photographer.form.pattern.setText("{nmae}")
    assert "{nmae}" in setup.caution.text()
    assert not setup.review_button.isEnabled()
    photographer.form.pattern.setText("{name}")
    photographer.form.source.text.setText(str(shoot / "missing"))
    photographer.look()
    assert "missing" in setup.caution.text()
    assert not setup.write_button.isEnabled()


def test_raws_go_to_lightroom_unless_the_user_says_otherwise(photographer, shoot, edited_raw):
    photographer.open(shoot)
    setup, settings = photographer.setup, photographer.form
    assert settings.recipe().writes_xmp(edited_raw)
    assert not settings.recipe().replace_crops
    assert all(steps.isVisible() for steps in setup.steps)
    photographer.window.resize(1256, 680)
    photographer.user.wait()
    assert (photographer.window.width(), setup.findChild(QScrollArea).verticalScrollBar().maximum()) == (1256, 0)

    settings.output.setCurrentText(form.COPIES)
    assert "1 edited RAW" in setup.caution.text()
    assert not settings.recipe().render_edited_raws
    assert settings.render_edited.isVisible()
    settings.render_edited.click()
    assert settings.recipe().render_edited_raws
    assert not setup.caution.isVisible()


def test_raws_at_three_aspects_are_one_click_from_being_delivered(photographer, shoot, edited_raw):
    photographer.open(edited_raw)
    setup, ways = photographer.setup, photographer.setup.raw_aspects
    photographer.choose("4:5", "16:9")
    photographer.click(ways.keep_one)
    assert photographer.form.recipe().targets == (Target("4:5"),) and not ways.isVisible()
    photographer.choose("1:1", "4:5", "16:9")
    assert not setup.write_button.isEnabled() and "edits for 1 RAW" in ways.developing.text()
    photographer.form.size_choice.setCurrentIndex(1)
    photographer.form.long_edge.setValue(100)
    photographer.click(ways.develop)
    photographer.click(setup.write_button)
    assert {path.parent.name for path in shoot.rglob("raw.jpg")} == {"1x1", "4x5", "16x9"}


@pytest.mark.parametrize("opened", [True, False])
def test_the_last_shoot_is_taken_up_as_it_was_left_and_another_is_not(photographer, user, shoot, tmp_path, opened):
    photographer.open(shoot)
    photographer.form.out.text.setText(str(tmp_path / "client"))
    photographer.form.output.setCurrentText(form.COPIES)
    photographer.click(photographer.setup.write_button)
    user.restart()
    photographer.open(*[shoot] * opened)
    photographer.click(photographer.setup.write_button)
    assert photographer.run.headline.text() == "Nothing needed writing"

    photographer.click(photographer.run.back_button)
    settings = photographer.form
    assert not settings.recipe().raws_as_xmp
    settings.stars.setCurrentIndex(3)
    settings.replace_crops.click()
    (other := tmp_path / "other").mkdir()
    photographer.open(other) if opened else settings.source.text.setText(str(other))
    recipe = settings.recipe()
    assert (recipe.min_stars, recipe.replace_crops, recipe.raws_as_xmp) == (0, False, True)
    assert photographer.setup.out == other / "Recomposed"


def test_the_web_shows_jpeg_and_gives_the_chosen_format_back(photographer, shoot):
    photographer.open(shoot)
    copy = photographer.form.copy
    copy.format.setCurrentText("TIFF")
    copy.purpose.setCurrentText("For the web")
    assert copy.format.currentText() == "JPEG" and photographer.form.example.text().endswith(".jpg")
    copy.purpose.setCurrentText("Master")
    assert photographer.form.recipe().format == "tif"


def test_a_named_preset_brings_its_settings_back(photographer, user, shoot):
    photographer.open(shoot)
    presets, settings = photographer.setup.presets, photographer.form
    photographer.choose("1:1", "16:9")
    settings.level.click()
    settings.scale.setCurrentText("70 % of the largest crop")
    mine = settings.recipe()
    photographer.click(presets.save)
    dialog = presets.findChild(QInputDialog)
    dialog.setTextValue("<b>Client")
    dialog.accept()

    presets.chooser.textActivated.emit("Portrait post")
    recipe = settings.recipe()
    assert recipe.targets == (Target("4:5", size=(1080, 1350)),)
    assert recipe.web and recipe.level and recipe.raws_as_xmp
    assert not presets.delete.isEnabled()
    presets.chooser.textActivated.emit("<b>Client")
    assert settings.recipe() == mine
    photographer.click(presets.delete)
    user.answer("Delete")
    assert "<b>Client" not in list_presets()


def test_the_last_settings_come_back_but_not_the_leave_to_replace_crops(photographer, user, shoot):
    user.open(shoot)
    photographer.open(shoot / "a.jpg")
    photographer.choose("16:9")
    photographer.form.replace_crops.click()
    photographer.click(photographer.setup.write_button)
    user.restart()
    photographer.open(shoot)
    recipe = photographer.form.recipe()
    assert (recipe.targets, recipe.replace_crops) == ((Target("16:9"),), False)


def test_settings_stored_by_the_first_version_are_read(photographer, user, shoot):
    user.window.preferences.set(
        "batch/recipe-v1", {"targets": [{"aspect": "5:7", "follow_photo": True}], "quality": 80}
    )
    photographer.open(shoot)
    recipe = photographer.form.recipe()
    assert (recipe.targets, recipe.quality) == ((Target("5:7", follow_photo=True),), 80)
