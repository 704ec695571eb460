from dataclasses import dataclass

import pytest

from engine import Crop, Steering
from engine.batch import Origin, propose
from engine.batch.bursts import framed_like

BEFORE, BEST = Crop(0.0, 0.0, 0.5, 0.75), Crop(0.4, 0.0, 1.0, 0.9)


@dataclass
class Seen:
    """An analysis with these faces, in which every crop but the best scores `others`."""

    faces: tuple = ()
    others: float = 3.9
    size = (300, 200)

    def score(self, crops):
        return [4.0 if crop == BEST else self.others for crop in crops]


def test_a_frame_takes_the_crop_before_it():
    assert framed_like(BEFORE, BEST, Seen(), Steering()).box == pytest.approx(BEFORE.box)


def test_the_crop_moves_to_keep_a_face_with_its_head_and_keeps_its_size():
    crop = framed_like(BEFORE, BEST, Seen((Crop(0.6, 0.2, 0.7, 0.35),)), Steering())
    assert 0.72 <= crop.right < 0.9
    assert (crop.width, crop.height) == pytest.approx((BEFORE.width, BEFORE.height))


@pytest.mark.parametrize(
    ("seen", "steering"),
    [
        (Seen((Crop(0.42, 0.2, 0.5, 0.3), Crop(0.9, 0.2, 0.98, 0.3))), Steering()),
        (Seen(others=3.0), Steering()),
        (Seen(), Steering(keep=Crop(0.4, 0.1, 1.0, 0.3))),
        (Seen(), Steering(min_megapixels=0.03)),
    ],
    ids=["a face", "much score", "the region to keep", "the pixels asked for"],
)
def test_likeness_never_costs(seen, steering):
    assert framed_like(BEFORE, BEST, seen, steering) is None


def test_a_burst_is_like_pictures_close_in_time_from_one_camera(shoot):
    shoot.add("1.jpg", seed=1, captured="10:00:00")
    shoot.add("2 other camera.jpg", seed=1, captured="10:00:00", camera="Two")
    shoot.add("3.jpg", seed=1, captured="10:00:01", shift=1)
    shoot.add("4.jpg", seed=1, captured="10:00:01", shift=2)
    shoot.add("5 other scene.jpg", seed=2, captured="10:00:02")
    shoot.add("6 later.jpg", seed=2, captured="10:00:30")
    picks = [proposal.picks["1x1"] for proposal in propose(shoot.recomposer, shoot.plan())]
    assert [pick.origin is Origin.BURST for pick in picks] == [False, False, True, True, False, False]
    results = shoot.run()
    assert [result.origin for result in results] == [pick.origin for pick in picks]
    assert results[3].crop.box == pytest.approx(results[0].crop.box)

    results[2].output.unlink()
    assert shoot.run()[2] == results[2]


def test_a_bad_frame_does_not_hold_up_its_burst(shoot):
    first, _ = (shoot.add(f"{number}.png", seed=1, captured="10:00:00") for number in range(2))
    whole = shoot.originals.pop(first)
    first.write_bytes(whole[:900] + bytes(200) + whole[1100:])
    assert shoot.plan().items[1].follows == first
    assert shoot.statuses() == ["failed", "written"]


def test_a_burst_that_was_cropped_in_lightroom_is_framed_alike_inside_that_crop(shoot):
    tags = 'crs:HasCrop="True" crs:CropLeft="0.2" crs:CropTop="0.2" crs:CropRight="{}" crs:CropBottom="0.8"'
    for number, right in enumerate((0.8, 0.8, 0.76)):
        shoot.add(f"{number}.jpg", seed=1, captured="10:00:00", shift=number, xmp=tags.format(right))
    first, second, third = shoot.run()
    assert (second.origin, second.crop.box) == (Origin.BURST, pytest.approx(first.crop.box))
    assert third.crop.left >= 0.2 - 1e-9 and third.crop.right <= 0.76 + 1e-9


def test_a_lightroom_crop_of_another_aspect_is_not_handed_on(shoot):
    shoot.add("1.jpg", seed=1, captured="10:00:00", xmp='crs:HasCrop="True" crs:CropLeft="0.05"')
    shoot.add("2.jpg", seed=1, captured="10:00:00")
    assert shoot.run(xmp=True)[1].crop.ratio((180, 120)) == pytest.approx(1)
