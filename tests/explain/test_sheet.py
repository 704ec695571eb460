from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from engine import ATTRIBUTES, PATTERNS, WHOLE, Crop, PhotoError
from engine.explain import write_explanation
from engine.explain.sheet import _sheet

GREEN = (20, 200, 40)


class Sentence(str):
    place = Crop(0.0, 0.0, 0.4, 0.9)


def suggestion(angle=0.0):
    reasons = [
        Sentence("Keeps the subject whole, and a little to the left of the middle."),
        Sentence("Is tidy."),
    ]
    crop = Crop(0.1, 0.2, 0.7, 0.8, angle)
    return SimpleNamespace(crop=crop, score=4.2, reasons=reasons, as_shot=False, warnings=("Too small.",))


@pytest.mark.parametrize("size", [(120, 80), (80, 120), (90, 90), (600, 60), (60, 600), (1, 1)])
def test_any_shape_of_photo_gives_a_page_that_shows_it(analysis_of, tmp_path, size):
    write_explanation(analysis_of(Image.new("RGB", size, GREEN)), suggestion(), tmp_path / "why.png")

    page = Image.open(tmp_path / "why.png")
    assert page.format == "PNG"
    assert 0.5 < page.width / page.height < 2
    assert (np.array(page) == GREEN).all(axis=2).mean() > 0.005


def test_a_turned_crop_is_drawn_turned(analysis, tmp_path):
    write_explanation(analysis, suggestion(), tmp_path / "straight.png")
    write_explanation(analysis, suggestion(5), tmp_path / "turned.png")
    assert (tmp_path / "straight.png").read_bytes() != (tmp_path / "turned.png").read_bytes()


@pytest.mark.parametrize(
    "change",
    [
        {"score": 4.0},
        {"distribution": (0, 0, 0.2, 0.2, 0.6)},
        {"attributes": dict.fromkeys(ATTRIBUTES, 1.0)},
        {"patterns": dict.fromkeys(PATTERNS, 0.0) | {"quadrants": 1.0}},
    ],
)
def test_each_part_of_the_crop_s_report_is_drawn(analysis, change):
    report = analysis.composition(WHOLE)
    plain = _sheet(analysis, suggestion())
    analysis.composition = lambda crop: report if crop == WHOLE else replace(report, **change)
    assert _sheet(analysis, suggestion()) != plain


def test_a_file_is_replaced_only_when_asked(analysis, tmp_path):
    page = tmp_path / "why.png"
    page.write_text("mine")
    with pytest.raises(PhotoError, match="already exists"):
        write_explanation(analysis, suggestion(), page)
    assert page.read_text() == "mine"

    write_explanation(analysis, suggestion(), page, overwrite=True)
    assert Image.open(page).format == "PNG"


def test_the_photo_is_never_replaced(analysis_of, tmp_path):
    photo = tmp_path / "photo.png"
    Image.new("RGB", (60, 40), GREEN).save(photo)
    with pytest.raises(PhotoError, match="original"):
        write_explanation(analysis_of(photo), suggestion(), photo, overwrite=True)
    assert Image.open(photo).size == (60, 40)


def test_a_name_that_is_not_a_pngs_is_refused(analysis, tmp_path):
    with pytest.raises(PhotoError, match=r"why\.jpg.*\.png"):
        write_explanation(analysis, suggestion(), tmp_path / "why.jpg")
    assert not list(tmp_path.iterdir())
