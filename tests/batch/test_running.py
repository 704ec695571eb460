import errno
import os
import shutil
import threading
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from engine import WHOLE, Crop, Steering, aspect_ratio, largest_crop, read_photo
from engine.batch import BatchError, Control, Origin, Target, last_report, propose, run_batch
from engine.edits import Edits, Framing, Identity, SavedEdits, State, Uncropped, data_folder, shape
from engine.photo import sources

SQUARE = Crop(0.1, 0.25, 0.1 + 1 / 3, 0.75)


def save_edits(path, edits):
    saved, identity = SavedEdits(), Identity.of(path, read_photo(path))
    saved.load(identity)
    saved.save(identity, edits)
    saved.close()


def size_of(result):
    with Image.open(result.output) as image:
        assert image.size == result.size
        return image.size


def test_each_photo_goes_to_each_aspects_folder_under_its_own_path_and_is_never_enlarged(shoot):
    shoot.add("a.jpg", size=(900, 600))
    shoot.add("day 2/b.png")
    results = shoot.run("4:5", "16:9", long_edge=200, recursive=True)
    assert shoot.copies() == ["16x9/a.jpg", "16x9/day 2/b.png", "4x5/a.jpg", "4x5/day 2/b.png"]
    assert [size_of(result) for result in results[:2]] == [(160, 200), (200, 112)]
    assert [size_of(result) for result in results[2:]] == [each.crop.pixel_size((180, 120)) for each in results[2:]]


def test_a_copy_is_the_file_that_export_writes_of_the_crop_that_the_window_suggests(shoot, tmp_path):
    photo = shoot.add("a.jpg", size=(1500, 1000), orientation=6)
    (result,) = shoot.run("1:1", long_edge=600)
    assert result.crop.box == pytest.approx(shoot.recomposer.analyze(photo).suggest("1:1")[0].crop.box, abs=0.02)
    exported = shoot.recomposer.export(photo, result.crop, tmp_path / "b.jpg", 600)
    assert exported.path.read_bytes() == result.output.read_bytes()


def test_a_photo_is_decoded_once_for_its_analysis_and_all_its_copies(shoot, monkeypatch):
    shoot.add("a.jpg")
    decodes = []
    for name in "reduced", "reduced_raster":
        real = getattr(sources._Jpeg, name)
        monkeypatch.setattr(sources._Jpeg, name, lambda *args, real=real: decodes.append(1) or real(*args))
    assert shoot.statuses("1:1", "4:5", "16:9") == ["written"] * 3
    assert len(decodes) == 1


def test_a_bad_file_fails_alone(shoot):
    shoot.add("a.jpg")
    (shoot.folder / "b.jpg").write_text("not a picture")
    whole = shoot.add("d.png").read_bytes()
    (shoot.folder / "c.png").write_bytes(whole[:300] + bytes(200) + whole[500:])
    assert shoot.statuses() == ["written", "failed", "failed", "written"]
    assert shoot.copies() == ["1x1/a.jpg", "1x1/d.png"]
    good, bad, *_ = shoot.report()
    assert (good["outcome"], bad["outcome"]) == ("written", "failed")
    assert 1 <= float(good["score"]) <= 5
    assert float(good["left"]) < float(good["right"])
    assert "not a picture" in bad["reason"]
    assert not any(bad[column] for column in ("output", "score", "left", "width"))


def test_a_second_run_does_only_what_has_changed(shoot, monkeypatch):
    for name in "abcd":
        shoot.add(f"{name}.jpg")
    shoot.run()
    with monkeypatch.context() as patch:
        patch.setattr(sources._Jpeg, "reduced_raster", None)
        assert shoot.statuses() == ["unchanged"] * 4
    shoot.add("a.jpg", seed=99)
    (shoot.out / "1x1/b.jpg").unlink()
    save_edits(shoot.folder / "c.jpg", Edits(framings={"1": Framing(SQUARE, State.EDITED)}))
    assert shoot.statuses() == ["written", "written", "written", "unchanged"]
    assert shoot.statuses(quality=50) == ["written"] * 4
    assert shoot.statuses(quality=50, steering=Steering(scale=0.5)) == ["written", "written", "unchanged", "written"]


def test_folders_that_were_moved_are_known_again(shoot):
    shoot.add("a.jpg")
    shoot.run()
    shoot.folder, shoot.out = (folder.rename(f"{folder} moved") for folder in (shoot.folder, shoot.out))
    shoot.originals = {}
    assert shoot.statuses() == ["unchanged"]


def test_a_file_that_no_batch_wrote_is_never_replaced(shoot):
    shoot.add("a.jpg")
    shoot.add("b.jpg")
    shoot.run(sources=[shoot.folder / "b.jpg"])
    theirs = [shoot.out / "1x1" / name for name in ("a.jpg", "film.mp4.part", ".a.0123abcd.part")]
    for path in theirs:
        path.write_bytes(b"theirs")
    first, second = shoot.run()
    assert (first.status, second.status) == ("failed", "unchanged")
    assert "is not replaced" in first.reason
    assert {path.read_bytes() for path in theirs} == {b"theirs"}


def test_a_copy_that_was_retouched_is_never_replaced(shoot):
    shoot.add("a.jpg")
    copy = shoot.run()[0].output
    status, retouched = copy.stat(), copy.read_bytes()[::-1]
    copy.write_bytes(retouched)
    os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert shoot.statuses() == ["kept"]
    assert shoot.statuses(long_edge=50) == ["failed"]
    assert copy.read_bytes() == retouched


def test_a_name_that_was_claimed_but_never_filled_is_cleared_up(shoot):
    shoot.add("a.jpg")
    shoot.run()[0].output.write_bytes(b"")
    assert shoot.statuses() == ["written"]


def test_a_cancelled_run_leaves_whole_files_and_says_what_is_not_done(shoot):
    count, control = 3 * os.cpu_count() + 6, Control()
    for number in range(count):
        shoot.add(f"{number}.jpg")
    done = [control.cancel() for _ in run_batch(shoot.recomposer, shoot.plan(), control=control)]
    assert 0 < len(done) == len(shoot.copies()) < count
    assert [row["outcome"] for row in shoot.report()] == ["written"] * len(done) + ["not done"] * (count - len(done))
    assert shoot.statuses() == ["unchanged"] * len(done) + ["written"] * (count - len(done))


def test_a_paused_run_begins_nothing_until_it_is_resumed(shoot):
    shoot.add("a.jpg")
    control, seen = Control(), []
    control.pause()
    resumer = threading.Timer(0.3, lambda: (seen.extend(shoot.copies()), control.resume()))
    resumer.start()
    assert len(list(run_batch(shoot.recomposer, shoot.plan(), control=control))) == 1
    resumer.join()
    assert seen == []


def test_no_space_left_stops_the_run_early(shoot, monkeypatch):
    count, link = 3 * os.cpu_count() + 6, os.link
    for number in range(count):
        shoot.add(f"{number}.jpg")

    def full(part, path):
        if path.suffix == ".jpg":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        link(part, path)

    monkeypatch.setattr(os, "link", full)
    monkeypatch.setattr(Path, "touch", lambda path, **_: full(None, path))
    with pytest.raises(BatchError, match=r"disk is full.*no space left"):
        shoot.run()
    assert shoot.report()[-1]["outcome"] == "not done"


def test_an_output_folder_that_cannot_be_made_stops_the_run(shoot):
    shoot.add("a.jpg")
    shoot.out.write_text("a file")
    with pytest.raises(BatchError, match="cannot write"):
        shoot.run()


def test_saved_crops_that_cannot_be_read_stop_the_run_rather_than_be_replaced(shoot):
    shoot.add("a.jpg")
    data_folder().mkdir(parents=True)
    (data_folder() / "edits.sqlite").write_bytes(b"damaged" * 100)
    with pytest.raises(BatchError, match=r"edits\.sqlite"):
        shoot.run()
    assert shoot.copies() == []


def test_the_users_crop_is_never_replaced_by_a_suggestion(shoot):
    mine, seen, skipped = (shoot.add(f"{name}.png") for name in "abc")
    save_edits(mine, Edits(framings={"1": Framing(SQUARE, State.EDITED)}))
    save_edits(seen, Edits(framings={"1": Framing(SQUARE, State.SUGGESTED)}))
    save_edits(skipped, Edits(uncropped={"1": Uncropped.SKIP}))
    assert next(propose(shoot.recomposer, shoot.plan())).picks["1x1"].crop == SQUARE
    first, second, third = shoot.run()
    assert (first.crop, first.origin, second.origin, third.status) == (SQUARE, Origin.USER, Origin.SUGGESTED, "skipped")
    assert np.array_equal(Image.open(first.output), np.asarray(Image.open(mine))[30:90, 18:78])


def test_a_reviewed_run_writes_what_was_shown_or_decided_without_the_model(shoot, monkeypatch):
    photos = [shoot.add(f"{name}.png") for name in "abc"]
    plan = shoot.plan()
    proposals = list(propose(shoot.recomposer, plan))
    assert not shoot.out.exists()
    other = proposals[1].picks["1x1"].suggestions[-1]
    monkeypatch.setattr(type(shoot.recomposer), "analyze", None)
    decisions = {(photos[1], "1x1"): other.crop, (photos[2], "1x1"): Uncropped.SKIP}
    shown, taken, skipped = (each.results[0] for each in run_batch(shoot.recomposer, plan, decisions, None, proposals))
    assert (shown.status, shown.crop) == ("written", proposals[0].picks["1x1"].crop)
    assert (taken.status, taken.crop, taken.score) == ("written", other.crop, other.score)
    assert (skipped.status, skipped.output) == ("skipped", None)


def test_the_whole_frame_can_be_kept_with_borders(shoot):
    photo = shoot.add("a.png")
    (result,) = shoot.run(decisions={(photo, "1x1"): Uncropped.BORDERS})
    pixels = np.asarray(Image.open(result.output))
    assert (result.crop, result.borders, pixels.shape) == (WHOLE, True, (180, 180, 3))
    assert np.array_equal(pixels[30:150], Image.open(photo))
    assert pixels[:30].min() == pixels[150:].min() == 255


def test_an_aspect_can_follow_the_photo(shoot):
    shoot.add("a.jpg")
    shoot.add("b.jpg", orientation=6)
    results = shoot.run(Target("4:5", follow_photo=True, size=(80, 100)), Target(size=(40, 60)))
    assert [size_of(result) for result in results] == [(100, 80), (40, 60), (80, 100), (40, 60)]


def test_too_few_pixels_is_a_doubt(shoot):
    shoot.add("large.jpg", size=(900, 600))
    shoot.add("small.jpg")
    shoot.run(long_edge=200)
    assert ["Too few pixels" in row["doubts"] for row in shoot.report()] == [False, True]
    assert shoot.report()[1]["doubtful"] == "yes"


def test_a_wish_that_cannot_be_met_is_a_doubt(shoot):
    shoot.add("a.jpg")
    assert shoot.run(steering=Steering(keep=WHOLE))[0].doubts


def test_the_files_date_can_be_kept(shoot):
    os.utime(shoot.add("a.jpg"), (1e9, 1e9))
    assert shoot.run()[0].output.stat().st_mtime > 1e9
    assert shoot.run(keep_date=True)[0].output.stat().st_mtime == 1e9


@pytest.mark.parametrize(
    ("size", "orientation", "aspect", "long_edge", "expected"),
    [
        ((299, 269), 1, "3:2", None, (299, 199)),
        ((180, 120), 256, "original", None, (180, 120)),
        ((181, 123), 1, "1:1", None, (123, 123)),
        ((6011, 4022), 1, "16:9", 1920, (1920, 1080)),
    ],
)
def test_sizes_that_are_easy_to_get_wrong(shoot, size, orientation, aspect, long_edge, expected):
    photo = shoot.add("a.jpg", size=size, orientation=orientation)
    largest = largest_crop(aspect_ratio(aspect, size), size)
    save_edits(photo, Edits(framings={shape(aspect, size): Framing(largest, State.ACCEPTED)}))
    assert size_of(shoot.run(aspect, long_edge=long_edge)[0]) == expected


@pytest.mark.parametrize("orientation", [1, 6])
@pytest.mark.parametrize("angle", [0.3, -7, 21])
def test_a_tilted_square_from_odd_sizes_is_square(shoot, orientation, angle):
    photo = shoot.add("a.jpg", size=(181, 123), orientation=orientation)
    crop = shoot.recomposer.analyze(photo).suggest("1:1", angle=angle)[0].crop
    width, height = size_of(shoot.run(decisions={(photo, "1x1"): crop})[0])
    assert width == height


def test_names_stay_text(shoot):
    names = ["-1.jpg", "<b>x.jpg", '=HYPERLINK("x"),1.jpg', "a\nb.jpg", "{name}.jpg", "写真.jpg"]
    for name in names:
        shoot.add(name)
    assert shoot.statuses() == ["written"] * len(names)
    assert shoot.copies() == [f"1x1/{name}" for name in names]
    assert sorted(Path(row["photo"]).name for row in shoot.report()) == names
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in shoot.report() for cell in row.values())


def test_a_name_that_is_not_utf_8_is_known_again(shoot):
    shoot.add(os.fsdecode(b"caf\xe9.jpg"))
    assert shoot.statuses() + shoot.statuses() == ["written", "unchanged"]


def test_a_name_that_is_too_long_for_the_disk_fails_alone(shoot):
    shoot.add("a" * 250 + ".jpg")
    shoot.add("b.jpg")
    long, short = shoot.run(name_pattern="{name} {date}")
    assert (long.status, short.status) == ("failed", "written")
    assert "too long" in long.reason


def test_a_report_that_is_not_ours_stays(shoot):
    shoot.add("a.jpg")
    shoot.out.mkdir()
    (shoot.out / "report.csv").write_text("theirs")
    shoot.run()
    shoot.run()
    assert last_report(shoot.out).name == "report-2.csv"
    (shoot.out / "report-2.csv").write_text("with notes")
    shoot.run()
    assert last_report(shoot.out).name == "report-3.csv"
    assert [(shoot.out / name).read_text() for name in ("report.csv", "report-2.csv")] == ["theirs", "with notes"]


def test_a_report_that_a_spreadsheet_holds_open_gives_way_to_another(shoot, monkeypatch):
    shoot.add("a.jpg")
    shoot.run()
    replace = Path.replace

    def locked(part, path):
        if path.name == "report.csv":
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(part, path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", locked)
        shoot.run()
    assert (last_report(shoot.out).name, shoot.report()[0]["outcome"]) == ("report-2.csv", "unchanged")
    shoot.run(quality=50)
    assert (last_report(shoot.out).name, shoot.report()[0]["outcome"]) == ("report.csv", "written")


def test_without_its_record_a_folder_is_left_alone(shoot):
    shoot.add("a.jpg")
    shoot.run()
    shutil.rmtree(shoot.out / ".recomposer")
    assert shoot.statuses(quality=50) == ["failed"]
