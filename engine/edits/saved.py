"""The file of saved edits, which windows, batches and learning share."""

import logging
import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from threading import RLock

from platformdirs import user_data_path

from engine.edits import tables
from engine.edits.decisions import Edits, Identity
from engine.errors import PhotoError

_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_LOG = logging.getLogger(__name__)


def data_folder() -> Path:
    """Where Recomposer keeps the user's edits, tastes and presets. It may not exist yet."""
    return user_data_path("Recomposer", appauthor=False)


class EditsError(PhotoError):
    """The file of saved edits cannot be used: it is `damaged`, or else out of reach for now."""

    def __init__(self, path: Path, cause: str, damaged: bool = False) -> None:
        super().__init__(path, cause)
        self.damaged = damaged


class SavedEdits:
    """Saves only what changed since it was loaded, so that two programs on one file keep each other's crops.

    One serves any number of threads. Its methods raise `EditsError` for trouble with the whole file, and a plain
    `PhotoError` where only one photo's edits cannot be read. Reading never creates the file.
    """

    def __init__(
        self,
        path: Path | None = None,
        *,
        patience: float = 5.0,
        warn: Callable[[str], None] = _LOG.warning,
    ) -> None:
        """`patience` is the seconds to wait for another writer. `warn` is told when another file is taken up."""
        self.path = path or data_folder() / "edits.sqlite"
        self._patience, self._warn = patience, warn
        self._lock = RLock()
        self._connection: sqlite3.Connection | None = None
        self._seen: dict[Identity, Edits] = {}

    def has_edits(self, path: Path) -> bool:
        """Whether the user decided anything about a picture at this path. The photo is not read."""
        with self._guarded():
            return self._exists() and any(
                self._read(photo, path).decided for photo in tables.pictures_at(self._database(), path)
            )

    def load(self, identity: Identity) -> Edits:
        with self._guarded():
            photo = tables.find(self._database(), identity) if self._exists() else None
            if photo is None:
                self._seen.pop(identity, None)
                return Edits()
            self._seen[identity] = self._read(photo, identity.path)
            return self._seen[identity]

    def last_seen(self, identity: Identity) -> Edits:
        """What was last loaded or saved, without touching the file."""
        return self._seen.get(identity, Edits())

    def save(self, identity: Identity, edits: Edits) -> None:
        self.save_all({identity: edits})

    def save_all(self, photos: Mapping[Identity, Edits]) -> None:
        """All of them or none."""
        with self._guarded():
            with self._database() as database:
                database.execute("BEGIN IMMEDIATE")
                for identity, edits in photos.items():
                    tables.write(database, identity, self.last_seen(identity), edits)
            self._seen |= photos

    def set_aside(self) -> dict[Identity, Edits]:
        """Rename a damaged file, so that a new one is started. Returns the edits seen so far, to be saved again."""
        with self._guarded():
            self.close()
            aside = self.path.with_stem(f"{self.path.stem}-damaged-{datetime.now():%Y%m%d-%H%M%S-%f}")
            for ending in ("", "-wal", "-shm"):
                if (part := Path(f"{self.path}{ending}")).exists():
                    part.rename(f"{aside}{ending}")
            self._warn(f"{self.path} is damaged. It is kept as {aside.name}, and a new file is started.")
            seen, self._seen = self._seen, {}
            return seen

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
                self._connection = None

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (sqlite3.Error, OSError) as error:
                self.close()
                damaged = getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE
                cause = f"the saved crops cannot be reached: {getattr(error, 'strerror', error)}"
                raise EditsError(self.path, cause, damaged) from error

    def _exists(self) -> bool:
        return self._connection is not None or self.path.exists()

    def _database(self) -> sqlite3.Connection:
        if self._connection:
            return self._connection
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._connection = database = sqlite3.connect(self.path, self._patience, check_same_thread=False)
        version = tables.version_of(database)
        if version > tables.VERSION:
            self.close()
            newer, self.path = self.path, self.path.with_stem(f"{self.path.stem}-v{tables.VERSION}")
            self._warn(
                f"{newer} was written by a newer Recomposer and is left as it is. "
                f"Its crops are not shown; those you make here go to {self.path.name}."
            )
            return self._database()
        # A commit to the write-ahead log survives a crash without making the window wait for the disk.
        database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
        if version < tables.VERSION:
            tables.upgrade(database)
        return database

    def _read(self, photo: int, path: Path) -> Edits:
        try:
            return tables.read(self._database(), photo)
        except (ValueError, TypeError) as error:
            raise PhotoError(self.path, f"the saved crops of {path.name} cannot be read: {error}") from error
