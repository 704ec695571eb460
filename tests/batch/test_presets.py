import pytest

from engine import Crop, Steering
from engine.batch import PresetError, Recipe, Target, delete_preset, has_preset, list_presets, load_preset, save_preset
from engine.edits import data_folder

VERSION_1 = """{"version": 1, "presets": {"Café": {
  "targets": [{"aspect": "4:5", "follow_photo": true, "size": [1080, 1350]}], "long_edge": null, "web": true,
  "steering": {"keep": {"left": 0.1, "top": 0.2, "right": 0.5, "bottom": 0.9, "angle": 0.0}, "scale": 0.8}}}}"""
RECIPE = Recipe((Target("4:5", True, (1080, 1350)),), web=True, steering=Steering(Crop(0.1, 0.2, 0.5, 0.9), scale=0.8))


def store(text, encoding="utf-8"):
    data_folder().mkdir(parents=True)
    (data_folder() / "presets.json").write_text(text, encoding)


def test_a_preset_is_saved_listed_replaced_and_deleted():
    built_in = list_presets()
    save_preset("client/<b>", Recipe())
    save_preset("Client/<b>", RECIPE)
    assert list_presets() == ["Client/<b>", *built_in]
    assert load_preset("client/<B>") == RECIPE
    delete_preset("Client/<b>")
    with pytest.raises(PresetError, match="no preset named"):
        load_preset("Client/<b>")


def test_social_presets_are_for_the_web_and_prints_follow_the_photo():
    post, paper = load_preset("portrait post"), load_preset("print 8x10 in")
    assert (post.web, post.targets[0].size) == (True, (1080, 1350))
    assert (paper.targets[0].aspect_for((3, 2)), paper.long_edge, paper.ppi) == ("5:4", 3000, 300)
    with pytest.raises(PresetError, match="built in"):
        save_preset("Portrait post", RECIPE)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_opens(encoding):
    store(VERSION_1, encoding)
    assert load_preset("Café") == RECIPE


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [('"web": true', '"web": "no"', "web"), ('"web"', '"wbe"', "no setting 'wbe'"), ("0.8", "8", "scale")],
)
def test_a_damaged_preset_names_the_cause_and_costs_no_other(old, new, cause):
    store(VERSION_1.replace(old, new))
    with pytest.raises(PresetError, match=cause):
        load_preset("Café")
    save_preset("Other", RECIPE)
    assert (list_presets()[:2], load_preset("Other")) == (["Café", "Other"], RECIPE)


@pytest.mark.parametrize("text", [VERSION_1[:-5], "[]", VERSION_1.replace('"version": 1', '"version": 2')])
def test_a_file_that_cannot_be_read_is_not_written_over(text):
    store(text)
    with pytest.raises(PresetError, match=r"presets\.json"):
        save_preset("Other", RECIPE)
    assert (data_folder() / "presets.json").read_text("utf-8") == text


def test_a_presets_taste_file_is_found_from_any_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.json").touch()
    save_preset("Mine", Recipe(taste="mine.json"))
    assert load_preset("Mine").taste == str(tmp_path / "mine.json")


@pytest.mark.parametrize("spelling", ["4x6 Café", "4×6  CAFÉ", "4×6 Cafe\u0301"])
def test_every_spelling_that_would_replace_a_preset_counts_as_taken(spelling):
    assert not has_preset(spelling)
    save_preset("4×6 Café", Recipe())
    assert has_preset(spelling)
    count = len(list_presets())
    save_preset(spelling, Recipe())
    assert len(list_presets()) == count
