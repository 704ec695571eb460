from datetime import datetime

import pytest
from PIL import Image

from engine import read_facts

XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/"
 xmp:Rating="{}" photoshop:DateCreated="2020-02-03T04:05:06+02:00"/></rdf:RDF></x:xmpmeta>"""


def exif_of(main, capture=()):
    exif = Image.Exif()
    exif.update({**main, 0x8769: dict(capture)})
    return exif


def test_what_a_camera_records(save):
    main = {271: "NIKON CORPORATION", 272: "NIKON D500", 274: 6, 18246: 3}
    facts = read_facts(save(exif=exif_of(main, {36867: "2024:05:06 07:08:09", 37521: "05"})))
    assert (facts.size, facts.stored_size, facts.format) == ((160, 240), (240, 160), "JPEG")
    assert (facts.camera, facts.rating, facts.captured) == ("NIKON D500", 3, datetime(2024, 5, 6, 7, 8, 9, 50000))


@pytest.mark.parametrize("date", ["0000:00:00 00:00:00", "    :  :     :  :  ", ""])
def test_a_clock_that_was_never_set(save, date):
    facts = read_facts(save(exif=exif_of({}, {36867: date})))
    assert (facts.captured, facts.camera, facts.rating, facts.xmp) == (None, "", None, ())


@pytest.mark.parametrize(("text", "stars"), [("5", 5), ("2.0", 2), ("-1", -1), ("0", 0), ("many", 3)])
def test_xmp_has_the_later_stars_and_a_date_if_exif_has_none(save, text, stars):
    facts = read_facts(save(exif=exif_of({18246: 3}), xmp=XMP.format(text).encode()))
    assert (facts.rating, facts.captured) == (stars, datetime(2020, 2, 3, 4, 5, 6))
