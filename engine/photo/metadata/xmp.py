"""XMP packets as lxml trees. A property may be written as an attribute or as an element; both are handled."""

import re
from collections.abc import Callable, Iterable

from lxml import etree

Element = etree._Element

RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
DC = "{http://purl.org/dc/elements/1.1/}"
_EMPTY = f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="{RDF[1:-1]}"/></x:xmpmeta>'
_CONTAINERS = {"subject": "Bag", "creator": "Seq"}  # other Dublin Core fields have a text for each language
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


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
