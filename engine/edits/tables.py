"""The layout of the saved edits in SQLite."""

import json
import os
import sqlite3
from pathlib import Path

from engine.cropping.steering import Steering
from engine.edits.aspects import tidy
from engine.edits.decisions import Edits, Framing, Identity, State, Uncropped
from engine.geometry import Crop

# The statements that lead from each version to the next. Those of a released version never change.
_UPGRADES = (
    (
        """CREATE TABLE photos (
            id INTEGER PRIMARY KEY, path BLOB NOT NULL,
            width INTEGER NOT NULL, height INTEGER NOT NULL, miniature BLOB NOT NULL,
            aspect TEXT, steering TEXT NOT NULL DEFAULT '{}'
        )""",
        "CREATE INDEX photos_by_path ON photos (path)",
        """CREATE TABLE crops (
            photo INTEGER NOT NULL REFERENCES photos, shape TEXT NOT NULL, state TEXT NOT NULL,
            x0 REAL NOT NULL, y0 REAL NOT NULL, x1 REAL NOT NULL, y1 REAL NOT NULL, angle REAL NOT NULL,
            PRIMARY KEY (photo, shape)
        )""",
    ),
    (
        "ALTER TABLE photos ADD released INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE crops ADD done INTEGER NOT NULL DEFAULT 0",
        "UPDATE crops SET done = 1 WHERE state = 'accepted'",
        """CREATE TABLE uncropped (
            photo INTEGER NOT NULL REFERENCES photos, shape TEXT NOT NULL, choice TEXT NOT NULL,
            PRIMARY KEY (photo, shape)
        )""",
    ),
)
VERSION = len(_UPGRADES)


def version_of(database: sqlite3.Connection) -> int:
    return database.execute("PRAGMA user_version").fetchone()[0]


def upgrade(database: sqlite3.Connection) -> None:
    """Bring an empty or older database to `VERSION`, wholly or not at all."""
    with database:
        database.execute("BEGIN IMMEDIATE")
        for version in range(version_of(database), VERSION):
            for statement in _UPGRADES[version]:
                database.execute(statement)
            database.execute(f"PRAGMA user_version = {version + 1}")


def pictures_at(database: sqlite3.Connection, path: Path) -> dict[int, Identity]:
    """The pictures that this path has held, by their rows. It may be relative, or lead through links."""
    names = (Path(os.path.realpath(path.parent), path.name), Path(os.path.realpath(path)))
    rows = database.execute(
        "SELECT id, width, height, miniature FROM photos WHERE path IN (?, ?) ORDER BY id", [*map(os.fsencode, names)]
    )
    return {photo: Identity(path, (width, height), miniature) for photo, width, height, miniature in rows}


def find(database: sqlite3.Connection, identity: Identity) -> int | None:
    pictures = pictures_at(database, identity.path)
    return next((photo for photo, picture in pictures.items() if identity.matches(picture)), None)


def read(database: sqlite3.Connection, photo: int) -> Edits:
    aspect, wishes, released = database.execute(
        "SELECT aspect, steering, released FROM photos WHERE id = ?", (photo,)
    ).fetchone()
    crops = database.execute("SELECT shape, state, done, x0, y0, x1, y1, angle FROM crops WHERE photo = ?", (photo,))
    choices = database.execute("SELECT shape, choice FROM uncropped WHERE photo = ?", (photo,))
    return Edits(
        aspect and tidy(aspect),
        Steering(**json.loads(wishes, object_hook=lambda item: Crop(**item) if "angle" in item else item)),
        {shape: Framing(Crop(*crop), State(state), bool(done)) for shape, state, done, *crop in crops},
        {shape: Uncropped(choice) for shape, choice in choices},
        bool(released),
    )


def write(database: sqlite3.Connection, identity: Identity, before: Edits, after: Edits) -> None:
    """Write what differs between the two, and leave all else as it is on disk."""
    photo = find(database, identity)
    if photo is None:
        photo = database.execute(
            "INSERT INTO photos (path, width, height, miniature) VALUES (?, ?, ?, ?)",
            (os.fsencode(os.path.realpath(identity.path)), *identity.size, identity.miniature),
        ).lastrowid
    for column, value in _columns(after).items() - _columns(before).items():
        database.execute(f"UPDATE photos SET {column} = ? WHERE id = ?", (value, photo))
    for shape in before.uncropped.keys() - after.uncropped.keys():
        database.execute("DELETE FROM uncropped WHERE photo = ? AND shape = ?", (photo, shape))
    for shape, choice in after.uncropped.items() - before.uncropped.items():
        database.execute("REPLACE INTO uncropped VALUES (?, ?, ?)", (photo, shape, choice.value))
    for shape in {*before.framings, *after.framings}:
        old, new = before.framings.get(shape), after.framings.get(shape)
        if old == new:
            continue
        # A user's crop that the writer has never seen gives way only to another crop of the user's.
        deliberate = any(framing and framing.is_users for framing in (old, new))
        database.execute(
            "DELETE FROM crops WHERE photo = ? AND shape = ? AND (? OR state = ?)",
            (photo, shape, deliberate, State.SUGGESTED.value),
        )
        if new:
            database.execute(
                "INSERT OR IGNORE INTO crops VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (photo, shape, new.state.value, *new.crop.box, new.crop.angle, new.done),
            )


def _columns(edits: Edits) -> dict[str, str | bool | None]:
    return {"aspect": edits.aspect, "steering": json.dumps(edits.steering, default=vars), "released": edits.released}
