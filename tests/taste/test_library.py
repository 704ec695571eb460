from dataclasses import replace

import pytest

from engine import Recomposer, TasteError
from engine.cropping.habits import Habits, Pull
from engine.taste import Taste, delete_taste, list_tastes, load_taste, rename_taste
from engine.taste.library import save_taste

VERSION_1 = """{"format": "Recomposer taste", "version": 1,
"habits": {"trust": 0.2, "tightest": 0.4, "pulls": [{"measure": "scale", "target": -0.5, "weight": 0.9}]},
"crops": 50, "before": 0.49, "after": 0.65, "style": ["tighter"]}"""
TASTE = Taste("mine", Habits(0.2, 0.4, (Pull("scale", -0.5, 0.9),)), 50, 0.49, 0.65, ("tighter",))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_opens(tmp_path, encoding):
    (tmp_path / "mine.json").write_text(VERSION_1, encoding)
    assert Recomposer("cpu", taste=str(tmp_path / "mine.json")).taste == TASTE


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (VERSION_1[:90], "damaged"),
        ("", "damaged"),
        ("[1]", "not a Recomposer taste"),
        (VERSION_1 + " " * 70_000, "under 64 KB"),
        (VERSION_1.replace('"version": 1', '"version": 2'), "newer Recomposer"),
        (VERSION_1.replace("0.9", "NaN"), '"weight" must be a number'),
        (VERSION_1.replace("0.9", "1e9"), '"weight" must be a number'),
        (VERSION_1.replace('"scale"', '"mood"'), "'mood' is not a measure"),
        (VERSION_1.replace('"trust"', '"faith"'), '"trust" is missing'),
        (VERSION_1.replace('["tighter"]', "3"), "not a list"),
    ],
    ids=range(10),
)
def test_a_damaged_taste_is_named_with_the_cause_and_can_be_deleted(text, cause):
    save_taste(TASTE)[1].write_text(text)
    with pytest.raises(TasteError, match=rf"mine\.json: .*{cause}"):
        Recomposer("cpu", taste="mine")
    delete_taste("mine")
    assert not list_tastes()


def test_an_unknown_taste_lists_the_known_ones(data_folder, tmp_path):
    with pytest.raises(TasteError, match="none is saved yet"):
        load_taste("x" * 5000)
    assert not data_folder.exists()
    save_taste(TASTE)
    with pytest.raises(TasteError, match="no taste named “yours”: there are “mine”"):
        load_taste("yours")
    with pytest.raises(TasteError, match=r"gone\.json: no such file"):
        load_taste(tmp_path / "gone.json")


@pytest.mark.parametrize("name", ["../up", "a:b\\c", ".hidden", "..", "CON", "<b>=1", "100%2F", "a.json", "婚" * 50])
def test_an_odd_name_stays_a_name(data_folder, name):
    _, file = save_taste(replace(TASTE, name=name))
    assert file.parent == data_folder / "tastes" and file.stem != "CON"
    assert list_tastes() == [name] and load_taste(name) == replace(TASTE, name=name)


@pytest.mark.parametrize("name", ["", "  ", "a\0b", "x" * 51, "\udcff"])
def test_an_impossible_name_is_refused(name):
    with pytest.raises(TasteError, match="1 to 50 printable"):
        save_taste(replace(TASTE, name=name))


def test_neither_saving_nor_renaming_replaces_a_taste_unasked():
    save_taste(TASTE)
    save_taste(replace(TASTE, name="other", crops=11))
    with pytest.raises(TasteError, match="already"):
        save_taste(replace(TASTE, name=" MINE ", crops=12))
    with pytest.raises(TasteError, match="already"):
        rename_taste("other", "Mine")
    assert rename_taste("mine", "Mine") == "Mine"
    assert {name: load_taste(name).crops for name in list_tastes()} == {"Mine": 50, "other": 11}
