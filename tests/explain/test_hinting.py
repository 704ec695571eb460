import numpy as np
import pytest
from PIL import Image, ImageColor

from engine import WHOLE, Hint
from engine.explain.colours import HINT_COLOUR
from engine.explain.hinting import hinted
from engine.explain.layout import PAPER

GREEN = (20, 200, 40)
PHOTO = Image.new("RGB", (300, 200), GREEN)


def where(picture, colour):
    """(n, 2) x and y of the pixels of this colour."""
    return np.argwhere((np.array(picture) == colour).all(axis=2))[:, ::-1]


def hatching(picture):
    """Grey that is neither the page nor a white line, away from the ghost's edges."""
    pixels = np.array(picture).astype(int)
    grey = (np.ptp(pixels, axis=2) < 10) & (abs(pixels[..., 0] - 110) < 3)
    return np.argwhere(grey[:-1, 1:] & grey[1:, :-1])[:, ::-1]


@pytest.mark.parametrize(
    ("direction", "way"), [("left", (-1, 0)), ("right", (1, 0)), ("up", (0, -1)), ("down", (0, 1))]
)
def test_the_arrow_and_the_unseen_part_are_on_the_side_to_move_to(hint_of, direction, way):
    picture = hinted(PHOTO, hint_of(direction), (400, 400))
    photo = where(picture, GREEN) @ way
    assert (where(picture, ImageColor.getrgb(HINT_COLOUR)) @ way).min() > photo.mean()
    assert np.quantile(hatching(picture) @ way, 0.05) > photo.max()


def test_nothing_is_hatched_for_a_frame_in_the_photo(hint_of):
    assert len(hatching(hinted(PHOTO, hint_of("zoom-in"), (400, 400)))) < 20
    assert len(hatching(hinted(PHOTO, hint_of("zoom-out"), (400, 400)))) > 1000


def test_no_move_leaves_the_photo_bare():
    picture = hinted(PHOTO, Hint(None, 0.0, 0.1, WHOLE, True), (400, 400))
    assert {colour for _, colour in picture.getcolors()} == {GREEN, ImageColor.getrgb(PAPER)}
