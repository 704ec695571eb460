"""Makes the header of a cropped copy from its original's."""

from dataclasses import replace
from pathlib import Path

from engine.errors import PhotoError
from engine.photo.colour import describes, needs_conversion
from engine.photo.folders import is_raw
from engine.photo.formats import Format
from engine.photo.framing import Framing
from engine.photo.header import Header
from engine.photo.metadata import iptc, xmp
from engine.photo.metadata.exif_copy import exif_for_copy, shortened
from engine.photo.metadata.sidecars import FOR_EXTENSION, combined, ruling_sidecar
from engine.photo.metadata.xmp_copy import remove_largest_property, rewrite_for_copy
from engine.photo.options import ExportOptions, is_ppi

_PNG_TEXTS = {"Title": "title", "Author": "creator", "Description": "description", "Copyright": "rights"}
_ATTACHMENTS = {
    "The motion photo's video was left out.": (b"MotionPhoto", b"MicroVideo"),
    "The depth map was left out.": (b"photos/1.0/depthmap", b"photos/dd/1.0/depthmap"),
}


def with_sidecar(original: Header, path: Path) -> tuple[Header, list[str]]:
    """With its sidecar's stars, keywords and caption. A RAW's or a sidecar's develop settings would not suit a copy."""
    try:
        sidecar, notes = ruling_sidecar(path, original.xmp), []
    except PhotoError:
        sidecar, notes = None, ["The sidecar cannot be read, so its stars and keywords were left out."]
    if not (sidecar or is_raw(path)):
        return original, notes
    rdf = combined(original.xmp, sidecar)
    xmp.remove(rdf, lambda name, _: xmp.is_setting(name) or name == FOR_EXTENSION)
    return replace(original, xmp=(xmp.serialise(rdf),)), notes


def header_for_copy(
    original: Header, framing: Framing, profile: bytes, format: Format, options: ExportOptions
) -> tuple[Header, list[str]]:
    """The header for pixels with this ICC profile, and a sentence for each notable thing that it lacks."""
    ppi = next(float(ppi) for ppi in (options.ppi, original.exif.ppi, original.ppi, 72) if ppi and is_ppi(ppi))
    is_srgb = not profile or (describes(profile, "RGB") and not needs_conversion(profile, "RGB"))
    exif = exif_for_copy(original.exif, framing, ppi, is_srgb, options.web)
    block = iptc.iptc_for_copy(original.iptc, options.web)
    rdf = xmp.parse(original.xmp)
    rewrite_for_copy(rdf, framing, f"image/{format.name.lower()}", ppi, is_srgb, options.web)

    # XMP is the one place that every format has, so it takes over what would otherwise be lost.
    xmp.add_dublin_core(rdf, {name: [original.texts[key]] for key, name in _PNG_TEXTS.items() if key in original.texts})
    if not format.holds_iptc or len(block) > format.longest_block:
        xmp.add_dublin_core(rdf, iptc.dublin_core(block))

    notes = _attachments(original)
    comment = b"" if options.web else original.comment
    if max(map(len, (exif.to_bytes(), xmp.serialise(rdf), block, comment))) > format.longest_block:
        notes.append(f"The longest metadata fields did not fit in a {format.name} file, and were left out.")
        exif = shortened(exif, format.longest_block)
        while len(xmp.serialise(rdf)) > format.longest_block:
            remove_largest_property(rdf)
        block, comment = (part if len(part) <= format.longest_block else b"" for part in (block, comment))
    return Header(framing.size, profile, exif, (xmp.serialise(rdf),), block, comment, original.texts, ppi), notes


def _attachments(original: Header) -> list[str]:
    packets = b"".join(original.xmp)
    notes = [note for note, marks in _ATTACHMENTS.items() if any(mark in packets for mark in marks)]
    if original.has_gain_map:
        notes.append("The HDR gain map was left out, so the copy shows in standard range.")
    if original.hdr_curve:
        notes.append("The original is HDR, and the copy was tone-mapped to standard range.")
    return notes
