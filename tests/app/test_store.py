import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from engine import Crop, Steering
from engine.edits import Edits, Framing, Identity, SavedEdits, State
from engine.edits.tables import VERSION
from recomposer_app.store import EditStore

PHOTO = Identity(Path("/photos/it's \udcff 海.jpg"), (600, 400), bytes([100] * 48))
MINE = Framing(Crop(0.1, 0.2, 0.6, 0.7, 1.5), State.EDITED)
SUGGESTED = Framing(Crop(0, 0, 0.5, 0.5))
EDITS = Edits("4:5", Steering(keep=Crop(0.2, 0.2, 0.3, 0.3), scale=0.5), {"0.8": MINE, "1": SUGGESTED})


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data" / "edits.sqlite"


@pytest.fixture
def new_store(qapp, path):
    stores = []

    def make():
        stores.append(store := EditStore(path))
        store.messages = []
        store.trouble.connect(store.messages.append)
        return store

    yield make
    for store in stores:
        store.close()


def test_edits_are_on_disk_without_closing(new_store):
    new_store().save(PHOTO, EDITS)
    assert new_store().load(PHOTO) == EDITS


def test_another_picture_at_the_path_has_its_own_edits(new_store):
    other = replace(PHOTO, miniature=bytes([100] * 47 + [140]))
    store = new_store()
    store.save(PHOTO, EDITS)
    assert store.load(other) == Edits()
    store.save(other, Edits("1:1"))
    assert new_store().load(replace(PHOTO, miniature=bytes([102] * 48))) == EDITS


def test_a_second_window_s_suggestion_does_not_replace_a_crop(new_store):
    first, second = new_store(), new_store()
    second.load(PHOTO)
    first.save(PHOTO, EDITS)
    second.save(PHOTO, Edits(framings={"0.8": SUGGESTED}))
    assert new_store().load(PHOTO) == EDITS


def test_undoing_back_to_a_suggestion_is_saved(new_store):
    store, undone = new_store(), Edits("4:5", framings={"0.8": SUGGESTED})
    store.save(PHOTO, EDITS)
    store.save(PHOTO, undone)
    assert new_store().load(PHOTO) == undone


def test_thousands_of_edits_are_written_a_few_at_a_time_between_events(new_store, qtbot, monkeypatch):
    sizes, save_all = [], SavedEdits.save_all
    monkeypatch.setattr(SavedEdits, "save_all", lambda saved, due: sizes.append(len(due)) or save_all(saved, due))
    store, photos = new_store(), [replace(PHOTO, path=Path(f"/photos/{number}.jpg")) for number in range(240)]
    for photo in photos:
        store.save_soon(photo, EDITS)
    assert not sizes and store.load(photos[-1]) == EDITS
    qtbot.waitUntil(lambda: sum(sizes) == len(photos), timeout=60_000)
    assert max(sizes) <= 50 and new_store().load(photos[-1]) == EDITS
    store.save_soon(photos[0], Edits("1:1"))
    assert store.flush() and new_store().load(photos[0]) == Edits("1:1")


def test_a_damaged_file_is_kept_and_saving_goes_on(new_store, path):
    path.parent.mkdir()
    path.write_bytes(junk := b"not a database" * 100)
    store = new_store()
    store.save(PHOTO, EDITS)
    assert store.flush()
    assert "is damaged" in store.messages[0]
    assert [kept.read_bytes() for kept in path.parent.glob("*damaged*.sqlite")] == [junk]
    assert new_store().load(PHOTO) == EDITS


def test_edits_wait_for_a_lock_to_lift(new_store, path, qtbot):
    store = new_store()
    store.save(PHOTO, Edits())
    with closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        store.save(PHOTO, EDITS)
        assert not store.flush()
    assert len(store.messages) == 1 and "locked" in store.messages[0]
    qtbot.waitSignal(store.recovered, timeout=60_000).wait()
    assert new_store().load(PHOTO) == EDITS


def test_a_newer_file_is_left_alone_and_nothing_is_lost(new_store, path):
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as newer:
        newer.execute(f"PRAGMA user_version = {VERSION + 1}")
    before = path.read_bytes()
    store = new_store()
    store.save(PHOTO, EDITS)
    assert "newer Recomposer" in store.messages[0]
    assert path.read_bytes() == before
    assert new_store().load(PHOTO) == EDITS


def test_a_folder_that_cannot_be_made_is_named(new_store, path):
    path.parent.write_text("a file in the way")
    store = new_store()
    assert store.load(PHOTO) == Edits()
    store.save(PHOTO, EDITS)
    assert not store.flush() and store.load(PHOTO) == EDITS
    assert str(path) in store.messages[0]
