"""Finds and reads sidecars. Adobe's is IMG.xmp, a name that several photos can share; darktable's is IMG.CR2.xmp."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from engine.errors import PhotoError
from engine.photo.failures import Refusal, naming
from engine.photo.folders import is_raw
from engine.photo.formats import RAW_SUFFIXES
from engine.photo.header import Header
from engine.photo.metadata import xmp
from engine.photo.metadata.xmp import PHOTOSHOP, RDF, TIFF, XMP, Element

FOR_EXTENSION = PHOTOSHOP + "SidecarForExtension"
_MAX_MEGABYTES = 100
_ORIENTATIONS = frozenset("12345678")


@dataclass(frozen=True)
class Sidecar:
    path: Path
    content: bytes
    rdf: Element

    @property
    def suffix(self) -> str:
        """That of the photo which it says it is for, in lower case, or empty."""
        extension = xmp.values(self.rdf).get(FOR_EXTENSION, "")
        return f".{extension.lower()}" if extension.isalnum() else ""

    def other_owner(self, photo: Path) -> Path | None:
        """The RAW of the same name that it says it is for, if that is not this photo."""
        return _beside(photo, ({self.suffix} & RAW_SUFFIXES) - {photo.suffix.lower()})


def takes_sidecar(photo: Path) -> bool:
    """Whether Lightroom keeps the photo's XMP beside the file, and not in it."""
    return is_raw(photo) and photo.suffix.lower() != ".dng"


def sidecar_path(photo: Path) -> Path:
    """Adobe's sidecar, as it is spelled if it exists."""
    return _beside(photo, [".xmp"]) or photo.with_suffix(".xmp")


def read_sidecar(path: Path) -> Sidecar | None:
    """None if there is none. Raises `PhotoError` unless all of it can be read."""
    with naming(path):
        if not path.is_file():
            return None
        if path.stat().st_size > _MAX_MEGABYTES * 1e6:
            raise Refusal(f"the sidecar is too large: it is over {_MAX_MEGABYTES} MB")
        content = path.read_bytes()
    try:
        return Sidecar(path, content, xmp.parse_document(content))
    except ValueError as error:
        raise PhotoError(
            path, f"the sidecar is damaged ({error}): save the metadata again in Lightroom, or move the sidecar away"
        ) from error


def ruling_sidecar(photo: Path, packets: Iterable[bytes]) -> Sidecar | None:
    """The photo's sidecar, unless the XMP `packets` in the file itself come first."""
    sidecar = _own_sidecar(photo)
    if sidecar is None or takes_sidecar(photo):
        return sidecar
    embedded = xmp.values(xmp.parse(packets))
    if not is_raw(photo) and xmp.has_settings(embedded):
        return None
    with suppress(KeyError, ValueError, OverflowError, OSError):
        if _saved(embedded) > _saved(xmp.values(sidecar.rdf)):
            return None
    return sidecar


def combined(packets: Iterable[bytes], sidecar: Sidecar | None) -> Element:
    """The file's own XMP with the sidecar's laid over it. Develop settings come from one of the two, never both."""
    rdf = xmp.parse(packets)
    if sidecar:
        values = xmp.values(sidecar.rdf)
        replaces_settings = xmp.has_settings(values)
        xmp.discard(rdf, lambda name: name in values or (replaces_settings and xmp.is_setting(name)))
        rdf.extend(xmp.parse([xmp.serialise_document(sidecar.rdf)]))
        for description in rdf:
            description.set(RDF + "about", "")  # Adobe's reader refuses a packet in which these differ
    return rdf


def _saved(values: dict[str, str]) -> datetime:
    return datetime.fromisoformat(values[XMP + "MetadataDate"]).astimezone()


def _own_sidecar(photo: Path) -> Sidecar | None:
    """Adobe's sidecar, unless it describes another file of the same name."""
    path = _beside(photo, [".xmp"])
    # The name is a RAW's in a RAW+JPEG pair, and beside IMG.CR2.jpg it is darktable's for IMG.CR2.
    if path is None or (not is_raw(photo) and (is_raw(photo.stem) or _beside(photo, RAW_SUFFIXES))):
        return None
    sidecar = read_sidecar(path)
    if sidecar is None or sidecar.suffix == photo.suffix.lower():
        return sidecar
    if takes_sidecar(photo):
        return None if sidecar.other_owner(photo) else sidecar
    if is_raw(photo):
        return None if _beside(photo, RAW_SUFFIXES - {".dng"}) else sidecar
    return None if sidecar.suffix in RAW_SUFFIXES else sidecar


def turned_as_in_sidecar(photo: Path, header: Header) -> Header:
    """A turn or flip that is made in Lightroom leaves a RAW as it is, and is noted in its sidecar alone."""
    with suppress(PhotoError):  # the photo still opens; `read_settings` tells what is wrong with the sidecar
        sidecar = ruling_sidecar(photo, header.xmp)
        if sidecar and (number := xmp.values(sidecar.rdf).get(TIFF + "Orientation", "")) in _ORIENTATIONS:
            return replace(header, exif=header.exif.with_orientation(int(number)))
    return header


def darktable_values(photo: Path) -> dict[str, str]:
    """The properties in darktable's own sidecar. It is never written, so a damaged one stops nothing."""
    try:
        sidecar = read_sidecar(sidecar_path(photo.with_name(f"{photo.name}.xmp")))
    except PhotoError:
        return {}
    return xmp.values(sidecar.rdf) if sidecar else {}


def _beside(photo: Path, suffixes: Iterable[str]) -> Path | None:
    """Asks for each name, since listing a folder for each of its photos would take quadratic time."""
    paths = (photo.with_suffix(spelling) for suffix in suffixes for spelling in (suffix, suffix.upper()))
    return next(filter(os.path.isfile, paths), None)
