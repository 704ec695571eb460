import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from engine import WHOLE, Crop, PhotoError, Steering
from engine.edits import Edits, EditsError, Framing, Identity, SavedEdits, State, Uncropped, tables

PHOTO = Identity(Path("/photos/a.jpg"), (600, 400), bytes([100] * 48))
MINE = Framing(Crop(0.1, 0.2, 0.6, 0.7, 1.5), State.EDITED, done=True)
EDITS = Edits("4:5", Steering(scale=0.5), {"0.8": MINE}, {"1": Uncropped.BORDERS, "2": Uncropped.SKIP}, released=True)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data" / "edits.sqlite"


@pytest.fixture
def saved(path):
    """Opens the file anew, as another program would."""
    opened = []
    yield lambda: opened.append(SavedEdits(path)) or opened[-1]
    for each in opened:
        each.close()


def run_sql(path, script):
    path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


@pytest.fixture
def version_1(path):
    run_sql(path, Path(__file__).with_name("version-1.sql").read_text())


@pytest.mark.usefixtures("version_1")
def test_a_file_of_version_1_opens_whole_and_takes_new_edits(saved, recomposer, tmp_path):
    y, x = np.mgrid[:200, :1600]
    Image.fromarray(np.dstack([x * 255 // 1599, y, x // 300 % 2 * 200]).astype(np.uint8)).save(tmp_path / "a.jpg")
    photo = Identity.of(Path("/photos/it's \udcff 海.jpg"), recomposer.analyze(tmp_path / "a.jpg").photo)
    old = Edits(
        "4:5",
        Steering(keep=Crop(0.2, 0.2, 0.3, 0.3), scale=0.5, text_space="left"),
        {
            "0.8": Framing(Crop(0.1, 0.1, 0.18, 0.9, 1.5), State.EDITED),
            "1": Framing(Crop(0, 0, 0.125, 1)),
            "free": Framing(Crop(0.25, 0, 0.75, 1), State.ACCEPTED, done=True),
        },
    )

    assert saved().load(photo) == old
    assert saved().load(Identity(Path("/photos/seen.jpg"), (3, 2), b"\x10\x20\x30")).framings == {"1.5": Framing(WHOLE)}
    saved().save(PHOTO, EDITS)
    assert (saved().load(photo), saved().load(PHOTO)) == (old, EDITS)


@pytest.mark.usefixtures("version_1")
def test_an_upgrade_that_fails_leaves_the_old_file(saved, path):
    run_sql(path, "CREATE TABLE uncropped (in_the_way)")
    with pytest.raises(EditsError):
        saved().load(PHOTO)
    with closing(sqlite3.connect(path)) as database:
        assert tables.version_of(database) == 1
        assert len(database.execute("SELECT * FROM crops").fetchone()) == 8


def test_reading_creates_nothing(saved, path):
    assert (saved().load(PHOTO), saved().has_edits(PHOTO.path)) == (Edits(), False)
    assert not path.parent.exists()


def test_every_decision_can_be_taken_back(saved):
    saved().save(PHOTO, EDITS)
    second = saved()
    assert second.load(PHOTO) == EDITS
    second.save(PHOTO, Edits())
    assert saved().load(PHOTO) == Edits()


def test_two_programs_keep_each_other_s_decisions(saved):
    editor, review = saved(), saved()
    before = editor.load(PHOTO)
    review.save(PHOTO, EDITS)
    editor.save(PHOTO, before.framed("3", MINE))
    assert saved().load(PHOTO) == EDITS.framed("3", MINE)


@pytest.mark.parametrize(
    ("edits", "counts"),
    [
        (Edits("4:5", framings={"0.8": Framing(WHOLE)}), False),
        (Edits(framings={"0.8": MINE}), True),
        (Edits(uncropped={"1": Uncropped.SKIP}), True),
        (Edits(steering=Steering(scale=0.5)), True),
        (Edits(released=True), True),
    ],
)
def test_only_a_decision_counts_as_an_edit(saved, edits, counts):
    saved().save(PHOTO, edits)
    assert saved().has_edits(PHOTO.path) is counts


def test_a_photo_is_found_by_a_relative_path_and_through_links(saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("shoot").mkdir()
    Path("card").symlink_to("shoot")
    Path("pick.jpg").symlink_to("shoot/a.jpg")
    saved().save(replace(PHOTO, path=Path("card/a.jpg")), EDITS)
    for name in (tmp_path / "shoot/a.jpg", "shoot/../shoot/a.jpg", "pick.jpg"):
        assert saved().load(replace(PHOTO, path=Path(name))) == EDITS


def test_threads_share_one(saved):
    shared, photos = saved(), [replace(PHOTO, path=Path(f"/{number}.jpg")) for number in range(20)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda photo: shared.save(photo, EDITS), photos))
        assert list(pool.map(shared.load, photos)) == [EDITS] * 20


def test_a_damaged_file_is_named_and_left_as_it_is(saved, path):
    path.parent.mkdir()
    path.write_bytes(junk := b"not a database" * 100)
    with pytest.raises(EditsError, match=r"edits\.sqlite.*not a database") as raised:
        saved().has_edits(PHOTO.path)
    assert raised.value.damaged and path.read_bytes() == junk


def test_a_photo_s_unreadable_edits_fail_alone(saved, path):
    other = replace(PHOTO, path=Path("/photos/b.jpg"))
    saved().save(PHOTO, EDITS)
    run_sql(path, "UPDATE crops SET x1 = 0")
    store = saved()
    store.save(other, EDITS)
    with pytest.raises(PhotoError, match=r"crops of a\.jpg cannot be read"):
        store.load(PHOTO)
    assert store.load(other) == EDITS
