"""Writes a crop for Lightroom: into the sidecar of a RAW, or into a copy of a JPEG, TIFF or DNG."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from engine.errors import PhotoError
from engine.geometry import Crop
from engine.lightroom import jpeg, suggestions, tiff
from engine.lightroom.crop_tags import ALREADY_APPLIED, CropTags, is_applied
from engine.lightroom.replacing import check_unlocked, free_backup_path, replace_sidecar
from engine.lightroom.settings import RATING, settings_of
from engine.lightroom.undoing import Written
from engine.photo.facts import Facts, read_facts
from engine.photo.failures import naming
from engine.photo.metadata import xmp
from engine.photo.metadata.sidecars import (
    FOR_EXTENSION,
    Sidecar,
    combined,
    read_sidecar,
    ruling_sidecar,
    sidecar_path,
    takes_sidecar,
)
from engine.photo.metadata.xmp import CRS, TIFF, Element, has_settings, is_setting
from engine.photo.writing import check_destination, digest_of, write_new

_COPIED_SUFFIXES = frozenset({".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".tif", ".tiff", ".dng"})
_NO_CROP = "a crop for Lightroom can be written only for RAW, JPEG, TIFF and DNG files, not {}: export it instead"
# Settings that name no process may be taken for those of the oldest one, which renders the photo differently.
_PROCESS_VERSION = "11.0"


def xmp_destination(photo: str | os.PathLike[str], folder: str | os.PathLike[str]) -> Path:
    """The sidecar beside a RAW; for a JPEG, TIFF or DNG, the copy in `folder`. The photo is not read."""
    photo = Path(photo)
    if takes_sidecar(photo):
        return sidecar_path(photo)
    if photo.suffix.lower() not in _COPIED_SUFFIXES:
        raise PhotoError(photo, _NO_CROP.format(photo.suffix[1:].upper() or "files without an extension"))
    return Path(folder, photo.name)


def write_crop(
    photo: str | os.PathLike[str],
    crop: Crop,
    destination: str | os.PathLike[str],
    *,
    replace: bool = False,
    suggested: bool = False,
    overwrite: bool = False,
    announce: Callable[[Written], None] | None = None,
) -> Written:
    """Write the crop to the `xmp_destination`. The photo itself is never changed.

    The photographer's own crop stays unless `replace`; a copy is then still made, with their crop.
    `suggested` says that the crop is an untouched suggestion, which a later one may replace.
    `overwrite` lets a copy replace a file. `announce` is told the result before any file is written.
    """
    photo = Path(photo)
    facts = read_facts(photo)
    if not crop.is_inside(facts.size):
        raise PhotoError(photo, "the crop reaches outside the photo")
    tags = CropTags.from_crop(crop, facts)
    job = _Job(photo, facts, tags, Path(destination).absolute(), replace, suggested, announce)
    return job.into_sidecar() if takes_sidecar(photo) else job.into_copy(overwrite)


@dataclass(frozen=True)
class _Job:
    photo: Path
    facts: Facts
    tags: CropTags
    destination: Path
    replace: bool
    suggested: bool
    announce: Callable[[Written], None] | None

    def into_sidecar(self) -> Written:
        path = self.destination
        if path.suffix.lower() != ".xmp":
            raise PhotoError(path, "the crop of a RAW goes in a sidecar, whose name ends in .xmp")
        sidecar = read_sidecar(path)
        if sidecar and (owner := sidecar.other_owner(self.photo)):
            raise PhotoError(path, f"this is the sidecar of {owner.name}: rename {self.photo.name} to give it its own")
        if self._keeps(sidecar):
            return Written(str(path), kept=True)

        rdf = sidecar.rdf if sidecar else self._new_sidecar()
        before = xmp.values(rdf)
        # Nothing is ever applied to a RAW's pixels, so the rest of a sidecar that says so can stay.
        after = self.tags.values() | ({ALREADY_APPLIED: "False"} if is_applied(before) else {})
        if all(before.get(name) == text for name, text in after.items()):
            self._disown(self.photo)
            return Written(str(path))
        if sidecar:
            check_unlocked(path)
        xmp.assign(rdf, self._missing(rdf) | after)
        content = xmp.serialise_document(rdf)
        backup = free_backup_path(path) if sidecar else None
        changes = {name: [before.get(name), text] for name, text in after.items()}
        row = self._record(self.photo)
        written = Written(str(path), False, str(backup) if backup else None, digest_of(content), changes, row)
        self._announce(written)
        if sidecar and backup:
            write_new(backup, sidecar.content)
            replace_sidecar(path, content)
        else:
            write_new(path, content)
        return written

    def into_copy(self, overwrite: bool) -> Written:
        if self.facts.format not in ("JPEG", "TIFF", "DNG"):
            raise PhotoError(self.photo, _NO_CROP.format(self.facts.format))
        check_destination(self.destination, overwrite, self.photo)
        sidecar = ruling_sidecar(self.photo, self.facts.xmp)
        kept = self._keeps(sidecar)
        rdf = combined(self.facts.xmp, sidecar)
        xmp.assign(rdf, {FOR_EXTENSION: None})
        if not kept:
            if is_applied(xmp.values(rdf)):  # the pixels show these settings, and would get them a second time
                xmp.discard(rdf, is_setting)
            xmp.assign(rdf, self._missing(rdf) | self.tags.values() | {ALREADY_APPLIED: "False"})
        with naming(self.photo):
            content = self.photo.read_bytes()
            if sidecar or not kept:
                content = self._with_xmp(content, rdf)
        row = None if kept else self._record(self.destination)
        written = Written(str(self.destination), kept, digest=digest_of(content), row=row)
        self._announce(written)
        write_new(self.destination, content, overwrite, self.photo)
        return written

    def _with_xmp(self, content: bytes, rdf: Element) -> bytes:
        if self.facts.format == "JPEG":
            return jpeg.with_xmp(content, rdf)
        # A DNG's copy has no sidecar, so it must itself hold a turn that the sidecar held.
        return tiff.with_xmp(content, rdf, self.facts.orientation if self.facts.format == "DNG" else None)

    def _keeps(self, sidecar: Sidecar | None) -> bool:
        """Whether a crop of the photographer's is there to stay."""
        return not self.replace and settings_of(self.photo, self.facts, sidecar).bounds is not None

    def _new_sidecar(self) -> Element:
        """It takes over the stars that were given in the camera, since a sidecar comes before the file."""
        rdf, rating = xmp.parse(self.facts.xmp), self.facts.rating
        extension = self.photo.suffix[1:].upper()
        xmp.assign(rdf, {FOR_EXTENSION: extension, RATING: None if rating is None else str(rating)})
        xmp.assign(rdf, {TIFF + "Orientation": None})  # in a sidecar, a stale one would turn the photo
        return rdf

    def _missing(self, rdf: Element) -> dict[str, str | None]:
        """What a reader needs beside the crop, and the packet lacks. darktable takes the frame from here."""
        present = xmp.values(rdf)
        width, height = self.facts.stored_size
        orientation = self.facts.orientation.exif
        needed = {TIFF + "ImageWidth": width, TIFF + "ImageLength": height, TIFF + "Orientation": orientation}
        process = {} if has_settings(present) else {CRS + "ProcessVersion": _PROCESS_VERSION}
        return {name: str(value) for name, value in (needed | process).items() if name not in present}

    def _record(self, photo: Path) -> int | None:
        """Comes before the write, so that no suggestion is ever on disk without its record."""
        self._disown(photo)
        return suggestions.add(suggestions.key(photo, self.facts), self.tags) if self.suggested else None

    def _disown(self, photo: Path) -> None:
        """A suggestion that the user has made their own is no longer ours."""
        if not self.suggested:
            for row in suggestions.rows(suggestions.key(photo, self.facts), self.tags):
                suggestions.remove(row)

    def _announce(self, written: Written) -> None:
        if self.announce:
            self.announce(written)
