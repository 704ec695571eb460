"""The shipped weights on real validation photos. The floors lie a little under the measured figures."""

import numpy as np
import pytest

from engine.evaluation import croppers, protocols
from engine.evaluation.tables import table
from engine.geometry import iou
from engine.training.datasets import boxes_of, read_index


def test_crops_agree_with_peoples_far_better_than_a_centre_crop(recomposer, data):
    ours, centre = (
        protocols.on_fcdb(each, data, "validation") for each in (croppers.ours(recomposer), croppers.centre)
    )
    assert ours["FCDB IoU, aspect given"] > centre["FCDB IoU, aspect given"] + 0.06
    assert ours["FCDB IoU, free"] > centre["FCDB IoU, free"] + 0.05
    assert ours["FCDB pairs"] > 0.72


def test_scores_follow_the_ratings(recomposer, data):
    assert protocols.on_rivals(croppers.ours(recomposer), data, "validation")["Rivals SRCC"] > 0.84


def test_faces_are_seldom_harmed(recomposer, data):
    ours, centre = (
        protocols.on_faces(each, data, "validation") for each in (croppers.ours(recomposer), croppers.centre)
    )
    assert ours["Faces harmed"] < 0.06 < 0.2 < centre["Faces harmed"]


def test_good_photos_are_left_alone_and_careless_views_are_not(recomposer, data):
    figures = protocols.on_restraint(croppers.ours(recomposer), data, "validation")
    assert figures["Left alone: stock photos"] > max(0.7, figures["Left alone: careless views"] + 0.2)


def test_saliency_finds_the_masks(recomposer, data):
    assert protocols.on_saliency(recomposer, data, "validation")["DUTS maximum F"] > 0.85


def test_the_faces_of_a_handshake_are_found_once_each(recomposer, data):
    (row,) = (row for row in read_index(data, "people", "validation") if "Handshaking_1_158" in row["file"])
    found = np.array([face.box for face in recomposer.analyze(row["path"]).main_faces])
    matches = iou(boxes_of(row["faces"])[[0, 2]], found) > 0.3
    assert matches.sum(axis=1).tolist() == [1, 1]


@pytest.mark.parametrize("orientation", range(2, 9))
def test_the_stored_orientation_does_not_change_the_crop(recomposer, data, orientation):
    photos = (data / "formats" / "orientation" / f"Landscape_{each}.jpg" for each in (1, orientation))
    boxes = np.array([recomposer.analyze(photo).suggest("1:1")[0].crop.box for photo in photos])
    assert iou(boxes, boxes).min() > 0.9


def test_the_table_leaves_a_gap_where_a_cropper_has_no_figure():
    lines = table({"Ours": {"IoU": 0.7891, "Pairs": 0.7}, "Peer": {"IoU": 0.6}}).splitlines()
    assert lines[2:] == ["| IoU | 0.789 | 0.600 |", "| Pairs | 0.700 |  |"]
