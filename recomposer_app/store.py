"""Saved edits, in SQLite. Trouble with the file is reported, and never costs a crop."""

import json
import os
import sqlite3
from dataclasses import asdict, astuple
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from engine import Crop, Steering
from recomposer_app.aspects import tidy
from recomposer_app.edits import Edits, Framing, Identity, State

SCHEMA_VERSION = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS photos (
    id INTEGER PRIMARY KEY, path BLOB NOT NULL,
    width INTEGER NOT NULL, height INTEGER NOT NULL, miniature BLOB NOT NULL,
    aspect TEXT, steering TEXT NOT NULL DEFAULT '{{}}'
);
CREATE INDEX IF NOT EXISTS photos_by_path ON photos (path);
CREATE TABLE IF NOT EXISTS crops (
    photo INTEGER NOT NULL REFERENCES photos, shape TEXT NOT NULL, state TEXT NOT NULL,
    x0 REAL NOT NULL, y0 REAL NOT NULL, x1 REAL NOT NULL, y1 REAL NOT NULL, angle REAL NOT NULL,
    PRIMARY KEY (photo, shape)
);
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_LOCK_WAIT_S = 0.01  # the window waits this long; after that the edit is queued
_RETRY_MS = 2000


class EditStore(QObject):
    """Writes only what changed, so that two windows on one file keep each other's crops."""

    trouble = Signal(str)
    recovered = Signal()

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        self._connection: sqlite3.Connection | None = None
        self._on_disk: dict[Identity, Edits] = {}
        self._unsaved: dict[Identity, Edits] = {}
        self._failing = False
        self._retry = QTimer(self, singleShot=True, interval=_RETRY_MS)
        self._retry.timeout.connect(self.flush)

    def load(self, identity: Identity) -> Edits:
        try:
            self._on_disk[identity] = _read(self._database(), identity)
        except (sqlite3.Error, OSError) as error:
            self._cope_with(error)
        except (ValueError, TypeError) as error:
            self.trouble.emit(f"{self.path}: the saved crops of {identity.path.name} cannot be read: {error}")
        return self._unsaved.get(identity) or self._on_disk.get(identity) or Edits()

    def save(self, identity: Identity, edits: Edits) -> None:
        self._unsaved[identity] = edits
        if not self._retry.isActive():
            self.flush()

    def flush(self) -> bool:
        """Write what is waiting. False if some of the user's work is still unsaved."""
        self._retry.stop()
        try:
            with self._database() as database:
                for identity, edits in self._unsaved.items():
                    _write(database, identity, self._on_disk.get(identity, Edits()), edits)
        except (sqlite3.Error, OSError) as error:
            self._cope_with(error)
            return all(edits.aspect is None for edits in self._unsaved.values())
        self._on_disk |= self._unsaved
        self._unsaved = {}
        if self._failing:
            self._failing = False
            self.recovered.emit()
        return True

    def close(self) -> None:
        self._retry.stop()
        if self._connection:
            self._connection.close()
            self._connection = None

    def _database(self) -> sqlite3.Connection:
        if self._connection:
            return self._connection
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._connection = database = sqlite3.connect(self.path, timeout=_LOCK_WAIT_S)
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > SCHEMA_VERSION:
            self.close()
            newer, self.path = self.path, self.path.with_stem(f"{self.path.stem}-v{SCHEMA_VERSION}")
            self.trouble.emit(
                f"{newer} was written by a newer Recomposer and is left as it is. "
                f"Its crops are not shown; those you make here go to {self.path.name}."
            )
            return self._database()
        # A commit to the write-ahead log survives a crash without making the window wait for the disk.
        database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
        if version < SCHEMA_VERSION:
            database.executescript(_SCHEMA)
        return database

    def _cope_with(self, error: sqlite3.Error | OSError) -> None:
        self.close()
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
            try:
                return self._start_afresh()
            except OSError as second_error:
                error = second_error
        if not self._failing:
            self._failing = True
            self.trouble.emit(
                f"The saved crops in {self.path} cannot be reached: {getattr(error, 'strerror', error)}. "
                "New ones are kept while the window is open, and saved as soon as that works again."
            )
        return self._retry.start(_RETRY_MS)

    def _start_afresh(self) -> None:
        aside = self.path.with_stem(f"{self.path.stem}-damaged-{datetime.now():%Y%m%d-%H%M%S-%f}")
        for ending in ("", "-wal", "-shm"):
            if (part := Path(f"{self.path}{ending}")).exists():
                part.rename(f"{aside}{ending}")
        known = {identity: edits for identity, edits in self._on_disk.items() if edits != Edits()}
        self._on_disk, self._unsaved = {}, known | self._unsaved
        self.trouble.emit(f"{self.path} is damaged. It is kept as {aside.name}, and a new file is started.")
        self._retry.start(0)


def _find(database: sqlite3.Connection, identity: Identity) -> int | None:
    rows = database.execute(
        "SELECT id, width, height, miniature FROM photos WHERE path = ?", (os.fsencode(identity.path),)
    )
    for photo, width, height, miniature in rows.fetchall():
        if identity.matches(Identity(identity.path, (width, height), miniature)):
            return photo
    return None


def _read(database: sqlite3.Connection, identity: Identity) -> Edits:
    photo = _find(database, identity)
    if photo is None:
        return Edits()
    aspect, wishes = database.execute("SELECT aspect, steering FROM photos WHERE id = ?", (photo,)).fetchone()
    rows = database.execute("SELECT shape, state, x0, y0, x1, y1, angle FROM crops WHERE photo = ?", (photo,))
    return Edits(
        aspect and tidy(aspect),
        Steering(**json.loads(wishes, object_hook=lambda item: Crop(**item) if "angle" in item else item)),
        {shape: Framing(Crop(*crop), State(state)) for shape, state, *crop in rows},
    )


def _write(database: sqlite3.Connection, identity: Identity, before: Edits, after: Edits) -> None:
    photo = _find(database, identity)
    if photo is None:
        photo = database.execute(
            "INSERT INTO photos (path, width, height, miniature) VALUES (?, ?, ?, ?)",
            (os.fsencode(identity.path), *identity.size, identity.miniature),
        ).lastrowid
    if after.aspect != before.aspect:
        database.execute("UPDATE photos SET aspect = ? WHERE id = ?", (after.aspect, photo))
    if after.steering != before.steering:
        wishes = json.dumps(asdict(after.steering))
        database.execute("UPDATE photos SET steering = ? WHERE id = ?", (wishes, photo))
    for shape in {*before.framings, *after.framings}:
        old, new = before.framings.get(shape), after.framings.get(shape)
        if old == new:
            continue
        # A user's crop that this window has never seen gives way only to another crop of the user's.
        deliberate = any(framing and framing.is_users for framing in (old, new))
        database.execute(
            "DELETE FROM crops WHERE photo = ? AND shape = ? AND (? OR state = ?)",
            (photo, shape, deliberate, State.SUGGESTED.value),
        )
        if new:
            database.execute(
                "INSERT OR IGNORE INTO crops VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                (photo, shape, new.state.value, *astuple(new.crop)),
            )
