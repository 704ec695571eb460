"""Takes back the crops that runs wrote as XMP, the latest run first."""

import os
from dataclasses import dataclass
from pathlib import Path

from engine.batch.journal import Journal
from engine.batch.ledger import RECORDS, Ledger
from engine.batch.outcomes import BatchError, stopping
from engine.batch.proposals import Failure
from engine.errors import PhotoError
from engine.lightroom import Written, undo
from engine.photo.writing import writing

_UNFINISHED = "xmp-unfinished.jsonl"


@dataclass(frozen=True)
class Undone:
    restored: tuple[Path, ...]  # sidecars put back as they were, and copies removed
    left: tuple[Path, ...]  # changed since the run, and so left as they are
    failures: tuple[Failure, ...]  # another undo tries these again


def open_run(out: Path) -> Journal[Written]:
    """A run that finishes a cancelled or killed one is undone with it."""
    return Journal(out / RECORDS / _UNFINISHED, Written)


def close_run(out: Path) -> None:
    if (unfinished := open_run(out).path).exists():
        with writing(unfinished):
            unfinished.rename(unfinished.with_name(f"xmp-{len(_runs(out)):06}.jsonl"))


def can_undo_xmp(out: str | os.PathLike[str]) -> bool:
    return bool(_runs(Path(out)))


def undo_xmp(out: str | os.PathLike[str]) -> Undone:
    """Undo the last run into this folder that wrote XMP. Raises `BatchError` if there is none."""
    folder = Path(out).resolve()
    if not can_undo_xmp(folder):
        raise BatchError(f"{folder}: there is no XMP run to undo in this folder")
    undone: dict[Path, bool] = {}
    failed: list[tuple[Written, PhotoError]] = []
    with stopping(), Ledger.held(folder) as ledger:
        journal = Journal(_runs(folder)[-1], Written)
        for written in reversed(list(journal.read())):
            try:
                undone[Path(written.path)] = undo(written) or undone.get(Path(written.path), False)
            except PhotoError as error:
                failed.insert(0, (written, error))
        with writing(journal.path):
            journal.rewrite(written for written, _ in failed) if failed else journal.path.unlink()
            for path, entry in ledger.entries.items():
                if entry.owner is None and ledger.holds(path):  # a report of files that are gone
                    path.unlink()
    return Undone(
        tuple(path for path in reversed(undone) if undone[path]),
        tuple(path for path in reversed(undone) if not undone[path]),
        tuple(Failure(Path(error.path), error.cause) for _, error in failed),
    )


def _runs(out: Path) -> list[Path]:
    """The oldest first."""
    return sorted((out / RECORDS).glob("xmp-*.jsonl"))
