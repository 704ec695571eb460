import errno
import os
import unicodedata
from pathlib import Path

import pytest

from engine.batch import Recipe, Target, plan


def names(plan):
    return [item.path.name for item in plan.items]


def test_photos_come_in_order_of_capture_and_can_be_numbered_so(shoot):
    shoot.add("a.jpg")
    shoot.add("b.jpg", captured="12:00:00")
    shoot.add("c.png", captured="09:30:00")
    planned = shoot.plan(name_pattern="{n} {date} {time} {name} {aspect}", format="tif")
    assert [item.outputs[0].name for item in planned.items] == [
        "0001 2024-06-30 093000 c 1x1.tif",
        "0002 2024-06-30 120000 b 1x1.tif",
        "0003 undated 000000 a 1x1.tif",
    ]


def test_only_photos_with_enough_stars_are_taken(shoot):
    shoot.add("a.jpg", xmp='xmp:Rating="2"')
    shoot.add("b.jpg", xmp='xmp:Rating="3"')
    shoot.add("c.jpg")
    shoot.add_raw("d.nef", sidecar='xmp:Rating="5"')
    planned = shoot.plan(min_stars=3)
    assert (names(planned), planned.too_few_stars) == (["b.jpg", "d.nef"], 2)


def test_two_photos_never_share_a_file_on_any_disk(shoot):
    for name in "a.jpg", "A.JPG", "a.png", "a-2.jpg", "\u00e9.jpg", "e\u0301.jpg", "x/b.jpg", "X/b.jpg":
        shoot.add(name)
    assert set(shoot.statuses(format="jpg", recursive=True)) == {"written"}
    assert len({unicodedata.normalize("NFC", name.lower()) for name in shoot.copies()}) == len(shoot.originals)


def test_a_photo_keeps_its_file_when_a_namesake_turns_up(shoot):
    png = shoot.add("a.png")
    (first,) = shoot.run(format="jpg")
    jpeg = shoot.add("a.jpg")
    assert shoot.run(format="jpg", sources=[jpeg])[0].output.name == "a-2.jpg"
    assert shoot.statuses(format="jpg") == ["unchanged"] * 2
    assert shoot.plan(format="jpg", sources=[png]).items[0].outputs == (first.output,)


def test_a_newcomer_does_not_take_the_name_of_one_that_is_there(shoot):
    shoot.add("A.jpg")
    shoot.run()
    assert shoot.run(sources=[shoot.add("a.jpg")])[0].output.name == "a-2.jpg"


def test_the_next_card_does_not_replace_the_copies_of_the_last(shoot):
    shoot.add("IMG_0001.jpg", captured="10:00:00")
    shoot.run()
    shoot.add("IMG_0001.jpg", captured="15:00:00")
    shoot.run()
    assert shoot.copies() == ["1x1/IMG_0001-2.jpg", "1x1/IMG_0001.jpg"]


@pytest.mark.parametrize("out", ["", "crops", "day/crops", ".."])
@pytest.mark.parametrize("xmp", [False, True])
def test_output_among_the_photos_is_not_read_back(shoot, out, xmp):
    shoot.add("a.jpg")
    shoot.add("1x1/own.jpg")
    shoot.out = shoot.folder / out
    assert shoot.statuses(recursive=True, xmp=xmp) == ["written"] * 2
    assert shoot.statuses(recursive=True, xmp=xmp) == ["unchanged"] * 2
    shoot.out = shoot.folder / "elsewhere"
    assert names(shoot.plan(recursive=True)) == ["a.jpg", "own.jpg"]


def test_the_default_folder_is_among_the_photos(shoot):
    shoot.add("a.jpg")
    assert plan([shoot.folder], None, Recipe()).items[0].outputs == (shoot.folder / "Recomposed/original/a.jpg",)


def test_an_unreadable_subfolder_fails_alone(shoot, monkeypatch):
    shoot.add("locked/a.jpg")
    shoot.add("open/b.jpg")
    scandir = os.scandir

    def refusing(folder):  # permissions do not bind root
        if Path(folder).name == "locked":
            raise PermissionError(errno.EACCES, "Permission denied")
        return scandir(folder)

    monkeypatch.setattr(os, "scandir", refusing)
    results = shoot.run(recursive=True)
    monkeypatch.setattr(os, "scandir", scandir)
    assert [(each.status, each.reason) for each in results] == [("written", ""), ("failed", "permission denied")]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Recipe(()), "at least one"),
        (lambda: Recipe((Target("1:1"), Target("4:5")), xmp=True), "one aspect"),
        (lambda: Recipe((Target("1:1"), Target("1:1", size=(9, 9)))), "share the folder"),
        (lambda: Recipe(format="gif"), "format"),
        (lambda: Recipe(format="png", web=True), "is a JPEG"),
        (lambda: Recipe(min_stars=6), "stars"),
        (lambda: Recipe(quality=0), "quality"),
        (lambda: Recipe(name_pattern="../{name}"), "cannot have"),
        (lambda: Recipe(name_pattern="{name.__class__}"), "knows"),
        (lambda: Recipe(name_pattern="photo"), "needs"),
        (lambda: Target("wide"), "not an aspect"),
        (lambda: Target("4:5", size=(100, 100)), "contradicts"),
    ],
)
def test_nonsense_is_refused(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()
