"""Face regions in XMP, carried over to a cropped copy. They refer to the pixels as stored."""

from collections.abc import Callable

from engine.photo.framing import Framing
from engine.photo.metadata import xmp
from engine.photo.metadata.xmp import RDF, Element

_MWG = "{http://www.metadataworkinggroup.com/schemas/regions/}"
_AREA = "{http://ns.adobe.com/xmp/sType/Area#}"
_DIMENSIONS = "{http://ns.adobe.com/xap/1.0/sType/Dimensions#}"
_MICROSOFT_LIST = "{http://ns.microsoft.com/photo/1.2/t/RegionInfo#}Regions"
_MICROSOFT = "{http://ns.microsoft.com/photo/1.2/t/Region#}"
_PEOPLE = "{http://iptc.org/std/Iptc4xmpExt/2008-02-29/}PersonInImage"


def remap_regions(rdf: Element, framing: Framing) -> None:
    """Move each region to its place in the copy, and drop the people who are no longer in it."""
    kinds: list[tuple[str, str, Callable[[Element, Framing], bool]]] = [
        (_MWG + "RegionList", _MWG + "Name", _move_mwg),
        (_MICROSOFT_LIST, _MICROSOFT + "PersonDisplayName", _move_microsoft),
    ]
    kept: set[str | None] = set()
    lost: set[str | None] = set()
    for list_name, name, move in kinds:
        for regions in rdf.findall(f".//{list_name}/*"):
            for region in list(regions):
                try:
                    stays = move(region, framing)
                except ValueError:  # a region without a place
                    stays = False
                (kept if stays else lost).add(xmp.get(region, name))
                if not stays:
                    regions.remove(region)
    for people in rdf.findall(f".//{_PEOPLE}/*"):
        people[:] = [person for person in people.findall(RDF + "li") if person.text not in lost - kept]
    for dimensions in rdf.iter(_MWG + "AppliedToDimensions"):
        xmp.update(dimensions, _DIMENSIONS + "w", framing.size[0])
        xmp.update(dimensions, _DIMENSIONS + "h", framing.size[1])


def _move_mwg(region: Element, framing: Framing) -> bool:
    """A centre, alone or with a width and a height, or with a diameter in fractions of the short side."""
    x, y = (float(xmp.get(region, _AREA + name) or "") for name in "xy")
    width, height, diameter = (float(xmp.get(region, _AREA + name) or 0) for name in "whd")
    if diameter:
        width, height = (diameter * min(framing.stored_size) / side for side in framing.stored_size)
    box = framing.remap((x - width / 2, y - height / 2, x + width / 2, y + height / 2))
    if box is None:
        return False
    left, top, right, bottom = box
    width, height = right - left, bottom - top
    diameter = min(width * framing.size[0], height * framing.size[1]) / min(framing.size)
    for name, value in zip("xywhd", (left + width / 2, top + height / 2, width, height, diameter), strict=True):
        xmp.update(region, _AREA + name, f"{value:.6f}")
    xmp.remove(region, lambda name, _: name == _MWG + "Rotation")  # Lightroom's, against the stored pixels
    return True


def _move_microsoft(region: Element, framing: Framing) -> bool:
    """Left, top, width and height in one text."""
    left, top, width, height = map(float, (xmp.get(region, _MICROSOFT + "Rectangle") or "").split(","))
    box = framing.remap((left, top, left + width, top + height))
    if box is None:
        return False
    left, top, right, bottom = box
    rectangle = ", ".join(f"{value:.6f}" for value in (left, top, right - left, bottom - top))
    xmp.update(region, _MICROSOFT + "Rectangle", rectangle)
    return True
