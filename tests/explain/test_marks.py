import numpy as np
from PIL import Image

from engine import Crop
from engine.explain.marks import draw_numbers


def marked(places, faces=()):
    picture = Image.new("RGB", (400, 300))
    draw_numbers(picture, places, faces)
    return np.array(picture).any(axis=2)


def test_a_number_lies_on_the_thing_that_it_names():
    rows, columns = np.nonzero(marked([Crop(0.5, 0.2, 0.9, 1.0)]))
    assert abs(columns.mean() - 280) < 3 and abs(rows.mean() - 180) < 3


def test_numbers_hide_neither_a_face_nor_one_another():
    face = Crop(0.4, 0.3, 0.6, 0.6)
    one, two = marked([face], [face]), marked([face, face], [face])
    assert not two[90:180, 160:240].any()
    assert two.sum() > 1.9 * one.sum() > 0
