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
from engine import Crop, DeviceError, Steering
from recomposer_app.cli import main


@pytest.fixture(autouse=True)
def photo(tmp_path, monkeypatch):
    """sea.jpg, in the working folder: a buoy, and a horizon that falls to the right by 3°."""
    monkeypatch.chdir(tmp_path)
    picture = Image.new("RGB", (960, 640), "lightblue")
    ImageDraw.Draw(picture).polygon([(0, 300), (960, 350), (960, 640), (0, 640)], "navy")
    ImageDraw.Draw(picture).ellipse((620, 400, 740, 520), "red")
    picture.reduce(2).save("sea.jpg", quality=95)
    return Path("sea.jpg")


@pytest.fixture
def run(recomposer, monkeypatch):
    monkeypatch.setattr(engine, "Recomposer", lambda device: recomposer)  # loads the weights only once
    return lambda line, *more: CliRunner().invoke(main, [*line.split(), *more], catch_exceptions=False)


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


def test_a_bad_photo_fails_alone(run, photo):
    Path("empty.jpg").touch()
    Path("text.jpg").write_text("not a picture")
    Path("short.jpg").write_bytes(photo.read_bytes()[:1500])
    bad = ["missing.jpg", "empty.jpg", "text.jpg", "short.jpg", "long" * 100]

    result = run("suggest --json", *bad, "sea.jpg")

    *failed, good = records(result)
    assert result.exit_code == 1
    assert [record["path"] for record in failed] == bad
    assert all(record["path"] in record["error"] and record["error"] in result.stderr for record in failed)
    assert good["suggestions"]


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


@pytest.mark.parametrize("command", ["crop", "explain"])
def test_a_file_is_replaced_only_when_asked(run, command):
    Path("out.png").write_text("mine")
    assert run(f"{command} sea.jpg --out out.png").exit_code == 1
    assert Path("out.png").read_text() == "mine"

    assert run(f"{command} sea.jpg --out out.png --overwrite").exit_code == 0
    assert Image.open("out.png").format == "PNG"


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
    def refuse(device):
        raise DeviceError(f"no {device} here")

    monkeypatch.setattr(engine, "Recomposer", refuse)
    result = run(line)
    assert (result.exit_code, result.stderr) == (1, "Error: no cuda here\n")


@pytest.mark.parametrize(
    ("line", "call"),
    [
        ("", ([], "auto")),
        ("--device cpu", ([], "cpu")),
        ("--device cpu sea.jpg .", ([Path("sea.jpg"), Path()], "cpu")),
        ("sea.jpg --device cpu", ([Path("sea.jpg")], "cpu")),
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


def test_a_folder_of_raw_files_says_that_they_cannot_be_read(run):
    Path("card").mkdir()
    Path("card/a.NEF").touch()
    assert "RAW and HEIC files cannot be read yet" in run("suggest card").stderr


def test_a_levelled_copy_says_how_far_it_was_turned(run):
    assert "turned +" in run("crop sea.jpg --out level.jpg --level").stdout
    assert "turned" not in run("crop sea.jpg --out plain.jpg").stdout


@pytest.mark.parametrize(
    ("line", "unneeded", "printed"),
    [
        ("--version", ["engine", "numpy", "PySide6"], version("recomposer")),
        ("crop sea.jpg --out out.jpg --device cpu", ["PySide6", "torch", "engine.explain"], "out.jpg"),
    ],
)
def test_a_command_imports_only_what_it_needs(line, unneeded, printed):
    result = in_a_process(*line.split(), prelude=f"import sys; sys.modules.update(dict.fromkeys({unneeded}))")
    assert result.returncode == 0, result.stderr
    assert printed in result.stdout.decode()
