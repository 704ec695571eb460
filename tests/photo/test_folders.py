import os

import pytest

from engine.errors import PhotoError
from engine.photo import find_photos


def test_a_folder_gives_its_photos_in_natural_order(tmp_path):
    photos = ["2.png", "img_9.JPG", "IMG_10.jpeg", "IMG_10-edit.tif", "x².webp", "写真.jpg"]
    for name in [*photos, "._IMG_10.JPG", ".DS_Store", "Thumbs.db", "IMG_10.AAE", "a.mov", ".a.1f.part"]:
        (tmp_path / name).touch()
    (tmp_path / "album.jpg").mkdir()
    (tmp_path / "album.jpg" / "inner.jpg").touch()
    assert [path.name for path in find_photos([tmp_path])] == photos


def test_files_named_outright_are_kept_once_and_in_order(tmp_path):
    missing, notes = tmp_path / "z.jpg", tmp_path / "notes.txt"
    assert find_photos([missing, notes, missing]) == [missing, notes]


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def found(folder, **options):
    return [path.relative_to(folder).as_posix() for path in find_photos([folder], **options)]


def test_a_raw_and_its_jpeg_are_one_photo(tmp_path):
    touch(tmp_path, "a.CR3", "A.JPG", "a.tif", "a.xmp", "b.nef", "b.heic", "c.jpg", "small/a.jpg")
    assert found(tmp_path, recursive=True) == ["a.CR3", "a.tif", "b.nef", "c.jpg", "small/a.jpg"]
    assert find_photos([tmp_path / "A.JPG"]) == [tmp_path / "A.JPG"]


def test_subfolders_are_listed_once_and_only_when_asked(tmp_path):
    shoot = tmp_path / "shoot"
    touch(shoot, "z.jpg", "day10/a.jpg", "day9/a.jpg", ".trash/a.jpg", "@eaDir/a.jpg", "../card/a.jpg")
    for name, target in ("day9/up", shoot), ("best", shoot / "day9"), ("card", tmp_path / "card"), ("loop", "loop"):
        (shoot / name).symlink_to(target)
    assert found(shoot) == ["z.jpg"]
    assert found(shoot, recursive=True) == ["z.jpg", "card/a.jpg", "day9/a.jpg", "day10/a.jpg"]


def test_an_unreadable_subfolder_is_reported_and_does_not_lose_the_others(tmp_path, monkeypatch):
    touch(tmp_path, "locked/a.jpg", "open/a.jpg")
    listing, errors = os.scandir, []

    def scandir(path):
        if path == tmp_path / "locked":
            raise PermissionError(13, "Permission denied")
        return listing(path)

    monkeypatch.setattr(os, "scandir", scandir)
    assert found(tmp_path, recursive=True, on_error=errors.append) == ["open/a.jpg"]
    assert [str(error) for error in errors] == [f"{tmp_path / 'locked'}: permission denied"]
    with pytest.raises(PhotoError, match="locked"):
        found(tmp_path, recursive=True)
