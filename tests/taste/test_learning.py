import json
import os
import shutil
from importlib.resources import files

import numpy as np
import pytest
from click.testing import CliRunner

from engine import WHOLE, Crop, Recomposer, TasteError, largest_crop, read_photo
from engine.edits import Edits, Framing, Identity, SavedEdits, State
from engine.geometry import iou
from engine.lightroom import write_crop
from engine.taste import learn, list_tastes, load_taste
from recomposer_app.cli import main


def agreement(recomposer, shoot):
    """With the photographer's crops of photos that were not learned from."""
    crops = {seed: recomposer.analyze(shoot.add(seed)).suggest()[0].crop for seed in range(100, 104)}
    return np.mean([iou(np.array([crop.box]), np.array([shoot.tight(seed).box])) for seed, crop in crops.items()])


def save(path, crop, state):
    saved = SavedEdits()
    saved.save(Identity.of(path, read_photo(path)), Edits("1:1", framings={"1": Framing(crop, state)}))
    saved.close()


def refusal(recomposer, shoot):
    with pytest.raises(TasteError, match="too few crops") as error:
        learn(recomposer, shoot.folder, "mine")
    assert not list_tastes()
    return str(error.value)


def test_a_tight_style_is_learned_told_and_followed(recomposer, shoot):
    photos, ticks = shoot.add_tight(12), []
    originals = [path.read_bytes() for path in photos]
    learned = learn(recomposer, shoot.folder, "mine", progress=lambda *tick: ticks.append(tick))
    assert learned.taste == load_taste("mine") and learned.taste.crops == 12
    assert learned.taste.style[0] == "tighter" and learned.taste.after > learned.taste.before + 0.3
    gains = [pair.overlap_after - pair.overlap_before for pair in learned.pairs]
    assert len(gains) == 4 and gains == sorted(gains, reverse=True)
    assert ticks == sorted(ticks) and ticks[-1] == (12, 12)
    assert [path.read_bytes() for path in photos] == originals
    assert learned.file.stat().st_size < 2000 and "shoot" not in learned.file.read_text()
    assert agreement(recomposer.with_taste("mine"), shoot) > 0.75 > 0.5 > agreement(recomposer, shoot)


def test_the_taste_can_be_changed_under_an_earlier_analysis(recomposer, shoot):
    photo = shoot.add_tight(12)[0]
    tasteful = recomposer.with_taste(None)
    analysis = tasteful.analyze(photo)
    default, first = analysis.suggest(), learn(recomposer, shoot.folder, "mine")
    tasteful.taste = first.file
    assert analysis.suggest()[0].crop.area < 0.25 and recomposer.taste is None
    again = learn(tasteful, shoot.folder, "mine", overwrite=True)
    assert again.taste == first.taste, "the taste in use is no part of the default that is to be beaten"
    tasteful.taste = None
    assert analysis.suggest() == default


def test_a_taste_survives_new_weights(recomposer, shoot, tmp_path):
    onnx = pytest.importorskip("onnx")
    shoot.add_tight(12)
    learn(recomposer, shoot.folder, "mine")
    weights, random = shutil.copytree(str(files("engine.weights")), tmp_path / "weights"), np.random.default_rng(0)
    scorer = onnx.load(weights / "scorer.onnx")
    for tensor in scorer.graph.initializer:
        values = onnx.numpy_helper.to_array(tensor)
        if values.ndim == 2 and 96 in values.shape:
            redrawn = random.normal(0, values.std(), values.shape).astype(values.dtype)
            tensor.CopyFrom(onnx.numpy_helper.from_array(redrawn, tensor.name))
    onnx.save(scorer, weights / "scorer.onnx")
    new, photo, crops = Recomposer("cpu", weights=weights), shoot.add(99), [shoot.tight(seed) for seed in range(30)]
    assert np.corrcoef([each.analyze(photo).score(crops) for each in (recomposer, new)])[0, 1] < 0.7
    assert agreement(new.with_taste("mine"), shoot) > max(0.7, agreement(new, shoot) + 0.2)


def test_random_crops_give_a_taste_that_is_exactly_the_default(recomposer, shoot):
    random = np.random.default_rng(0)
    for seed in range(30):
        side = random.uniform(0.4, 0.6)
        left, top = random.uniform(0, 1 - side, 2)
        photo = shoot.add(seed + 50, Crop(left, top, left + side, top + side))
    learned = learn(recomposer, shoot.folder, "dice")
    assert learned.taste.after > learned.taste.before + 0.05, "a middling crop does overlap them better"
    assert learned.taste.habits is None and not learned.taste.style
    assert "crops as it does" in learned.taste.summary
    assert recomposer.with_taste("dice").analyze(photo).suggest("4:5") == recomposer.analyze(photo).suggest("4:5")


def test_what_is_not_the_photographers_crop_is_no_evidence(recomposer, shoot):
    shoot.add(0)
    shoot.add(1, shoot.tight(1), 'crs:AlreadyApplied="True"')
    shoot.add(2, WHOLE)
    for seed, crop, suggested in (3, largest_crop(1.5, (360, 240), 3), False), (4, shoot.tight(4), True):
        photo = shoot.add(seed)
        write_crop(photo, crop, shoot.folder / f"copy of {seed}.jpg", suggested=suggested)
        photo.unlink()
    save(shoot.add(5), shoot.tight(5), State.ACCEPTED)
    save(shoot.add(6), shoot.tight(6), State.SUGGESTED)
    save(picked := shoot.add(7), recomposer.analyze(picked).suggest("1:1")[1].crop, State.EDITED)
    message = refusal(recomposer, shoot)
    assert "found 0 in 8 photos" in message
    assert "2 photos left whole" in message and "1 photo cropped as Recomposer suggested" in message


def test_crops_by_hand_count_and_one_that_is_also_in_the_xmp_counts_once(recomposer, shoot):
    for seed in range(11):
        save(shoot.add(seed, shoot.tight(seed) if seed < 3 else None), shoot.tight(seed), State.EDITED)
    assert learn(recomposer, shoot.folder, "mine").taste.crops == 11


def test_a_burst_and_the_copies_of_a_picture_each_count_once(recomposer, shoot):
    for second in range(6):
        shoot.add(second, shoot.tight(0), captured=f"2024:05:01 12:00:0{second}")
        shoot.add(40, shoot.tight(second))
    assert "found 2 in 12 photos" in refusal(recomposer, shoot)


def test_bad_files_are_named_and_do_not_stop_the_learning(recomposer, shoot, data_folder):
    shoot.add_tight(12)
    (shoot.folder / "empty.jpg").touch()
    shoot.add(20).with_suffix(".xmp").write_text("<x:xmpmeta><rdf")
    data_folder.mkdir()
    (data_folder / "edits.sqlite").write_text("not a database" * 20)
    learned = learn(recomposer, [shoot.folder, shoot.folder / "gone"], "mine")
    named = sorted(problem.path.rpartition("/")[2] for problem in learned.problems)
    assert named == ["13.xmp", "edits.sqlite", "empty.jpg", "gone"]
    assert learned.taste.crops == 12


def test_a_missing_folder_is_the_whole_message(recomposer, tmp_path):
    with pytest.raises(TasteError, match=r"^\S*gone: no such file$"):
        learn(recomposer, tmp_path / "gone", "mine")


def test_stopping_saves_nothing(recomposer, shoot):
    def stop(done, total):
        if done:
            raise KeyboardInterrupt

    shoot.add_tight(12)
    with pytest.raises(KeyboardInterrupt):
        learn(recomposer, shoot.folder, "mine", progress=stop)
    assert not list_tastes()


def test_the_command_learns_refuses_to_overwrite_and_its_taste_is_used(shoot):
    def run(*arguments):
        return CliRunner().invoke(main, list(map(str, arguments)))

    too_few = run("learn", shoot.folder, "--name", "a/b")
    assert too_few.exit_code == 1 and "too few crops" in too_few.stderr
    shoot.add_tight(12)
    learned = run("learn", shoot.folder, "--name", "a/b")
    assert learned.exit_code == 0 and "Your style: tighter" in learned.stdout
    again = run("learn", shoot.folder, "--name", "A/B")
    assert again.exit_code == 2 and "already a taste named “a/b”" in again.stderr

    (shoot.folder / "empty.jpg").touch()
    replaced = run("learn", shoot.folder, "--name", "a/b", "--overwrite", "--json")
    failure, record = map(json.loads, replaced.stdout.splitlines())
    assert replaced.exit_code == 1 and "empty.jpg" in failure["error"] and record["after"] > record["before"]
    crop = json.loads(run("suggest", shoot.add(0), "--taste", "a/b", "--json").stdout)["suggestions"][0]["crop"]
    assert Crop(**crop).area < 0.25


def test_a_copy_of_a_cropped_photo_is_not_a_second_crop(recomposer, shoot):
    shoot.add_tight(10)
    shutil.copytree(shoot.folder, shoot.folder / "for Lightroom")
    assert learn(recomposer, shoot.folder, "mine", recursive=True).taste.crops == 10


def test_a_subfolder_that_cannot_be_read_does_not_stop_the_learning(recomposer, shoot, monkeypatch):
    shoot.add_tight(10)
    locked, scandir = shoot.folder / "locked", os.scandir
    locked.mkdir()
    monkeypatch.setattr(os, "scandir", lambda path: scandir(locked / "gone" if path == locked else path))
    learned = learn(recomposer, shoot.folder, "mine", recursive=True)
    assert (learned.taste.crops, [str(problem.path) for problem in learned.problems]) == (10, [str(locked)])
