import shutil
from dataclasses import replace

import pytest

from engine import Crop, PhotoError, read_facts
from engine.lightroom import Settings, read_settings
from engine.photo.orientation import Orientation

EDGES, OTHER = (0.25, 0.125, 0.75, 0.875), (0.0, 0.0, 0.5, 0.5)
CROP = Crop(*EDGES)


def test_a_photo_without_xmp_has_no_settings(raw, jpeg, data_folder):
    assert read_settings(raw()) == read_settings(jpeg("other.jpg")) == Settings()
    assert not data_folder.exists()


def test_elements_other_prefixes_and_several_descriptions(raw):
    sidecar = b"""<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns:c="http://ns.adobe.com/camera-raw-settings/1.0/">
      <!-- by hand --><r:Description c:CropLeft="0.25"><c:CropTop> +0.125 </c:CropTop><!-- too --></r:Description>
      <r:Description><HasCrop xmlns="http://ns.adobe.com/camera-raw-settings/1.0/">True</HasCrop></r:Description>
    </r:RDF>"""
    assert read_settings(raw(sidecar=sidecar)).crop == Crop(0.25, 0.125, 1, 1)


def test_nested_values_are_not_the_photos(raw, packet):
    nested = '<crs:Look><rdf:Description crs:HasCrop="True" crs:CropLeft="0.5" xmp:Rating="5"/></crs:Look>'
    assert read_settings(raw(sidecar=packet(nested))) == Settings()
    assert read_settings(raw(sidecar=packet(nested, EDGES))).crop == CROP


@pytest.mark.parametrize("flags", [{"crs_AlreadyApplied": True}, {"crs_HasCrop": False}])
def test_a_crop_that_is_applied_or_switched_off_is_none(jpeg, packet, flags):
    assert read_settings(jpeg(xmp=packet(crop=EDGES, **flags))).crop is None


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "latin-1"])
def test_encodings(raw, packet, encoding):
    start = '<?xml version="1.0" encoding="ISO-8859-1"?>' if encoding == "latin-1" else '<?xpacket begin="\ufeff"?>'
    text = start + packet(crop=EDGES, photoshop_City="Besançon").decode()
    assert read_settings(raw(sidecar=text.encode(encoding))).crop == CROP


def test_upper_case_sidecar(raw, packet, tmp_path):
    (tmp_path / "IMG.XMP").write_bytes(packet(crop=EDGES))
    assert read_settings(raw()).crop == CROP


def test_a_pairs_sidecar_belongs_to_the_raw(raw, jpeg, packet):
    photo, companion = raw(sidecar=packet(crop=EDGES, xmp_Rating=4, photoshop_SidecarForExtension="NEF")), jpeg()
    assert read_settings(photo).crop == CROP
    assert read_settings(companion) == read_settings(raw("IMG.dng")) == read_settings(raw("IMG.CR2")) == Settings()
    for name in "IMG.NEF", "IMG.dng", "IMG.CR2":
        photo.with_name(name).unlink()
    assert read_settings(companion) == Settings()


def test_a_lone_jpegs_sidecar_counts_only_while_the_file_has_no_settings(jpeg, packet, tmp_path):
    (tmp_path / "IMG.xmp").write_bytes(packet(crop=EDGES, xmp_Rating=4))
    assert read_settings(jpeg(xmp=packet(xmp_Rating=0))) == Settings(CROP, 4)
    assert read_settings(jpeg(xmp=packet(crop=OTHER))) == Settings(Crop(*OTHER))


@pytest.mark.parametrize(("saved", "edges"), [("2024-01-01T11:30:00Z", EDGES), ("2024-01-01T10:30:00Z", OTHER)])
def test_of_a_dng_and_its_sidecar_the_later_counts(raw, packet, saved, edges):
    embedded = packet(crop=OTHER, xmp_MetadataDate="2024-01-01T12:00:00+01:00")
    photo = raw("IMG.dng", xmp=embedded, sidecar=packet(crop=EDGES, xmp_MetadataDate=saved))
    assert read_settings(photo).crop == Crop(*edges)


def test_a_sidecar_with_only_stars_hides_no_crop(raw, packet):
    assert read_settings(raw("IMG.dng", xmp=packet(crop=EDGES), sidecar=packet(xmp_Rating=2))) == Settings(CROP, 2)


def test_darktables_sidecar_gives_stars_and_nothing_else(raw, jpeg, packet, tmp_path):
    (tmp_path / "IMG.NEF.xmp").write_bytes(packet(crop=EDGES, xmp_Rating=3))
    assert read_settings(raw()) == Settings(rating=3)
    assert read_settings(jpeg("IMG.NEF.jpg")) == Settings()
    assert read_settings(raw(sidecar=packet(xmp_Rating=5))).rating == 5


@pytest.mark.parametrize(("text", "stars"), [("-1", -1), ("0", 0), ("4.0", 4), ("", 2), ("nan", 2)])
def test_the_sidecars_stars_come_before_the_cameras(raw, packet, text, stars):
    assert read_settings(raw(xmp=packet(xmp_Rating=2), sidecar=packet(xmp_Rating=text))).rating == stars


@pytest.mark.parametrize("flaw", [{"crs_CropLeft": "0,25"}, {"crs_CropTop": "inf"}, {"crs_CropAngle": 60}])
def test_a_senseless_crop_names_the_sidecar(raw, packet, flaw):
    with pytest.raises(PhotoError, match=r"IMG\.xmp: the crop is damaged"):
        read_settings(raw(sidecar=packet(crop=EDGES, **flaw)))


# The sizes in pixels are those that another editor, Nitro, noted in the same sidecars.
@pytest.mark.parametrize(
    ("name", "orientation", "pixels", "angle", "stars"),
    [
        ("9O0A1665", 1, (5424, 3616), -2.09, None),
        ("9O0A1735", 1, (6280, 4187), 1.792526, 2),
        ("9O0A1790", 8, (4328, 6492), 0, 1),
    ],
)
def test_real_crops(data, raw, name, orientation, pixels, angle, stars):
    photo, turned = raw("IMG.CR3"), Orientation.from_exif(orientation)
    shutil.copyfile(data / f"formats/xmp/{name}.xmp", photo.with_suffix(".xmp"))
    facts = replace(read_facts(photo), stored_size=(6960, 4640), size=turned.size((6960, 4640)), orientation=turned)
    settings = read_settings(photo, facts)
    assert settings.crop.pixel_size(facts.size) == pytest.approx(pixels, abs=1)
    assert (settings.crop.angle, settings.rating, settings.has_colour_edits) == (angle, stars, False)


@pytest.mark.parametrize("name", ["ladybug", "canon_eos_6d", "almost-all", "croprotate-keystone"])
def test_real_sidecars_without_a_crop_to_apply(data, raw, name):
    settings = read_settings(raw(sidecar=(data / f"formats/xmp/{name}.xmp").read_bytes()))
    assert settings.crop is None and not settings.has_colour_edits


@pytest.mark.parametrize("name", ["jpeg-camera/Canon_EOS-1D_Mark_III_via_Adobe_Lightroom.jpg", "raw/canon_eos_6d.dng"])
def test_real_photos_without_a_crop_to_apply(data, name):
    settings = read_settings(data / "formats" / name)
    assert settings.crop is None and not settings.has_colour_edits
