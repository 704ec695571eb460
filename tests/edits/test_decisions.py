from pathlib import Path

import numpy as np
import pytest

from engine import WHOLE, read_photo
from engine.edits import Edits, Framing, Identity, State, Uncropped


@pytest.mark.parametrize(("before", "after"), [(State.SUGGESTED, State.ACCEPTED), (State.EDITED, State.EDITED)])
def test_accepting_a_crop_does_not_hide_whether_it_was_made_by_hand(before, after):
    assert Framing(WHOLE, before).accepted() == Framing(WHOLE, after, done=True)


def test_only_the_user_s_own_crop_at_that_shape_takes_back_a_skip():
    skipped = Edits().left_uncropped("1", Uncropped.SKIP)
    assert skipped.framed("1", Framing(WHOLE)).uncropped == {"1": Uncropped.SKIP}
    assert skipped.framed("2", Framing(WHOLE, State.EDITED)).uncropped == {"1": Uncropped.SKIP}
    assert skipped.framed("1", Framing(WHOLE, State.EDITED)).uncropped == {}


def test_a_crop_comes_back_after_borders():
    edits = Edits().framed("1", Framing(WHOLE, State.EDITED))
    assert edits.left_uncropped("1", Uncropped.BORDERS).left_uncropped("1", None) == edits


@pytest.mark.parametrize(("name", "known"), [("a.NEF", True), ("a.heic", True), ("a.jpg", False)])
def test_a_preview_in_other_tones_is_the_same_photo_but_another_scene_is_not(name, known):
    scene, another = np.random.default_rng(0).integers(0, 256, (2, 160, 3))
    monochrome = np.repeat(255 * (scene.mean(axis=1) / 255) ** 0.6, 3)
    photo, preview, other, flat = (
        Identity(Path(name), (600, 400), pixels.astype(np.uint8).tobytes())
        for pixels in (scene, monochrome, another, 0 * scene)
    )
    assert (photo.matches(preview), photo.matches(other), photo.matches(flat)) == (known, False, False)


@pytest.mark.parametrize("name", ["raw/canon_eos_6d.dng", "heic/iphone_15_pro.heic"])
def test_a_real_photo_is_known_again_at_another_size(data, name):
    path = data / "formats" / name
    assert Identity.of(path, read_photo(path, 256)).matches(Identity.of(path, read_photo(path, 360)))
