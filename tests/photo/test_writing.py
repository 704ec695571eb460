import errno
import os
from pathlib import Path

import pytest
from PIL import Image

from engine.errors import PhotoError
from engine.geometry import WHOLE
from engine.photo import export, write_new


def failing(number):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    return fail


@pytest.fixture(params=["hard links", "no hard links"])
def path(request, tmp_path, monkeypatch):
    if request.param == "no hard links":
        monkeypatch.setattr(os, "link", failing(errno.EPERM))
    return tmp_path / "copy.jpg"


def test_a_file_is_replaced_only_when_asked(path):
    write_new(path, b"first")
    with pytest.raises(PhotoError, match="already exists"):
        write_new(path, b"second")
    assert path.read_bytes() == b"first"
    write_new(path, b"third", overwrite=True)
    assert path.read_bytes() == b"third"
    assert list(path.parent.iterdir()) == [path]


def test_a_file_that_appears_meanwhile_is_not_replaced(path, monkeypatch):
    def rival(_):
        assert [file.suffix for file in path.parent.iterdir()] == [".part"]
        path.write_bytes(b"theirs")

    monkeypatch.setattr(os, "fsync", rival)
    with pytest.raises(PhotoError, match="already exists"):
        write_new(path, b"ours")
    assert path.read_bytes() == b"theirs"
    assert list(path.parent.iterdir()) == [path]


def test_a_full_disk_leaves_the_old_file_and_no_other(path, monkeypatch):
    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", failing(errno.ENOSPC))
    with pytest.raises(PhotoError, match="no space left"):
        write_new(path, b"new", overwrite=True)
    assert path.read_bytes() == b"old"
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_the_source_is_safe_under_any_name(save, tmp_path, link):
    source, alias = save(), tmp_path / "alias.jpg"
    before = source.read_bytes()
    link(alias, source)
    with Image.open(source) as image:
        for destination, original in (source, source), (alias, source), (source, alias), (source, image):
            with pytest.raises(PhotoError, match="original photo"):
                write_new(destination, b"new", overwrite=True, source=original)
    assert source.read_bytes() == before


def test_bad_destinations_name_the_cause(tmp_path, monkeypatch):
    with pytest.raises(PhotoError, match="missing does not exist"):
        write_new(tmp_path / "missing" / "a.jpg", b"new")
    with pytest.raises(PhotoError, match="is a folder"):
        write_new(tmp_path, b"new", overwrite=True)
    with monkeypatch.context() as patch, pytest.raises(PhotoError, match=r"folder .*: permission denied"):
        patch.setattr(Path, "open", failing(errno.EACCES))  # permissions do not bind root
        write_new(tmp_path / "a.jpg", b"new")


def test_the_longest_name_can_be_written(path):
    path = path.with_name("写" * 83 + ".jpg")
    write_new(path, b"new")
    assert path.read_bytes() == b"new"


def test_a_read_only_folder_is_refused_before_the_photo_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not bind root
    with pytest.raises(PhotoError, match="read-only"):
        export(tmp_path / "never read.jpg", WHOLE, tmp_path / "a.jpg")
