import json

import pytest
from click.testing import CliRunner

from recomposer_app.cli import main


@pytest.fixture
def batch(shoot):
    shoot.add("a.jpg")
    start = ["batch", str(shoot.folder), "--out", str(shoot.out), "--device", "cpu"]
    return lambda *options: CliRunner().invoke(main, [*start, *options], catch_exceptions=False)


def test_the_summary_counts_the_doubtful_and_names_the_report(shoot, batch):
    (shoot.folder / "notes.txt").write_text("no photo, and no failure")
    done = batch("--aspect", "4:5", "--aspect", "1:1", "--long-edge", "2048")
    assert (done.exit_code, done.stderr) == (0, "")
    assert done.stdout.endswith(f"1 of 1 photos, 1 doubtful. Files: 2 written. Report: {shoot.out / 'report.csv'}\n")


def test_json_is_one_object_a_photo_with_results_or_an_error(shoot, batch):
    (shoot.folder / "b.jpg").write_bytes(b"")
    done = batch("--json", "--size", "80x100", "--size", "50x50")
    good, bad = map(json.loads, done.stdout.splitlines())
    assert done.exit_code == 1
    assert [(each["target"], each["size"]) for each in good["results"]] == [("4x5", [80, 100]), ("1x1", [50, 50])]
    assert bad == {"path": str(shoot.folder / "b.jpg"), "error": f"{shoot.folder / 'b.jpg'}: the file is empty"}
    assert bad["error"] in done.stderr


@pytest.mark.parametrize(
    "options",
    [
        ["--aspect", "wide"],
        ["--xmp", "--aspect", "1:1", "--aspect", "4:5"],
        ["--size", "9x9", "--long-edge", "9"],
        ["--size", "90x90", "--aspect", "4:5"],
        ["--preset", "none such"],
        ["--name", "{nmae}"],
        ["no such folder"],
    ],
)
def test_bad_usage_writes_nothing(shoot, batch, options):
    assert batch(*options).exit_code == 2
    assert not shoot.out.exists()


def test_a_preset_is_a_start_that_options_change(shoot, batch):
    batch("--aspect", "1:1", "--long-edge", "50", "--format", "png", "--save-preset", "Mine")
    assert batch("--presets").stdout.startswith("Mine\n")
    (result,) = json.loads(batch("--preset", "mine", "--long-edge", "40", "--json").stdout)["results"]
    assert (result["output"], result["size"]) == (str(shoot.out / "1x1/a.png"), [40, 40])


def test_an_xmp_run_is_undone(shoot, batch):
    assert batch("--xmp", "--aspect", "1:1").exit_code == 0
    assert shoot.copies() == ["1x1/a.jpg"]
    assert (batch("--undo").exit_code, shoot.copies()) == (0, [])
    assert "no XMP run" in batch("--undo").stderr


def test_a_folder_without_such_photos_says_so(shoot, batch):
    done = batch("--min-stars", "4")
    assert (done.exit_code, shoot.out.exists()) == (0, False)
    assert "4 stars" in done.stderr


def test_an_empty_folder_points_to_its_subfolders(shoot, batch):
    shoot.originals.popitem()[0].unlink()
    assert "--recursive" in batch().stderr


@pytest.mark.parametrize(("spelling", "copy"), [("JPEG", "a.jpg"), ("tiff", "a.tif")])
def test_a_format_may_be_spelled_out(shoot, batch, spelling, copy):
    assert (batch("--format", spelling).exit_code, shoot.copies()) == (0, [f"original/{copy}"])


def test_an_output_folder_that_cannot_be_made_is_named(shoot, batch):
    shoot.out.touch()
    done = batch()
    assert done.exit_code == 1
    assert f"{shoot.out}: not a directory. Choose another output folder" in done.stderr
