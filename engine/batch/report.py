"""The CSV report of a run: a row for each photo at each aspect."""

import csv
import io
import os
from collections.abc import Mapping
from dataclasses import astuple
from itertools import islice
from pathlib import Path

from engine.batch.ledger import Entry, Ledger
from engine.batch.names import numbered
from engine.batch.outcomes import Outcome, Result, Status, stopping
from engine.batch.planning import Plan
from engine.errors import PhotoError
from engine.photo.writing import DiskFullError, digest_of, write_new

_COLUMNS = (
    "photo", "aspect", "outcome", "reason", "doubtful", "doubts", "score", "origin",
    "left", "top", "right", "bottom", "angle", "borders", "width", "height", "output",
)  # fmt: skip
_FORMULA = ("=", "+", "-", "@", "\t", "\r")
_TRIES = 3


def write_report(plan: Plan, outcomes: Mapping[Path, Outcome], ledger: Ledger) -> None:
    """As report.csv. It takes the next name where that is someone else's, or is held open by a spreadsheet."""
    text = io.StringIO()
    rows = csv.DictWriter(text, _COLUMNS)
    rows.writeheader()
    undone = [
        Result(target.name, Status.NOT_DONE, "The run ended before this photo.") for target in plan.recipe.targets
    ]
    for item in plan.items:
        for result in outcomes[item.path].results if item.path in outcomes else undone:
            rows.writerow(_row(item.path, result))
    data = text.getvalue().encode("utf-8-sig", "backslashreplace")  # the mark makes Excel read it as UTF-8

    usable = (path for path in numbered(plan.out / "report.csv") if ledger.holds(path) or not os.path.lexists(path))
    for tries, path in enumerate(islice(usable, _TRIES), 1):
        try:
            ledger.note(Entry(path, digest_of(data)))
            write_new(path, data, overwrite=path in ledger.entries)
            return ledger.confirm(path)
        except PhotoError as error:
            if isinstance(error, DiskFullError) or tries == _TRIES:
                raise
    return None


@stopping()
def last_report(out: str | os.PathLike[str]) -> Path | None:
    """The report of the last run into this folder."""
    reports = [path for path, entry in Ledger(Path(out).resolve()).entries.items() if entry.owner is None]
    return reports[-1] if reports else None


def _row(photo: Path, result: Result) -> dict[str, object]:
    texts = {
        "photo": photo,
        "aspect": result.target,
        "outcome": result.status,
        "reason": result.reason,
        "doubtful": "yes" if result.doubts else "",
        "doubts": " ".join(result.doubts),
        "origin": result.origin,
        "borders": "yes" if result.borders else "",
        "output": result.output,
    }
    numbers: dict[str, object] = {"score": result.score and round(result.score, 2)}
    if result.crop:
        edges = (f"{edge:.5f}" for edge in astuple(result.crop))
        numbers |= zip(("left", "top", "right", "bottom", "angle"), edges, strict=True)
    if result.size:
        numbers["width"], numbers["height"] = result.size
    return {name: _as_text(str(value or "")) for name, value in texts.items()} | numbers


def _as_text(text: str) -> str:
    """A spreadsheet would run it as a formula."""
    return f"'{text}" if text.lstrip(" ").startswith(_FORMULA) else text
