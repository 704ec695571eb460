import json
from dataclasses import asdict
from pathlib import Path

import pytest

from engine import Crop
from engine.lightroom import Settings, Written, read_settings, undo, write_crop

CROP, THEIRS = Crop(0.2, 0.25, 0.7, 0.8), (0.0, 0.0, 0.5, 0.5)


def write(photo, crop=CROP, **options):
    """As a later run of the program gets it."""
    written = write_crop(photo, crop, photo.with_suffix(".xmp"), replace=True, suggested=True, **options)
    return Written(**json.loads(json.dumps(asdict(written))))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def edit(written, old, new):
    path = Path(written.path)
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new))


@pytest.mark.parametrize("had_sidecar", [False, True])
def test_undo_leaves_the_folder_as_it_was(raw, packet, tmp_path, had_sidecar):
    photo = raw(sidecar=packet(crop=THEIRS).decode().encode("utf-16") if had_sidecar else b"")
    before = contents(tmp_path)
    written = write(photo)
    assert undo(written) and contents(tmp_path) == before
    assert undo(written) and contents(tmp_path) == before


@pytest.mark.parametrize("theirs", [None, THEIRS])
def test_later_edits_stay_and_only_the_crop_goes_back(raw, packet, theirs):
    photo = raw(sidecar=packet(crop=theirs) if theirs else b"")
    written = write(photo)
    edit(written, b'crs:CropLeft="0.2"', b'crs:CropLeft="0.200001" crs:Exposure2012="+1.00"')
    assert undo(written)
    assert read_settings(photo) == Settings(theirs and Crop(*theirs), has_colour_edits=True)


def test_a_crop_that_was_changed_since_is_left(raw, packet, tmp_path):
    written = write(raw(sidecar=packet(crop=THEIRS)))
    edit(written, b'CropLeft="0.2"', b'CropLeft="0.3"')
    before = contents(tmp_path)
    assert not undo(written) and contents(tmp_path) == before


def test_undo_needs_no_backup(raw, packet):
    photo = raw(sidecar=packet(crop=THEIRS, xmp_Rating=2))
    written = write(photo)
    Path(written.backup).unlink()
    assert undo(written) and read_settings(photo) == Settings(Crop(*THEIRS), 2)


def test_undo_brings_back_an_earlier_suggestion_as_ours_and_forgets_the_later(raw, packet):
    photo = raw()
    write(photo, Crop(*THEIRS))
    undo(write(photo))
    assert read_settings(photo) == Settings(Crop(*THEIRS), ours=True)
    assert not read_settings(raw(sidecar=packet(crop=CROP.box))).ours


def test_a_write_that_was_announced_but_never_happened(raw, packet, tmp_path):
    photo = raw(sidecar=packet(crop=THEIRS))
    before = contents(tmp_path)

    def stop(written):
        raise KeyboardInterrupt(written)

    with pytest.raises(KeyboardInterrupt) as stopped:
        write(photo, announce=stop)
    assert contents(tmp_path) == before
    assert undo(stopped.value.args[0]) and contents(tmp_path) == before


def test_a_copy_is_removed_unless_lightroom_has_saved_into_it(jpeg, out):
    untouched, edited = (write_crop(jpeg(), CROP, out / name) for name in ("a.jpg", "b.jpg"))
    edit(edited, b'CropLeft="0.2"', b'CropLeft="0.3"')
    assert undo(untouched) and not undo(edited)
    assert list(contents(out)) == ["b.jpg"]
