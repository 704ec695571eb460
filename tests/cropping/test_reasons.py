import pytest

from engine import WHOLE, Crop

SUBJECT, DISTRACTION = (0.25, 0.25, 0.5, 0.75), (0.875, 0.25, 1, 0.75)


def test_the_score_map_tells_the_subject_from_a_distraction(stage):
    subject, distraction = stage(subject=SUBJECT, distraction=DISTRACTION).reasons(Crop(0, 0, 0.75, 1))
    assert subject.startswith("Holds the subject in the centre")
    assert subject.place.box == pytest.approx(SUBJECT)
    assert distraction == "Leaves out a distraction on the right."
    assert distraction.place.box == pytest.approx(DISTRACTION)


def test_the_larger_thing_is_the_distraction_if_the_map_says_so(stage):
    reasons = stage(subject=DISTRACTION, distraction=SUBJECT).reasons(Crop(0.55, 0, 1, 1))
    assert reasons[0].place.box == pytest.approx(DISTRACTION)
    assert reasons[1].startswith("Leaves out a distraction")


@pytest.mark.parametrize(
    ("crop", "sentence"),
    [
        (WHOLE, "A distraction on the right is still in the frame."),
        (Crop(0.35, 0, 1, 1), "Cuts off a part of the subject that matters."),
        (Crop(0.6, 0, 1, 1), "Leaves out the subject."),
    ],
)
def test_what_is_wrong_with_a_crop_is_said(stage, crop, sentence):
    assert sentence in stage(subject=SUBJECT, distraction=DISTRACTION).reasons(crop)


def test_faces_come_first(stage):
    analysis = stage(faces=[(0.3, 0.3, 0.4, 0.45), (0.6, 0.3, 0.7, 0.45)], subject=SUBJECT)
    assert analysis.reasons(WHOLE)[0] == "Keeps both faces whole."
    assert analysis.reasons(Crop(0, 0, 0.65, 1))[0] == "Cuts through a face on the right."


def test_a_frame_with_no_subject_says_so(stage):
    (reason,) = stage().reasons(Crop(0, 0.3, 0.9, 1))
    assert reason == "No single subject stands out; the crop trims most at the top."
    assert reason.place == Crop(0, 0, 1, 0.3)


@pytest.mark.parametrize("angle", [0, 3])
def test_what_the_photographer_cut_off_is_not_spoken_of(stage, angle):
    theirs = Crop(0.05, 0.05, 0.62, 0.95, angle)
    analysis = stage(faces=[(0.3, 0.3, 0.4, 0.45), (0.75, 0.3, 0.85, 0.45)], subject=SUBJECT, distraction=DISTRACTION)
    for suggestion in analysis.suggest("1:1", within=theirs):
        assert suggestion.reasons[0] == "Keeps the face whole."
        assert max(reason.place.centre[0] for reason in suggestion.reasons) < theirs.right
    assert analysis.reasons(theirs)[0] == "Leaves out the person on the right."


def test_a_trim_is_measured_from_the_photographers_crop(stage):
    (reason,) = stage(subject=DISTRACTION).reasons(Crop(0, 0.3, 0.5, 1), within=Crop(0, 0, 0.5, 1))
    assert reason == "No single subject stands out; the crop trims most at the top."
    assert reason.place.box == pytest.approx((0, 0, 0.5, 0.3))
