"""What the commands print: results on standard output, and notes, progress and errors on standard error."""

from __future__ import annotations

import json
import sys
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from engine import Analysis, Crop, PhotoError, Suggestion
    from engine.lightroom import Settings


@dataclass(frozen=True)
class Result:
    path: str
    analysis: Analysis
    suggestions: Sequence[Suggestion]
    notes: tuple[str, ...]
    within: Crop | None  # the crop in the photo's XMP, if the suggestions stay inside it
    settings: Settings
    made: Mapping[str, Any] = field(default_factory=dict)  # what the JSON tells of the file that was written

    @cached_property
    def score_as_shot(self) -> float:
        from engine import WHOLE

        return self.analysis.score([WHOLE])[0]


class Report:
    """Tells of each photo as it is done, in words or in JSON, and keeps the exit status."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self.status = 0

    def progress(self, photos: list[str]) -> AbstractContextManager[Iterable[str]]:
        """A bar for someone who waits at a terminal and cannot see the results arrive."""
        wanted = len(photos) > 1 and sys.stderr.isatty() and not sys.stdout.isatty()
        return click.progressbar(photos, show_pos=True, hidden=not wanted, file=sys.stderr)

    def suggestions(self, result: Result) -> None:
        lines = [f"{result.path}  {dimensions(result.analysis.size)}  as shot {result.score_as_shot:.1f}"]
        for rank, suggestion in enumerate(result.suggestions, 1):
            lines.append(f"{rank:3}  {suggestion.score:.1f}  {_frame(suggestion, result.analysis.size)}")
            lines += [f"{'':10}{reason}" for reason in suggestion.reasons]
            lines += [f"{'':8}! {warning}" for warning in suggestion.warnings]
        self.tell(_record(result), lines, result.notes)

    def written(self, result: Result, out: str) -> None:
        best = result.suggestions[0]
        size = [dimensions(result.made["out_size"])] if "out_size" in result.made else []
        scores = f"score {best.score:.1f}, as shot {result.score_as_shot:.1f}"
        line = "  ".join([out, *size, scores]) + _turn(best.crop)
        self.tell(_record(result) | {"out": out, **result.made}, [line], [*best.warnings, *result.notes])

    def failure(self, path: str, error: PhotoError) -> None:
        self.status = 1
        click.echo(f"Error: {printable(str(error))}", err=True)
        self.tell({"path": path, "error": str(error)})

    def note(self, path: str, sentence: str) -> None:
        click.echo(printable(f"{path}: {sentence}"), err=True)

    def tell(self, record: dict[str, Any], lines: Iterable[str] = (), notes: Iterable[str] = ()) -> None:
        """One photo's record, or its lines; and the notes either way."""
        for line in [json.dumps(record)] if self._as_json else lines:
            click.echo(printable(line))
        for note in notes:
            self.note(record["path"], note)


def printable(text: str) -> str:
    """Spell out what a file's name may hold but a terminal must not get: controls, and undecodable bytes."""
    return "".join(ascii(char)[1:-1] if unicodedata.category(char) in ("Cc", "Cs") else char for char in text)


def _record(result: Result) -> dict[str, Any]:
    return {
        "path": result.path,
        "size": result.analysis.size,
        "score_as_shot": round(result.score_as_shot, 3),
        "suggestions": [
            {
                "crop": asdict(suggestion.crop),
                "size": suggestion.crop.pixel_size(result.analysis.size),
                "score": round(suggestion.score, 3),
                "reasons": suggestion.reasons,
                "as_shot": suggestion.as_shot,
                "lost": [asdict(face) for face in suggestion.lost],
                "unmet": suggestion.unmet,
            }
            for suggestion in result.suggestions
        ],
        "within": asdict(result.within) if result.within else None,
        "notes": result.notes,
    }


def _frame(suggestion: Suggestion, photo_size: tuple[int, int]) -> str:
    crop = suggestion.crop
    size = dimensions(crop.pixel_size(photo_size))
    if suggestion.as_shot:
        return f"{size}  as shot"
    left, top, _, _ = crop.pixel_box(photo_size)
    return f"{size}+{left}+{top}" + _turn(crop)


def _turn(crop: Crop) -> str:
    return f"  turned {crop.angle:+g}°" if crop.angle else ""


def dimensions(size: tuple[int, int]) -> str:
    return f"{size[0]}x{size[1]}"
