import pytest

from engine.edits import aspects

SIZE = (4288, 2848)


@pytest.mark.parametrize(("typed", "tidy"), [(" 8 x 10 ", "8:10"), ("2,39", "2.39:1"), ("Free", "free")])
def test_typed_aspects_are_tidied(typed, tidy):
    assert aspects.tidy(typed) == tidy


def test_spellings_of_one_ratio_share_a_shape():
    assert aspects.shape("8:10", SIZE) == aspects.shape("4:5", SIZE) != aspects.shape("5:4", SIZE)
    assert aspects.shape("original", (600, 400)) == aspects.shape("3:2", (600, 400))


@pytest.mark.parametrize("aspect", ["original", "4:5", "2.39:1"])
def test_swapping_twice_comes_back(aspect):
    assert aspects.swapped(aspect, SIZE) != aspect
    assert aspects.swapped(aspects.swapped(aspect, SIZE), SIZE) == aspect


def test_every_preset_has_the_aspect_of_its_size():
    assert all(aspects.suits(preset, preset.size[0] / preset.size[1]) for preset in aspects.SOCIAL + aspects.SCREEN)
