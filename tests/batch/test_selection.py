from engine.batch import Recipe, plan


def paths(*arguments, **settings):
    return [item.path for item in plan(*arguments, Recipe(**settings)).items]


def test_what_comes_along_with_chosen_photos_is_passed_over(shoot):
    photo, bad, notes = shoot.add("a.jpg"), shoot.folder / "b.jpg", shoot.folder / "notes.txt"
    unnamed = shoot.folder / "scan"
    unnamed.write_bytes(photo.read_bytes())
    for path in bad, notes, shoot.folder / "._a.jpg", shoot.folder / "clip.MOV":
        path.write_text("no picture")
    assert paths(sorted(shoot.folder.iterdir()), shoot.out) == [photo, bad, unnamed]
    assert shoot.statuses(sources=[notes]) == ["failed"]


def test_an_earlier_output_folder_can_be_the_source(shoot, tmp_path):
    shoot.add("a.jpg")
    (copy,) = shoot.run(xmp=True)
    assert paths([shoot.out], tmp_path / "next", recursive=True) == [copy.output]
    assert paths([shoot.out], shoot.out, recursive=True) == []
    assert paths([tmp_path], tmp_path / "next", recursive=True) == [shoot.folder / "a.jpg"]
