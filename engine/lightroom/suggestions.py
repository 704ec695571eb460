"""The record of the untouched suggestions that were written to XMP, which tells them from a photographer's crops.

It is kept here, and not in a private tag, because a sidecar's other values are not ours to change, and because
such a tag would outlive the photographer's own change to the crop, or be lost when Lightroom saves.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import PhotoError
from engine.lightroom.crop_tags import CropTags
from engine.photo.facts import Facts

if TYPE_CHECKING:
    import sqlite3

_VERSION = 1
_LAYOUT = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS suggestions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, photo TEXT NOT NULL,
        x0 REAL NOT NULL, y0 REAL NOT NULL, x1 REAL NOT NULL, y1 REAL NOT NULL, angle REAL NOT NULL
    );
    CREATE INDEX IF NOT EXISTS suggestions_by_photo ON suggestions (photo);
    PRAGMA user_version = {_VERSION};
    COMMIT;
"""


def key(photo: Path, facts: Facts) -> str:
    """Names a photo by what stays when Lightroom moves it, renames it or saves metadata into it."""
    moment = facts.captured.isoformat() if facts.captured else ascii(photo.stem.casefold())
    return "{} {}x{} {}".format(moment, *facts.stored_size, facts.camera)


def rows(photo: str, tags: CropTags) -> list[int]:
    """Those that hold this crop of this photo. Reading never creates the file."""
    if not _path().exists():
        return []
    with _database() as database:
        found = database.execute("SELECT id, x0, y0, x1, y1, angle FROM suggestions WHERE photo = ?", (photo,))
        return [row for row, *numbers in found if tags.matches(CropTags(*numbers))]


def add(photo: str, tags: CropTags) -> int | None:
    """Returns the new row."""
    with _database() as database:
        insert = "INSERT INTO suggestions VALUES (NULL, ?, ?, ?, ?, ?, ?)"
        return database.execute(insert, (photo, *astuple(tags))).lastrowid


def remove(row: int) -> None:
    with _database() as database:
        database.execute("DELETE FROM suggestions WHERE id = ?", (row,))


def _path() -> Path:
    from engine.edits import data_folder  # slow to import, like sqlite3, and a photo without a crop needs neither

    return data_folder() / "xmp-suggestions.sqlite"


@contextmanager
def _database() -> Iterator["sqlite3.Connection"]:
    import sqlite3

    path = _path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=30)) as database, database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > _VERSION:
                raise PhotoError(path, "this record of suggested crops was written by a newer Recomposer")
            if version < _VERSION:
                database.executescript(_LAYOUT)
            yield database
    except (sqlite3.Error, OSError) as error:
        cause = getattr(error, "strerror", error)
        raise PhotoError(path, f"the record of suggested crops cannot be used: {cause}") from error
