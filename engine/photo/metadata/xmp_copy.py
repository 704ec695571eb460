"""The XMP of a cropped copy. Names are matched in the form {namespace}Name."""

import re

from engine.photo.framing import Framing
from engine.photo.metadata import xmp
from engine.photo.metadata.regions import remap_regions
from engine.photo.metadata.xmp import TIFF, Element

_EXIF = "{http://ns.adobe.com/exif/1.0/}"

_STALE = re.compile(
    r"""
      \{http://ns\.google\.com/photos/                # videos, depth maps, originals, panorama geometry
    | \{http://ns\.apple\.com/(HDRGainMap|pixeldatainfo|depthData|portrait)
    | \{http://ns\.adobe\.com/(hdr-gain-map|xmp/note|xap/1\.0/g/img)/
    | \{http://ns\.adobe\.com/xap/1\.0/\}Thumbnails
    | \{http://ns\.adobe\.com/camera-raw-[^}]*\}      # edits that are tied to places in the old frame
        (Crop|HasCrop|Retouch|RemoveAreas|RedEye|\w+BasedCorrections|DepthMapInfo)
    | \{http://darktable\.sf\.net/\}(history|masks_history)
    | \{http://ns\.adobe\.com/exif/1\.0/\}(Subject(Area|Location)|MakerNote|NativeDigest)
    | \{http://ns\.adobe\.com/tiff/1\.0/\}
        (NativeDigest|BitsPerSample|Compression|PhotometricInterpretation|SamplesPerPixel|YCbCrSubSampling)
    | \{http://ns\.adobe\.com/photoshop/1\.0/\}(LegacyIPTCDigest|EmbeddedXMPDigest|ICCProfile|ColorMode)
    | \{http://iptc\.org/std/Iptc4xmpExt/[^}]*\}ImageRegion
    | \{http://ns\.acdsee\.com/regions/
    """,
    re.VERBOSE,
)
_PICTURE = re.compile(r"\s*(/9j/|iVBORw0KGgo)[\w+/\s]{64}")  # a JPEG or a PNG in base64, under any name

# Any maker's schema may hold a position under any name, so the web gets only schemas that are known.
_PUBLIC = re.compile(
    r"""\{https?://(
      www\.w3\.org/ | purl\.org/dc/ | iptc\.org/std/ | ns\.useplus\.org/ | creativecommons\.org/
    | cipa\.jp/exif/ | www\.metadataworkinggroup\.com/
    | ns\.adobe\.com/(xap/1\.0/(\}|rights/|sType/Dimensions)|xmp/sType/Area|photoshop/|tiff/|exif/|lightroom/)
    )""",
    re.VERBOSE,
)
_PRIVATE = re.compile(
    r"\}(GPS\w*|\w*Serial\w*|ImageUniqueID|(Camera)?OwnerName|City|State|Country|CountryCode|Location\w*|coverage)$"
    r"|photoshop/1\.0/\}(History|DocumentAncestors|TextLayers)$"  # file paths, and the text of hidden layers
)


def rewrite_for_copy(rdf: Element, framing: Framing, mime_type: str, ppi: float, is_srgb: bool, web: bool) -> None:
    xmp.remove(rdf, lambda name, text: _STALE.match(name) or _PICTURE.match(text))
    if web:
        xmp.remove(rdf, lambda name, _: _PRIVATE.search(name) or not _PUBLIC.match(name))
    remap_regions(rdf, framing)
    width, height = framing.size
    resolution = f"{round(ppi * 100)}/100"
    values = {
        TIFF + "Orientation": 1,
        TIFF + "ImageWidth": width,
        TIFF + "ImageLength": height,
        TIFF + "XResolution": resolution,
        TIFF + "YResolution": resolution,
        TIFF + "ResolutionUnit": 2,
        _EXIF + "PixelXDimension": width,
        _EXIF + "PixelYDimension": height,
        _EXIF + "ColorSpace": 1 if is_srgb else 0xFFFF,
        xmp.DC + "format": mime_type,
    }
    for name, value in values.items():
        xmp.update(rdf, name, value)


def remove_largest_property(rdf: Element) -> None:
    """Editing history and the like go before the caption, keywords and copyright."""
    lengths = xmp.properties(rdf)
    largest = max(lengths, key=lambda name: lengths[name] / (100 if name.startswith(xmp.DC) else 1))
    xmp.remove(rdf, lambda name, _: name == largest)
