"""`recomposer critique`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from recomposer_app.cli import options
from recomposer_app.cli.report import Report, dimensions
from recomposer_app.cli.starting import for_each_photo

if TYPE_CHECKING:
    from engine import Analysis

_PATTERNS_TOLD = 3


@click.command()
@options.photos
@options.as_json
@options.device
def critique(photos: tuple[str, ...], as_json: bool, device: str) -> None:
    """Say how to move the camera, and how each photo is composed.

    The composition rating, from 1 to 5, is learned from model-labelled ratings, not from people's.
    """
    report = Report(as_json)

    def tell(photo: str, analysis: Analysis) -> None:
        record = {"path": photo, "size": analysis.size} | critique_record(analysis)
        report.tell(record, [f"{photo}  {dimensions(analysis.size)}", *_lines(analysis)])

    for_each_photo(photos, device, None, report, tell)


def critique_record(analysis: Analysis) -> dict[str, Any]:
    """The hint and the report of the photo as shot, for JSON."""
    hint, composition = analysis.hint(), analysis.composition()
    return {
        "hint": asdict(hint) | {"advice": hint.advice},
        "composition": {
            "score": composition.score,
            "distribution": composition.distribution,
            "attributes": dict(composition.attributes),
            "patterns": dict(composition.patterns),
        },
    }


def _lines(analysis: Analysis) -> list[str]:
    from engine import ATTRIBUTES

    composition = analysis.composition()
    attributes = {ATTRIBUTES[name].lower(): strength for name, strength in composition.attributes.items()}
    patterns = dict(sorted(composition.patterns.items(), key=lambda item: -item[1])[:_PATTERNS_TOLD])
    rows = {
        "Hint": analysis.hint().advice,
        "Composition rating": f"{composition.score:.1f} out of 5 (learned from model-labelled ratings)",
        "Chance of each": _shares({f"{stars}:": chance for stars, chance in enumerate(composition.distribution, 1)}),
        "Attributes": _shares(attributes),
        "Main patterns": _shares(patterns),
    }
    return [f"  {caption:20}{words}" for caption, words in rows.items()]


def _shares(shares: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {100 * share:.0f} %" for name, share in shares.items())
