import json
import os
import subprocess
import sys
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image, ImageDraw

import engine
from engine import ATTRIBUTES, PATTERNS, WHOLE, Composition, Crop, DeviceError, Hint, Steering
from engine.cropping.habits import Habits
from engine.lightroom import read_settings
from engine.taste import Taste
from engine.taste.library import save_taste
from recomposer_app.cli import main

SLOW_TO_IMPORT = ["PySide6", "torch", "pyvips", "rawpy", "pillow_heif", "pillow_jxl", "sqlite3"]


@pytest.fixture(autouse=True)
def photo(tmp_path, monkeypatch):
    """sea.jpg, in the working folder: a buoy, and a horizon that falls to the right by 3°."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("engine.edits.saved.user_data_path", lambda *_, **__: tmp_path / "data")
    picture = Image.new("RGB", (960, 640), "lightblue")
    ImageDraw.Draw(picture).polygon([(0, 300), (960, 350), (960, 640), (0, 640)], "navy")
    ImageDraw.Draw(picture).ellipse((620, 400, 740, 520), "red")
    picture.reduce(2).save("sea.jpg", quality=95)
    return Path("sea.jpg")


@pytest.fixture
def run(recomposer, monkeypatch):
    monkeypatch.setattr(
        engine, "Recomposer", lambda device, taste: recomposer.with_taste(taste)
    )  # loads the weights only once
    return lambda line, *more: CliRunner().invoke(main, [*line.split(), *more], catch_exceptions=False)


@pytest.fixture
def taste():
    save_taste(Taste("Tight", Habits(1.0, 0.3, ()), 50, 0.6, 0.7))
    return "Tight"


@pytest.fixture
def critic(monkeypatch):
    patterns = dict.fromkeys(PATTERNS, 0.1) | {"thirds grid": 0.3}
    report = Composition(3.4, (0, 0.1, 0.4, 0.5, 0), dict.fromkeys(ATTRIBUTES, 0.25), patterns)
    monkeypatch.setattr(
        engine.Analysis, "hint", lambda _, crop=WHOLE: Hint("left", 0.15, 0.8, Crop(-0.15, 0, 0.85, 1), False)
    )
    monkeypatch.setattr(engine.Analysis, "composition", lambda _, crop=WHOLE: report)


def give_xmp(photo, **settings):
    """Lightroom keeps the XMP of a JPEG inside it."""
    attributes = " ".join(f'crs:{name}="{value}"' for name, value in settings.items())
    packet = (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        f'<rdf:Description xmlns:crs="http://ns.adobe.com/camera-raw-settings/1.0/" {attributes}/>'
        "</rdf:RDF></x:xmpmeta>"
    )
    Image.open(photo).copy().save(photo, xmp=packet.encode())


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def in_a_process(*arguments, prelude="", **environment):
    program = f"{prelude}\nfrom recomposer_app.cli import main; main()"
    return subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, env=os.environ | environment
    )


def test_suggest_prints_what_the_engine_suggests(run, recomposer):
    result = run("suggest ./sea.jpg --aspect 4:5 --top 2 --json")

    (record,) = records(result)
    analysis = recomposer.analyze("sea.jpg")
    assert (result.exit_code, record["path"], record["size"]) == (0, "./sea.jpg", [480, 320])
    assert record["score_as_shot"] == pytest.approx(analysis.score([engine.WHOLE])[0], abs=1e-3)
    assert record["suggestions"] == [
        {
            "crop": asdict(expected.crop),
            "size": list(expected.crop.pixel_size((480, 320))),
            "score": pytest.approx(expected.score, abs=1e-3),
            "reasons": list(expected.reasons),
            "as_shot": False,
            "lost": [asdict(face) for face in expected.lost],
            "unmet": [],
        }
        for expected in analysis.suggest("4:5", 2)
    ]


def test_suggest_in_words_gives_the_frame_and_the_reasons(run, recomposer):
    best = recomposer.analyze("sea.jpg").suggest("1:1", 1)[0]
    left, top, right, bottom = best.crop.pixel_box((480, 320))

    words = run("suggest sea.jpg --aspect 1:1 --top 1").stdout

    assert f"{best.score:.1f}  {right - left}x{bottom - top}+{left}+{top}" in words
    assert all(reason in words for reason in best.reasons)


@pytest.mark.usefixtures("critic")
@pytest.mark.parametrize(("command", "answer"), [("suggest", "suggestions"), ("critique", "hint")])
def test_a_bad_photo_fails_alone(run, photo, command, answer):
    Path("empty.jpg").touch()
    Path("text.jpg").write_text("not a picture")
    Path("short.jpg").write_bytes(photo.read_bytes()[:1500])
    bad = ["missing.jpg", "empty.jpg", "text.jpg", "short.jpg", "long" * 100]

    result = run(f"{command} --json", *bad, "sea.jpg")

    *failed, good = records(result)
    assert result.exit_code == 1
    assert [record["path"] for record in failed] == bad
    assert all(record["path"] in record["error"] and record["error"] in result.stderr for record in failed)
    assert good[answer]


def test_each_photo_gets_its_own_answer_in_order(run):
    sizes = [[90 + 10 * number, 60] for number in range(4)]
    for number, size in enumerate(sizes):
        Image.new("RGB", size, "grey").save(f"{number}.png")
    found = records(run("suggest 0.png 1.png missing.png 2.png 3.png --top 1 --json"))
    assert [record.get("size") for record in found] == [*sizes[:2], None, *sizes[2:]]


def test_a_folder_gives_its_photos_and_passes_over_the_rest(run):
    Path("._sea.jpg").touch()
    Path("notes.txt").touch()
    Path("nothing").mkdir()
    result = run("suggest . nothing --json")
    assert (result.exit_code, [record["path"] for record in records(result)]) == (0, ["sea.jpg"])
    assert "nothing: This folder holds no JPEG" in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("name", ["海 {0} 100%.jpg", "two\nlines\x1b[2J.jpg", "caf\udce9.jpg", "-dash.jpg"])
def test_odd_names_come_back_exactly_in_json_and_harmlessly_in_words(run, photo, name):
    photo.rename(name)
    assert records(run("suggest --json --", name))[0]["path"] == name
    heading = run("suggest --", name).stdout.splitlines()[0]
    assert heading.isprintable()
    assert ".jpg  480x320" in heading


def test_a_console_without_the_letters_of_a_name_still_gets_the_result(photo):
    photo.rename("海.jpg")
    result = in_a_process("suggest", "海.jpg", PYTHONIOENCODING="latin-1")
    assert (result.returncode, result.stderr) == (0, b"")
    assert result.stdout.startswith(rb"\u6d77.jpg")


@pytest.mark.parametrize(
    ("options", "steering"),
    [
        ("--keep 0,0.1,0.2,0.3", Steering(keep=Crop(0, 0.1, 0.2, 0.3))),
        ("--leave-out 0.6,0.6,0.8,0.8", Steering(leave_out=Crop(0.6, 0.6, 0.8, 0.8))),
        ("--min-megapixels 0.1", Steering(min_megapixels=0.1)),
        ("--scale 0.6 --text-space right", Steering(scale=0.6, text_space="right")),
    ],
)
@pytest.mark.parametrize("command", ["suggest --top 1", "crop --out out.png"])
def test_steering_reaches_the_engine(run, recomposer, command, options, steering):
    (record,) = records(run(f"{command} sea.jpg --aspect 1:1 --json {options}"))
    expected = recomposer.analyze("sea.jpg").suggest("1:1", 1, steering=steering)[0]
    assert Crop(**record["suggestions"][0]["crop"]) == expected.crop


def test_an_unmet_wish_is_told_and_is_no_failure(run):
    (wish,) = records(run("suggest sea.jpg --min-megapixels 50 --json"))[0]["suggestions"][0]["unmet"]
    assert wish in run("suggest sea.jpg --min-megapixels 50").stdout
    result = run("crop sea.jpg --out out.jpg --min-megapixels 50")
    assert (result.exit_code, wish in result.stderr) == (0, True)


def test_a_lost_face_is_told(run, recomposer, monkeypatch):
    face = Crop(0.8, 0.2, 1, 0.4)
    best = recomposer.analyze("sea.jpg").suggest("9:16")[0]
    monkeypatch.setattr(engine.Analysis, "suggest", lambda *_, **__: [replace(best, lost=(face,))])

    result = run("crop sea.jpg --out out.jpg --json")

    assert records(result)[0]["suggestions"][0]["lost"] == [asdict(face)]
    assert "No room to keep the face on the right whole." in result.stderr
    assert "No room to keep the face" in run("suggest sea.jpg").stdout


def test_a_photo_is_levelled_only_when_asked(run):
    assert records(run("suggest sea.jpg --json"))[0]["suggestions"][0]["crop"]["angle"] == 0

    run("crop sea.jpg --out level.png --level --scale 1")

    rows_of_sky = (np.array(Image.open("level.png"))[..., 1] > 110).sum(axis=0)
    assert np.ptp(rows_of_sky) <= 2


def test_nothing_to_level_by_is_told(run):
    Image.new("RGB", (300, 200), "grey").save("grey.png")
    result = run("crop grey.png --out out.jpg --level")
    assert (result.exit_code, "Not levelled" in result.stderr) == (0, True)


@pytest.mark.parametrize(
    ("options", "size"),
    [
        ("--aspect 16:9 --long-edge 160", (160, 90)),
        ("--size 540x675", (540, 675)),
        ("--size 1080x566 --aspect 1.91:1", (1080, 566)),
        ("--size 90x60 --aspect original", (90, 60)),
    ],
)
def test_crop_writes_the_size_asked_for(run, options, size):
    (record,) = records(run(f"crop sea.jpg --out out.jpg --json {options}"))
    assert Image.open(record["out"]).size == tuple(record["out_size"]) == size


def test_crop_passes_on_the_export_options(run):
    run("crop sea.jpg --out fine.jpg --ppi 300 --web")
    run("crop sea.jpg --out coarse.jpg --quality 20")
    fine, coarse = Image.open("fine.jpg"), Image.open("coarse.jpg")
    assert fine.info["dpi"] == (300, 300)
    assert fine.info["icc_profile"]
    assert sum(coarse.quantization[0]) > sum(fine.quantization[0])


def test_what_an_export_could_not_keep_is_told(run):
    Image.new("RGBA", (300, 200), (200, 0, 0, 100)).save("clear.png")
    assert "transparency" in run("crop clear.png --out out.jpg").stderr


@pytest.mark.usefixtures("critic")
@pytest.mark.parametrize("command", ["crop", "explain"])
def test_a_file_is_replaced_only_when_asked(run, command):
    Path("out.png").write_text("mine")
    assert run(f"{command} sea.jpg --out out.png").exit_code == 1
    assert Path("out.png").read_text() == "mine"

    assert run(f"{command} sea.jpg --out out.png --overwrite").exit_code == 0
    assert Image.open("out.png").format == "PNG"


@pytest.mark.usefixtures("critic")
@pytest.mark.parametrize("command", ["crop", "explain"])
@pytest.mark.parametrize("out", ["sea.jpg", "nowhere/out.png", ".", "out.gif"])
def test_a_refused_destination_is_named_and_nothing_is_written(run, photo, command, out):
    before = photo.read_bytes()
    result = run(f"{command} sea.jpg --overwrite --out {out}")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith(f"Error: {Path(out)}: ")
    assert (list(Path().iterdir()), photo.read_bytes()) == ([photo], before)


def test_a_destination_is_refused_before_the_photo_is_read(run):
    assert "already exists" in run("crop missing.jpg --out sea.jpg").stderr


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sugest sea.jpg", "no such command"),
        ("suggest", "Missing argument"),
        ("suggest sea.jpg --aspect wide", "not an aspect"),
        ("suggest sea.jpg --aspect=", "not an aspect"),
        ("suggest sea.jpg --top 0", "--top"),
        ("suggest sea.jpg --keep 0,0,1", "not a region"),
        ("suggest sea.jpg --keep 0.5,0,0.2,1", "left < right"),
        ("suggest sea.jpg --leave-out 10,10,200,200", "from 0 to 1"),
        ("explain sea.jpg --out o.png --scale nan", "scale"),
        ("crop sea.jpg --out o.jpg --quality 101", "quality"),
        ("crop sea.jpg --out o.jpg --size big", "not a size"),
        ("crop sea.jpg --out o.jpg --size 0x10", "size"),
        ("crop sea.jpg --out o.jpg --size 5000x2", "too narrow"),
        ("crop sea.jpg --out o.jpg --size 80x80 --long-edge 80", "not both"),
        ("crop sea.jpg --out o.jpg --size 80x100 --aspect 5:4", "contradicts"),
        ("crop sea.jpg --out o.jpg --size 80x100 --aspect free", "contradicts"),
        ("crop sea.jpg --out o.jpg --size 80x100 --aspect original", "contradicts"),
    ],
)
def test_bad_usage_exits_with_2_and_gives_the_cause(run, photo, line, cause):
    result = run(line)
    assert (result.exit_code, result.stdout, list(Path().iterdir())) == (2, "", [photo])
    assert cause in result.stderr


@pytest.mark.parametrize("line", ["suggest sea.jpg --device cuda", "--device cuda crop sea.jpg --out o.jpg"])
def test_an_unusable_device_is_told(run, monkeypatch, line):
    def refuse(device, taste):
        raise DeviceError(f"no {device} here")

    monkeypatch.setattr(engine, "Recomposer", refuse)
    result = run(line)
    assert (result.exit_code, result.stderr) == (1, "Error: no cuda here\n")


@pytest.mark.parametrize(
    ("line", "call"),
    [
        ("", ([], "auto", None)),
        ("--device cpu", ([], "cpu", None)),
        ("--device cpu sea.jpg .", ([Path("sea.jpg"), Path()], "cpu", None)),
        ("sea.jpg --device cpu", ([Path("sea.jpg")], "cpu", None)),
    ],
)
def test_without_a_command_the_window_opens(run, monkeypatch, line, call):
    calls = []
    monkeypatch.setattr("recomposer_app.application.run", lambda *arguments: calls.append(arguments) or 0)
    assert (run(line).exit_code, calls) == (0, [call])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_is_told():
    result = in_a_process("sea.jpg", DISPLAY="", WAYLAND_DISPLAY="", QT_QPA_PLATFORM="")
    assert result.returncode == 1
    assert result.stderr.startswith(b"Error: there is no display")


def test_a_display_that_qt_cannot_use_is_told_without_an_abort():
    result = in_a_process("sea.jpg", "--device", "cpu", QT_QPA_PLATFORM="nowhere")
    (line,) = result.stderr.decode().splitlines()
    assert result.returncode == 1
    assert line.startswith("Error: the window cannot be opened") and "nowhere" in line


def test_a_levelled_copy_says_how_far_it_was_turned(run):
    assert "turned +" in run("crop sea.jpg --out level.jpg --level").stdout
    assert "turned" not in run("crop sea.jpg --out plain.jpg").stdout


@pytest.mark.usefixtures("critic")
@pytest.mark.parametrize("line", ["critique .", "explain sea.jpg --out why.png"])
def test_the_critique_in_json(run, line):
    (record,) = records(run(f"{line} --json"))
    assert record["path"] == "sea.jpg"
    assert record["hint"] == {
        "direction": "left",
        "magnitude": 0.15,
        "probability": 0.8,
        "frame": {"left": -0.15, "top": 0, "right": 0.85, "bottom": 1, "angle": 0},
        "inside": False,
        "advice": "Next shot: move left 15 %.",
    }
    assert record["composition"] == {
        "score": 3.4,
        "distribution": [0, 0.1, 0.4, 0.5, 0],
        "attributes": dict.fromkeys(ATTRIBUTES, 0.25),
        "patterns": dict.fromkeys(PATTERNS, 0.1) | {"thirds grid": 0.3},
    }


@pytest.mark.usefixtures("critic")
def test_the_critique_in_words_says_what_the_rating_is(run):
    words = run("critique sea.jpg").stdout
    for part in ("move left 15 %", "3.4 out of 5", "model-labelled", "4: 50 %", "balance 25 %", "  thirds grid 30 %"):
        assert part in words


CROPPING = ["suggest sea.jpg", "crop sea.jpg --out out.png", "explain sea.jpg --out out.png"]
LIGHTROOM_CROP = {
    "HasCrop": True,
    "CropLeft": 0.1,
    "CropTop": 0.2,
    "CropRight": 0.5,
    "CropBottom": 0.8,
    "CropAngle": -4,
}


@pytest.mark.usefixtures("critic")
@pytest.mark.parametrize("line", CROPPING)
def test_crops_stay_inside_the_one_in_the_xmp_and_keep_its_angle(run, photo, line):
    give_xmp(photo, **LIGHTROOM_CROP)

    result = run(f"{line} --aspect 1:1 --level --json")

    (record,) = records(result)
    bounds, size = Crop(**record["within"]), record["size"]
    assert (bounds.centre, bounds.angle) == (pytest.approx((0.3, 0.5)), -4)
    for crop in (Crop(**suggestion["crop"]) for suggestion in record["suggestions"]):
        offsets = engine.turn(crop.corners(size) - bounds.centre, -bounds.angle, size)
        assert crop.angle == -4 and (abs(offsets) <= np.array([bounds.width, bounds.height]) / 2 + 1e-6).all()
    assert "Kept inside the crop that its XMP holds, and at its angle" in result.stderr


@pytest.mark.parametrize("line", ["critique sea.jpg", "explain sea.jpg --out out.png --overwrite"])
def test_the_critique_is_of_the_crop_in_the_xmp_until_it_is_released(run, recomposer, photo, line):
    give_xmp(photo, **LIGHTROOM_CROP)
    analysis, held = recomposer.analyze(photo), read_settings(photo).crop
    for option, frame in (("", held), ("--release-crop", WHOLE)):
        result = run(f"{line} --json {option}")
        (record,) = records(result)
        assert record["composition"]["score"] == pytest.approx(analysis.composition(frame).score)
        assert record["hint"]["frame"] == pytest.approx(asdict(analysis.hint(frame).frame))
        assert Crop(**record["critiqued"]) == frame
        assert ("critique is of the crop that its XMP holds" in result.stderr) == (frame == held)


def test_the_explanation_draws_the_hint_that_it_tells(run, photo, monkeypatch):
    give_xmp(photo, **LIGHTROOM_CROP)
    asked, hint = set(), engine.Analysis.hint
    monkeypatch.setattr(engine.Analysis, "hint", lambda self, crop=WHOLE: asked.add(crop) or hint(self, crop))
    run("explain sea.jpg --out out.png")
    assert asked == {read_settings(photo).crop}


@pytest.mark.parametrize(("option", "more"), [("--release-crop", {}), ("", {"AlreadyApplied": True})])
def test_a_crop_that_is_released_or_already_applied_binds_nothing(run, photo, option, more):
    give_xmp(photo)
    free = records(run("suggest sea.jpg --aspect 1:1 --json"))[0]["suggestions"][0]
    give_xmp(photo, **LIGHTROOM_CROP, **more)
    (record,) = records(run(f"suggest sea.jpg --aspect 1:1 --json {option}"))
    assert (record["within"], record["notes"]) == (None, [])
    assert record["suggestions"][0]["size"] == pytest.approx(free["size"], rel=0.1)


@pytest.mark.parametrize("command", ["suggest", "critique"])
def test_xmp_that_cannot_be_read_is_told_and_is_no_failure(run, photo, command):
    give_xmp(photo, **LIGHTROOM_CROP | {"CropLeft": "wide"})
    result = run(f"{command} sea.jpg")
    assert (result.exit_code, "in its XMP are passed over" in result.stderr) == (0, True)


def test_a_copy_of_a_raw_says_that_its_colour_edits_are_missing(run, data):
    Path("a.NEF").symlink_to(data / "formats/raw/RAW_NIKON_D1.NEF")
    give_xmp("sea.jpg", Exposure2012="+1.5")
    Path("a.xmp").write_bytes(Image.open("sea.jpg").info["xmp"])
    assert "edits in its XMP are not rendered" in run("crop a.NEF --out out.jpg --long-edge 100").stderr
    assert not run("suggest a.NEF").stderr


def test_a_copy_takes_the_photo_s_date_only_when_asked(run, photo):
    os.utime(photo, (1e9, 1e9))
    run("crop sea.jpg --out dated.jpg --keep-date")
    run("crop sea.jpg --out new.jpg")
    assert Path("dated.jpg").stat().st_mtime == 1e9 < Path("new.jpg").stat().st_mtime


@pytest.mark.usefixtures("critic")
@pytest.mark.parametrize("line", [*(f"{line} --taste Tight" for line in CROPPING), "--taste Tight suggest sea.jpg"])
def test_a_taste_reaches_the_engine(run, recomposer, monkeypatch, taste, line):
    chosen = []
    monkeypatch.setattr(engine, "Recomposer", lambda device, taste: chosen.append(taste) or recomposer)
    assert (run(line).exit_code, chosen) == (0, [taste])


@pytest.mark.parametrize("line", ["--taste Tight", "sea.jpg --taste Tight", "--taste Tight sea.jpg"])
def test_a_taste_reaches_the_window(run, monkeypatch, taste, line):
    chosen = []
    monkeypatch.setattr("recomposer_app.application.run", lambda paths, device, taste: chosen.append(taste) or 0)
    assert (run(line).exit_code, chosen) == (0, [taste])


@pytest.mark.parametrize("line", [*CROPPING, "sea.jpg"])
@pytest.mark.parametrize(("name", "cause"), [("Loose", "no taste named “Loose”"), ("cut.json", "is damaged")])
def test_a_taste_that_cannot_be_used_is_bad_usage(run, line, name, cause):
    Path("cut.json").write_text('{"format": "Recomposer taste", "vers')
    result = run(f"{line} --taste {name}")
    assert (result.exit_code, result.stdout, Path("out.png").exists()) == (2, "", False)
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("line", "unneeded", "printed"),
    [
        ("--version", ["engine", "numpy", "PySide6"], version("recomposer")),
        ("crop sea.jpg --out out.jpg --device cpu", ["PySide6", "torch", "engine.explain"], "out.jpg"),
        ("suggest sea.jpg", [*SLOW_TO_IMPORT, "engine.batch", "engine.explain", "engine.taste"], "as shot"),
    ],
)
def test_a_command_imports_only_what_it_needs(line, unneeded, printed):
    result = in_a_process(*line.split(), prelude=f"import sys; sys.modules.update(dict.fromkeys({unneeded}))")
    assert result.returncode == 0, result.stderr
    assert printed in result.stdout.decode()
