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
