"""What a photo's XMP says, from its sidecar or from the file itself."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine.geometry import Crop
from engine.lightroom import suggestions
from engine.lightroom.crop_tags import CropTags
from engine.lightroom.develop import has_colour_edits
from engine.photo.facts import Facts, read_facts
from engine.photo.failures import naming
from engine.photo.metadata import xmp
from engine.photo.metadata.sidecars import Sidecar, combined, darktable_values, ruling_sidecar
from engine.photo.metadata.xmp import XMP

RATING = XMP + "Rating"


@dataclass(frozen=True)
class Settings:
    crop: Crop | None = None  # of the upright photo, and still to be applied
    rating: int | None = None  # stars; -1 is "rejected"
    has_colour_edits: bool = False  # develop settings, other than the crop, that Recomposer cannot render
    ours: bool = False  # the crop is a suggestion that Recomposer wrote, and nobody has changed it

    @property
    def bounds(self) -> Crop | None:
        """The photographer's crop, inside which suggestions stay. An earlier suggestion does not fence in the next."""
        return None if self.ours else self.crop


def read_settings(path: str | os.PathLike[str], facts: Facts | None = None) -> Settings:
    """Raises `PhotoError`, which names the sidecar if that is the file that cannot be read."""
    photo = Path(path)
    facts = facts or read_facts(photo)
    return settings_of(photo, facts, ruling_sidecar(photo, facts.xmp))


def settings_of(photo: Path, facts: Facts, sidecar: Sidecar | None) -> Settings:
    rdf = combined(facts.xmp, sidecar)
    with naming(sidecar.path if sidecar else photo):
        tags = CropTags.from_values(xmp.values(rdf))
        crop = tags.crop(facts) if tags else None
    ours = tags is not None and bool(suggestions.rows(suggestions.key(photo, facts), tags))
    return Settings(crop, _rating(photo, facts, sidecar), has_colour_edits(rdf), ours)


def _rating(photo: Path, facts: Facts, sidecar: Sidecar | None) -> int | None:
    """A sidecar's stars are later than the camera's."""
    for values in xmp.values(sidecar.rdf) if sidecar else {}, darktable_values(photo):
        with suppress(KeyError, ValueError, OverflowError):
            return min(max(round(float(values[RATING])), -1), 5)
    return facts.rating
