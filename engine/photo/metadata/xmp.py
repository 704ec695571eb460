"""XMP packets as lxml trees. A property may be written as an attribute or as an element; both are handled."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from lxml import etree

Element = etree._Element

RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
DC = "{http://purl.org/dc/elements/1.1/}"
XMP = "{http://ns.adobe.com/xap/1.0/}"
TIFF = "{http://ns.adobe.com/tiff/1.0/}"
CRS = "{http://ns.adobe.com/camera-raw-settings/1.0/}"
PHOTOSHOP = "{http://ns.adobe.com/photoshop/1.0/}"
NOTE = "{http://ns.adobe.com/xmp/note/}"
_EMPTY = f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="{RDF[1:-1]}"/></x:xmpmeta>'
_CONTAINERS = {"subject": "Bag", "creator": "Seq"}  # other Dublin Core fields have a text for each language
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

# Any prefix is valid, but some programs look for the usual ones.
for _prefix, _namespace in {"xmp": XMP, "tiff": TIFF, "crs": CRS, "photoshop": PHOTOSHOP, "xmpNote": NOTE}.items():
    etree.register_namespace(_prefix, _namespace[1:-1])


def parse(packets: Iterable[bytes]) -> Element:
    """One rdf:RDF element with whatever can be read of all the packets."""
    parser = etree.XMLParser(
        recover=True, resolve_entities=False, huge_tree=True, remove_blank_text=True, remove_comments=True
    )
    rdf = etree.fromstring(_EMPTY)[0]
    for packet in packets:
        try:
            root = etree.fromstring(packet.strip(b"\0 \r\n"), parser)
        except etree.XMLSyntaxError:
            continue
        if root is not None:
            etree.strip_elements(root, etree.Entity, etree.PI, with_tail=False)
            for found in list(root.iter(RDF + "RDF")):
                rdf.extend(found.findall(RDF + "Description"))
    remove(rdf, lambda name, _: ":" in name.rpartition("}")[2])  # a prefix that was never declared
    return rdf


def parse_document(document: bytes) -> Element:
    """The rdf:RDF element of a file that is to be written back whole. ValueError unless all of it can be read."""
    try:
        root = etree.fromstring(document, etree.XMLParser(resolve_entities=False, huge_tree=True))
    except etree.XMLSyntaxError as error:
        raise ValueError(error.msg) from error
    for rdf in root.iter(RDF + "RDF"):
        return rdf
    raise ValueError("it holds no XMP")


def serialise_document(rdf: Element) -> bytes:
    """All that `parse_document` read, with its comments and indentation, in UTF-8."""
    return etree.tostring(rdf.getroottree(), encoding="unicode").encode() + b"\n"


def serialise(rdf: Element) -> bytes:
    """The packet; empty if it has no properties."""
    if not properties(rdf):
        return b""
    root = rdf.getroottree()
    etree.cleanup_namespaces(root)
    start = '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>'
    return f'{start}{etree.tostring(root, encoding="unicode")}<?xpacket end="w"?>'.encode()


def properties(rdf: Element) -> dict[str, int]:
    """The name of each top-level property, with its length."""
    lengths: dict[str, int] = {}
    for description in rdf:
        lengths |= {str(name): len(value) for name, value in description.items()}
        lengths |= {child.tag: len(etree.tostring(child)) for child in description}
    return {name: length for name, length in lengths.items() if not name.startswith(RDF) and name[0] == "{"}


def values(rdf: Element) -> dict[str, str]:
    """The text of each top-level property, without what is nested in it. A list's items are a line each."""
    texts: dict[str, str] = {}
    for description in _descriptions(rdf):
        texts |= {str(name): str(value).strip() for name, value in description.items()}
        for child in description.iterchildren("{*}*"):
            items = child.findall(f"*/{RDF}li") or [child]
            texts[child.tag] = "\n".join((item.text or "").strip() for item in items)
    return {name: text for name, text in texts.items() if not name.startswith(RDF)}


def is_setting(name: str) -> bool:
    """Whether a property is one of Camera Raw's: a develop setting, a default or a snapshot."""
    return name.startswith("{http://ns.adobe.com/camera-raw-")


def has_settings(values: Mapping[str, str]) -> bool:
    return any(name.startswith(CRS) for name in values)


def assign(rdf: Element, texts: Mapping[str, str | None]) -> None:
    """Set top-level properties, each where it stands or else beside those of its namespace. None removes one."""
    for name, text in texts.items():
        holders = [holder for holder in _descriptions(rdf) if name in holder.attrib or holder.find(name) is not None]
        if text is None:
            discard(rdf, name.__eq__)
        elif not holders:
            _description_for(rdf, name).set(name, text)
        else:
            for holder in holders:
                if name in holder.attrib:
                    holder.set(name, text)
                for child in holder.findall(name):
                    child.text = text


def discard(rdf: Element, unwanted: Callable[[str], object]) -> None:
    """Remove the top-level properties for whose name `unwanted` is true."""
    for description in _descriptions(rdf):
        for name in map(str, description.keys()):
            if not name.startswith(RDF) and unwanted(name):
                del description.attrib[name]
        for child in description.findall("{*}*"):
            if unwanted(child.tag):
                description.remove(child)


def _descriptions(rdf: Element) -> Iterator[Element]:
    return rdf.iterchildren(RDF + "Description")


def _description_for(rdf: Element, name: str) -> Element:
    namespace = etree.QName(name).namespace
    ranked = sorted(_descriptions(rdf), key=lambda description: namespace not in description.nsmap.values())
    return ranked[0] if ranked else etree.SubElement(rdf, RDF + "Description", {RDF + "about": ""})


def get(parent: Element, name: str) -> str | None:
    """The first value of this name, at any depth."""
    for element in parent.iter():
        if element.tag == name:
            return element.text
        if name in element.attrib:
            return element.get(name)
    return None


def update(parent: Element, name: str, value: object) -> None:
    """Change the values of this name, at any depth. None is added."""
    for element in parent.iter():
        if element.tag == name:
            element.text = str(value)
        if name in element.attrib:
            element.set(name, str(value))


def remove(parent: Element, unwanted: Callable[[str, str], object]) -> None:
    """Remove the properties, at any depth, for whose name and text `unwanted` is true."""
    for name, value in parent.items():
        if unwanted(str(name), str(value)):
            del parent.attrib[name]
    for child in list(parent):
        if unwanted(child.tag, child.text or ""):
            parent.remove(child)
        else:
            remove(child, unwanted)


def add_dublin_core(rdf: Element, fields: dict[str, list[str]]) -> None:
    """Add those of the fields that the packet lacks."""
    present = properties(rdf)
    missing = {name: texts for name, texts in fields.items() if DC + name not in present}
    if not missing:
        return
    about = rdf[0].get(RDF + "about", "") if len(rdf) else ""
    description = etree.SubElement(rdf, RDF + "Description", {RDF + "about": about}, {"dc": DC[1:-1]})
    for name, texts in missing.items():
        items = etree.SubElement(etree.SubElement(description, DC + name), RDF + _CONTAINERS.get(name, "Alt"))
        for text in texts if name in _CONTAINERS else texts[:1]:
            item = etree.SubElement(items, RDF + "li")
            item.text = _NOT_XML.sub("", text)
            if name not in _CONTAINERS:
                item.set("{http://www.w3.org/XML/1998/namespace}lang", "x-default")
