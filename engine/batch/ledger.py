"""The record that an output folder keeps of the files that batches wrote, and from what.

A file is noted before it is written, with the digest of its bytes. So after a kill at any moment, a file is ours
exactly if its digest is in the record.
"""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Self

from engine.batch.journal import Journal
from engine.batch.outcomes import BatchError, Result
from engine.errors import PhotoError
from engine.photo.writing import DiskFullError, digest_of, remove_parts, writing

RECORDS = ".recomposer"


@dataclass(frozen=True)
class Owner:
    """The photo that a file was made from."""

    path: Path
    captured: datetime | None
    length: int  # of its file

    def has_become(self, photo: Self) -> bool:
        """It may have been changed or moved. The next card's IMG_0001.JPG, at the same path, is another photo."""
        moved = (self.path.name, self.length) == (photo.path.name, photo.length) and not os.path.lexists(self.path)
        return self.captured == photo.captured and (self.path == photo.path or moved)


@dataclass(frozen=True)
class Entry:
    output: Path
    digest: str
    owner: Owner | None = None  # a report has none
    slot: str = ""  # tells apart the files of one owner
    basis: str = ""  # a digest of the original's length, date and sidecar, and of how it was exported
    wishes: str = ""  # a digest of what a suggested crop followed from
    result: Result | None = None


class Ledger:
    """The files that still exist. Any number of threads may use it, but it is changed only while `held`."""

    def __init__(self, out: Path) -> None:
        self._out = out
        self._journal = Journal(out / RECORDS / "files.jsonl", Entry)
        noted: dict[Path, list[Entry]] = defaultdict(list)
        for entry in self._journal.read():
            path = out / entry.output
            noted[path] = [*noted.pop(path, []), replace(entry, output=path)]
        self._unconfirmed: dict[Path, Entry] = {}
        self._folders = {path.parent for path in noted}
        self.entries = {path: _the_true_one(entries) for path, entries in noted.items() if os.path.lexists(path)}

    @classmethod
    @contextmanager
    def held(cls, out: Path) -> Iterator[Self]:
        """Keeps other runs out of the folder, and clears up after one that was killed."""
        from filelock import FileLock, Timeout  # slow to import

        lock = FileLock(out / RECORDS / "lock", blocking=False, thread_local=False)
        try:
            with writing(out / RECORDS):
                (out / RECORDS).mkdir(parents=True, exist_ok=True)
                with suppress(Timeout):
                    lock.acquire()
        except DiskFullError:
            raise
        except PhotoError as error:
            raise BatchError(f"{error.cause}. Choose another output folder") from error
        if not lock.is_locked:
            raise BatchError(f"{out}: another batch is writing to this folder")
        try:
            ledger = cls(out)
            ledger._clear_up()
            yield ledger
            with suppress(PhotoError):  # it only saves the next run some reading
                ledger._compact()
        finally:
            lock.release()

    def holds(self, path: Path) -> bool:
        """Whether this file is still just as a batch wrote it."""
        return path in self.entries and digest_of(path) == self.entries[path].digest

    def note(self, entry: Entry) -> None:
        """Comes before the file is written."""
        self._journal.add(self._portable(entry))
        self._unconfirmed[entry.output] = entry

    def confirm(self, path: Path) -> None:
        """Comes after."""
        if entry := self._unconfirmed.pop(path, None):
            self.entries.pop(path, None)  # the latest is last
            self.entries[path] = entry

    def _clear_up(self) -> None:
        for folder in {self._out / RECORDS, *self._folders}:
            remove_parts(folder)
        for path in list(self.entries):
            with suppress(OSError):
                if not path.stat().st_size:  # on a disk without hard links, a name is claimed before it is filled
                    path.unlink()
                    del self.entries[path]
        self._compact()

    def _compact(self) -> None:
        self._journal.rewrite(map(self._portable, [*self._unconfirmed.values(), *self.entries.values()]))

    def _portable(self, entry: Entry) -> Entry:
        """So that the output folder can be moved."""
        inside = entry.output.is_relative_to(self._out)
        return replace(entry, output=entry.output.relative_to(self._out)) if inside else entry


def _the_true_one(entries: list[Entry]) -> Entry:
    """The last that was noted may never have been written. Where none fits, the user has changed the file."""
    digest = digest_of(entries[0].output) if len(entries) > 1 else None
    return next((entry for entry in reversed(entries) if entry.digest == digest), entries[-1])
