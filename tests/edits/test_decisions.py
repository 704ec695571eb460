import pytest

from engine import WHOLE
from engine.edits import Edits, Framing, State, Uncropped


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
