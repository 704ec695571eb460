"""`recomposer critique`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from recomposer_app.cli import options
from recomposer_app.cli.cropping import settings_of
from recomposer_app.cli.report import Report, dimensions
from recomposer_app.cli.starting import for_each_photo

if TYPE_CHECKING:
    from engine import Analysis, Crop
    from engine.lightroom import Settings

_PATTERNS_TOLD = 3
_OF_THE_CROP = "The critique is of the crop that its XMP holds. --release-crop uses the whole photo."


@click.command()
@options.photos
@options.release_crop
@options.as_json
@options.device
def critique(photos: tuple[str, ...], release_crop: bool, as_json: bool, device: str) -> None:
    """Say how to move the camera, and how each photo is composed.

    The composition rating, from 1 to 5, is learned from model-labelled ratings, not from people's.
    """
    report = Report(as_json)

    def tell(photo: str, analysis: Analysis) -> None:
        settings, troubles = settings_of(photo)
        frame, notes = frame_to_critique(settings, release_crop)
        notes = troubles + notes
        record = {"path": photo, "size": analysis.size, **critique_record(analysis, frame), "notes": notes}
        report.tell(record, [f"{photo}  {dimensions(analysis.size)}", *_lines(analysis, frame)], notes)

    for_each_photo(photos, device, None, report, tell)


def frame_to_critique(settings: Settings, release_crop: bool) -> tuple[Crop, list[str]]:
    """The photo as Lightroom and the window show it, and a note if that is not all of it."""
    from engine import WHOLE

    if release_crop or not settings.crop or settings.crop == WHOLE:
        return WHOLE, []
    return settings.crop, [_OF_THE_CROP]


def critique_record(analysis: Analysis, frame: Crop) -> dict[str, Any]:
    """The hint and the report of a frame, for JSON."""
    hint, composition = analysis.hint(frame), analysis.composition(frame)
    return {
        "critiqued": asdict(frame),
        "hint": asdict(hint) | {"advice": hint.advice},
        "composition": {
            "score": composition.score,
            "distribution": composition.distribution,
            "attributes": dict(composition.attributes),
            "patterns": dict(composition.patterns),
        },
    }


def _lines(analysis: Analysis, frame: Crop) -> list[str]:
    from engine import ATTRIBUTES

    composition = analysis.composition(frame)
    attributes = {ATTRIBUTES[name].lower(): strength for name, strength in composition.attributes.items()}
    patterns = dict(sorted(composition.patterns.items(), key=lambda item: -item[1])[:_PATTERNS_TOLD])
    rows = {
        "Hint": analysis.hint(frame).advice,
        "Composition rating": f"{composition.score:.1f} out of 5 (learned from model-labelled ratings)",
        "Chance of each": _shares({f"{stars}:": chance for stars, chance in enumerate(composition.distribution, 1)}),
        "Attributes": _shares(attributes),
        "Main patterns": _shares(patterns),
    }
    return [f"  {caption:20}{words}" for caption, words in rows.items()]


def _shares(shares: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {100 * share:.0f} %" for name, share in shares.items())
