from copy import deepcopy

import numpy as np
import pytest
import torch
from PIL import Image

from engine import Crop
from engine.cropping.detections import detect
from engine.geometry import iou
from engine.models.layers import backbone
from engine.training import teacher as teaching
from engine.training.datasets import OWN_LABELS, View, read_index, read_rows
from engine.training.detection import box_loss
from engine.training.distillation import write_lessons
from engine.training.evidence import Example, Sources, gather
from engine.training.faces import face_patch
from engine.training.features import CHANNELS
from engine.training.freezing import prepare_for_fine_tuning
from engine.training.loop import SAVE_EVERY, Schedule, fit, save
from engine.training.ranker import RankerRecipe, train_ranker
from engine.training.sampling import free_crops


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path):
    def train(checkpoint, dies_after=np.inf):
        torch.manual_seed(0)
        model, calls = torch.nn.Linear(3, 1), []

        def losses(rng):
            calls.append(1)
            if len(calls) > dies_after:
                raise KeyboardInterrupt
            return {"error": (model(torch.tensor(rng.normal(size=(4, 3))).float()) - 1).square().mean()}

        fit(model, losses, Schedule(SAVE_EVERY + 30, 1e-2), tmp_path / checkpoint)
        return model.weight, len(calls)

    with pytest.raises(KeyboardInterrupt):
        train("broken.pt", dies_after=SAVE_EVERY + 9)
    resumed, steps = train("broken.pt")
    assert steps == 30
    torch.testing.assert_close(resumed, train("whole.pt")[0])


def test_preparing_the_backbone_changes_neither_its_outputs_nor_its_weights():
    plain = backbone("mobilenetv2_100", (16, 32), pretrained=False)
    pixels = torch.randn(3, 3, 64, 96)
    plain(pixels)  # gives the batch norms statistics to fold
    prepared = deepcopy(plain.eval())
    prepare_for_fine_tuning(prepared, 3)
    torch.testing.assert_close(prepared(pixels), plain(pixels), atol=1e-4, rtol=1e-3)
    torch.testing.assert_close(prepared.state_dict(), plain.state_dict())


def test_maps_that_minimise_the_box_loss_decode_to_the_boxes():
    boxes = np.array([[0.1, 0.2, 0.25, 0.5], [0.5, 0.1, 0.9, 0.95]])
    maps = torch.zeros(1, 5, 16, 24, requires_grad=True)
    optimiser = torch.optim.Adam([maps], 0.1)
    for _ in range(200):
        optimiser.zero_grad()
        box_loss(maps, [boxes]).backward()
        optimiser.step()
    found, _ = detect([maps[0].detach().numpy()], 0.6, crowding=0.5)
    assert len(found) == 2
    assert iou(found, boxes).max(axis=0).min() > 0.9


@pytest.mark.parametrize("seed", range(8))
def test_a_face_patch_keeps_its_box_on_the_face(seed):
    pixels = np.zeros((300, 400, 3), np.uint8)
    pixels[60:120, 240:280] = 255
    patch, (box,) = face_patch(pixels, np.array([[0.6, 0.2, 0.7, 0.4]]), 128, 13, np.random.default_rng(seed))
    x, y = ((box[:2] + box[2:]) / 2 * 128).astype(int)
    assert patch[y, x].min() > 140


def test_a_view_places_boxes_where_it_shows_them(tmp_path):
    pixels = np.zeros((100, 200, 3), np.uint8)
    pixels[20:40, 120:140] = 255
    Image.fromarray(pixels).save(tmp_path / "a.png")
    view = View(tmp_path / "a.png", Crop(0.5, 0, 1, 0.5), mirrored=True)
    box = view.place(np.array([0.6, 0.2, 0.7, 0.4]))
    assert Image.fromarray(view.pixels()).getbbox() == tuple((box * [100, 50, 100, 50]).round())


def test_teacher_lessons_and_ranker_run_end_to_end(tmp_path, monkeypatch):
    monkeypatch.setattr("engine.models.ranker.backbone", lambda name, strides, _: backbone(name, strides, False))
    rng = np.random.default_rng(0)
    Image.fromarray(rng.integers(0, 256, (64, 96, 3), np.uint8)).save(tmp_path / "a.png")
    crops = free_crops(12, rng)
    ratings = 1 + 4 * crops[:, 2] - 4 * crops[:, 0]  # the wider the better
    pairs, votes = crops.reshape(-1, 2, 4), np.ones(6, np.float32)
    view, features = View(tmp_path / "a.png"), torch.tensor(rng.normal(size=(4, 6, CHANNELS)))
    examples = [Example(view, crops[:1], crops[:1], pairs, votes, crops, ratings, view.path, crops[:2])]
    for each in (view, View(view.path, mirrored=True)):
        save(features, tmp_path / "features" / f"{each.key}.pt")

    recipe = teaching.TeacherRecipe(
        Schedule(60, 1e-2), members=1, hidden=2, channels=2, chosen_photos=1, rated_photos=2
    )
    (teacher,) = teaching.train_teachers(examples, tmp_path, recipe)
    maps = teacher.maps(features[None])
    learned = teacher(maps, torch.tensor(crops)[None], torch.tensor([1.5]))[0, :, 0].detach()
    assert np.corrcoef(learned, ratings)[0, 1] > 0.8

    write_lessons([teacher], examples, tmp_path)
    ranker = train_ranker(examples, tmp_path, RankerRecipe(Schedule(2, 1e-3), photos=2))
    assert all(weight.isfinite().all() for weight in ranker.parameters())
    assert ranker.analyser.placement.weight.grad.abs().sum() > 0


def test_no_held_out_photo_is_trained_on(data):
    sets = ("fcdb", "stock", "people", "saliency", "rivals", "composition")
    held_out = {
        row["path"] for name in sets for split in ("validation", "test") for row in read_index(data, name, split)
    }
    trained = {example.view.path for example in gather(Sources(data))}
    assert len(trained) > 7000
    assert not trained & held_out


def test_an_edited_label_file_is_read_or_its_bad_line_is_named(tmp_path):
    labels = tmp_path / "labels.jsonl"
    labels.write_text('{"a": 1}\r\n \r\n{"a": 2}\r\n\r\n', encoding="utf-8-sig")
    assert read_rows(labels) == [{"a": 1}, {"a": 2}]
    labels.write_text('{"a": 1}\n{"a": 2,}')
    with pytest.raises(ValueError, match=r"labels\.jsonl, line 2"):
        read_rows(labels)


def test_our_labels_are_twelve_crops_rated_in_half_points():
    rows = read_rows(OWN_LABELS / "rivals.jsonl")
    assert np.array([row["crops"] for row in rows]).shape == (len(rows), 12, 4)
    assert set(np.unique([row["scores"] for row in rows])) <= set(np.arange(1, 5.5, 0.5))
