"""What a photo's XMP says, from its sidecar or from the file itself."""

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from engine.geometry import Crop
from engine.lightroom import suggestions
from engine.lightroom.crop_tags import CropTags
from engine.lightroom.develop import has_colour_edits, has_settings, is_setting
from engine.lightroom.sidecars import Sidecar, darktable_values, own_sidecar, takes_sidecar
from engine.photo.facts import Facts, read_facts
from engine.photo.failures import naming
from engine.photo.folders import is_raw
from engine.photo.metadata import xmp
from engine.photo.metadata.xmp import RDF, XMP, Element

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
    return settings_of(photo, facts, ruling_sidecar(photo, facts))


def settings_of(photo: Path, facts: Facts, sidecar: Sidecar | None) -> Settings:
    rdf = combined(facts, sidecar)
    with naming(sidecar.path if sidecar else photo):
        tags = CropTags.from_values(xmp.values(rdf))
        crop = tags.crop(facts) if tags else None
    ours = tags is not None and bool(suggestions.rows(suggestions.key(photo, facts), tags))
    return Settings(crop, _rating(photo, facts, sidecar), has_colour_edits(rdf), ours)


def ruling_sidecar(photo: Path, facts: Facts) -> Sidecar | None:
    """The photo's sidecar, unless the XMP in the file itself comes first."""
    sidecar = own_sidecar(photo)
    if sidecar is None or takes_sidecar(photo):
        return sidecar
    embedded = xmp.values(xmp.parse(facts.xmp))
    if not is_raw(photo) and has_settings(embedded):
        return None
    with suppress(KeyError, ValueError, OverflowError, OSError):
        if _saved(embedded) > _saved(xmp.values(sidecar.rdf)):
            return None
    return sidecar


def combined(facts: Facts, sidecar: Sidecar | None) -> Element:
    """The file's own XMP with the sidecar's laid over it. Develop settings come from one of the two, never both."""
    rdf = xmp.parse(facts.xmp)
    if sidecar:
        values = xmp.values(sidecar.rdf)
        replaces_settings = has_settings(values)
        xmp.discard(rdf, lambda name: name in values or (replaces_settings and is_setting(name)))
        rdf.extend(xmp.parse([xmp.serialise_document(sidecar.rdf)]))
        for description in rdf:
            description.set(RDF + "about", "")  # Adobe's reader refuses a packet in which these differ
    return rdf


def _saved(values: dict[str, str]) -> datetime:
    return datetime.fromisoformat(values[XMP + "MetadataDate"]).astimezone()


def _rating(photo: Path, facts: Facts, sidecar: Sidecar | None) -> int | None:
    """A sidecar's stars are later than the camera's."""
    for values in xmp.values(sidecar.rdf) if sidecar else {}, darktable_values(photo):
        with suppress(KeyError, ValueError, OverflowError):
            return min(max(round(float(values[RATING])), -1), 5)
    return facts.rating
