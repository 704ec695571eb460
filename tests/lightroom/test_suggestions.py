import re
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from engine import Crop, PhotoError
from engine.lightroom import read_settings, write_crop

CROP, OTHER = Crop(0.212345, 0.25, 0.7, 0.8, 1.234567), Crop(0.1, 0.1, 0.6, 0.6)
VERSION_1 = """
    CREATE TABLE suggestions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, photo TEXT NOT NULL,
        x0 REAL NOT NULL, y0 REAL NOT NULL, x1 REAL NOT NULL, y1 REAL NOT NULL, angle REAL NOT NULL
    );
    INSERT INTO suggestions VALUES (1, '2024-05-06T07:08:09 240x160 Test Camera', 0.1, 0.1, 0.6, 0.6, 0.0);
    PRAGMA user_version = 1;
"""


def suggest(photo, crop=CROP, **options):
    return write_crop(photo, crop, photo.with_suffix(".xmp"), **{"suggested": True, **options})


def edit(path, pattern, replacement):
    path.write_text(re.sub(pattern, replacement, path.read_text("utf-8")), "utf-8")


def test_our_suggestion_gives_way_to_the_next_but_a_crop_by_hand_does_not(raw):
    photo = raw()
    suggest(photo)
    assert read_settings(photo).ours and read_settings(photo).bounds is None
    assert not suggest(photo, OTHER, suggested=False).kept
    assert read_settings(photo).bounds.box == pytest.approx(OTHER.box)
    assert suggest(photo).kept


def test_it_stays_ours_when_lightroom_rounds_it_and_renames_the_photo(raw, tmp_path):
    photo = raw()
    suggest(photo)
    edit(tmp_path / "IMG.xmp", r'(Crop[LTRB]\w+)="(.*?)"', lambda match: f'{match[1]}="{float(match[2]):.4f}"')
    edit(tmp_path / "IMG.xmp", r'CropAngle=".*?"', 'CropAngle="+1.23" crs:Exposure2012="+0.50"')
    (tmp_path / "IMG.xmp").rename(tmp_path / "wedding-1.xmp")
    assert read_settings(photo.rename(tmp_path / "wedding-1.NEF")).ours


@pytest.mark.parametrize(("name", "nudge"), [("CropLeft", 0.0005), ("CropBottom", -0.0005), ("CropAngle", 0.01)])
def test_the_least_change_makes_it_the_photographers(raw, tmp_path, name, nudge):
    photo = raw()
    suggest(photo)
    edit(tmp_path / "IMG.xmp", rf'{name}="(.*?)"', lambda match: f'{name}="{float(match[1]) + nudge}"')
    assert not read_settings(photo).ours and suggest(photo).kept


def test_the_same_crop_on_another_photo_is_the_photographers(raw, packet):
    suggest(raw(), OTHER)
    other = raw("other.NEF", sidecar=packet(crop=OTHER.box, crs_CropAngle=0), captured="2024:05:06 07:08:10")
    assert not read_settings(other).ours
    suggest(other, OTHER, replace=True)
    assert not read_settings(other).ours


def test_a_suggestion_that_the_user_then_sets_by_hand_is_theirs(raw):
    photo = raw()
    suggest(photo)
    suggest(photo, suggested=False)
    assert not read_settings(photo).ours


def test_an_undated_copy_is_known_by_its_name(jpeg, packet, out):
    write_crop(jpeg(), OTHER, out / "copy.jpg", suggested=True)
    assert read_settings(out / "copy.jpg").ours
    assert not read_settings(jpeg(xmp=packet(crop=OTHER.box))).ours


def test_threads_share_the_record(raw):
    photos = [raw(f"{number}.NEF", captured=None) for number in range(8)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(suggest, photos))
    assert all(read_settings(photo).ours for photo in photos)


def test_version_1_opens_and_a_later_one_is_named(raw, packet, data_folder):
    photo = raw(sidecar=packet(crop=OTHER.box))
    data_folder.mkdir()
    with closing(sqlite3.connect(data_folder / "xmp-suggestions.sqlite")) as database:
        database.executescript(VERSION_1)
        assert read_settings(photo).ours
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(PhotoError, match=r"xmp-suggestions\.sqlite: .* newer Recomposer"):
        read_settings(photo)
