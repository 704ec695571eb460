"""The smoke test of dist/recomposer: with no Python and an empty environment, from a folder that cannot be written."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
import pytest
import pyvips
from PIL import Image, ImageGrab

from tests.photo.formats import test_raw
from tests.taste.conftest import Shoot

BUNDLE = Path(__file__).parents[1] / "dist" / "recomposer"
COLOUR = (200, 40, 160)
PATIENCE_S = 120

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not BUNDLE.is_dir(), reason="needs a Linux bundle: run python3 packaging/build.py"
)
dng, light = test_raw.dng, test_raw.light


class Photographer:
    """Runs programs without privileges, in an empty home of their own."""

    def __init__(self, home, installed, cleanup):
        self.home, self.program, self.cleanup = home, installed / "recomposer", cleanup
        self.environment = {"HOME": str(home), "PATH": str(home / "nothing")}
        self.account = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
        self.data = home / ".local" / "share"
        self.own(home)

    def own(self, folder):
        for path in (folder, *folder.rglob("*")) if self.account else ():
            os.chown(path, self.account["user"], self.account["group"])

    def start(self, program, *arguments, **environment):
        """The process is ended with the test, if it is still there."""
        if not (found := shutil.which(program)):
            pytest.skip(f"needs {program}")
        options = {"cwd": self.home, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        process = subprocess.Popen([found, *arguments], env=self.environment | environment, **options, **self.account)
        self.cleanup.enter_context(process)
        self.cleanup.callback(process.terminate)
        return process

    def run(self, program, *arguments, **environment):
        process = self.start(program, *arguments, **environment)
        output, errors = process.communicate(timeout=PATIENCE_S)
        assert process.returncode == 0, errors
        return output

    def ask(self, *arguments):
        return [json.loads(line) for line in self.run(self.program, *arguments, "--json").splitlines()]


@pytest.fixture(scope="module")
def installed():
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(BUNDLE, Path(folder, "Zoë's $programs"), symlinks=True)
        subprocess.run(["chmod", "-R", "a+rX,a-w", folder], check=True)
        yield copy


@pytest.fixture
def user(installed):
    with tempfile.TemporaryDirectory() as home, ExitStack() as cleanup:
        yield Photographer(Path(home), installed, cleanup)


@pytest.fixture
def photos(user, dng, light):
    """One picture in every format, all in the home's folder `shoot`."""
    folder, picture = user.home / "shoot", test_raw.rendered(light)
    folder.mkdir()
    for name in ("a-été.jpg", "b.png", "c.tif", "d.webp"):
        picture.save(folder / name)
    pillow_heif.from_pillow(picture).save(folder / "e.heic", quality=95)
    pyvips.Image.new_from_array(np.asarray(picture)).write_to_file(folder / "f.avif", Q=95, effort=0)
    (folder / "g.jxl").write_bytes(pytest.importorskip("pyjpegxl").encode_from_numpy(np.array(picture)))
    shutil.copy(dng(), folder / "h.dng")
    user.own(folder)
    return sorted(folder.iterdir())


@pytest.fixture
def display(user):
    return ":" + user.start("Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24").stdout.readline().strip()


def until(look, process):
    deadline = time.monotonic() + PATIENCE_S
    while not (seen := look()):
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.3)
    return seen


def open_window(user, display, **environment):
    """Opens a plain 3:2 photo at 1:1, and waits for a large square of its colour and small ones: the suggestions."""
    Image.new("RGB", (1500, 1000), COLOUR).save(user.home / "plain.jpg")
    (user.data / "Recomposer").mkdir(parents=True)
    (user.data / "Recomposer" / "settings.ini").write_text('aspect="\\"1:1\\""\nguide="\\"No Guides\\""\n')
    user.own(user.home)

    def shows_crops():
        unshaded = np.abs(np.asarray(ImageGrab.grab(xdisplay=display), int) - COLOUR).max(axis=2) < 12
        sizes = cv2.connectedComponentsWithStats(unshaded.astype(np.uint8))[2][1:, 2:4]
        squares = [width for width, height in sizes if abs(width - height) <= 3 and width > 50]
        return len(squares) >= 3 and max(squares) > 300

    window = user.start(user.program, "plain.jpg", **environment)
    until(shows_crops, window)
    return window


def test_it_is_small_enough():
    assert sum(path.lstat().st_size for path in BUNDLE.rglob("*")) <= 550e6


def test_its_folder_really_is_read_only(user, installed):
    assert "Permission denied" in user.start("touch", installed / "_internal" / "new").communicate()[1]


def test_it_suggests_and_critiques_every_format_and_leaves_nothing_behind(user, photos):
    suggested, critiqued = user.ask("suggest", "shoot", "--aspect", "1:1"), user.ask("critique", "shoot")
    assert [Path(result["path"]).name for result in suggested] == [photo.name for photo in photos]
    assert all(len(set(result["suggestions"][0]["size"])) == 1 for result in suggested)
    assert [1 <= result["composition"]["score"] <= 5 for result in critiqued] == [True] * len(photos)
    assert list(user.home.iterdir()) == [user.home / "shoot"]  # ONNX Runtime's telemetry would leave an identifier


@pytest.mark.parametrize("name", ["a-été.jpg", "e.heic", "h.dng"])
def test_it_exports_and_explains(user, photos, light, name):
    [result] = user.ask("crop", f"shoot/{name}", "--out", "copy.jpg", "--aspect", "1:1", "--web")
    crop = result["suggestions"][0]["crop"]
    box = np.multiply([crop[edge] for edge in ("left", "top", "right", "bottom")], result["size"] * 2)
    with Image.open(user.home / "copy.jpg") as copy:
        assert np.abs(np.asarray(copy, int) - test_raw.rendered(light).resize(copy.size, box=tuple(box))).mean() < 8
    user.ask("explain", f"shoot/{name}", "--out", "why.png")
    with Image.open(user.home / "why.png") as sheet:
        assert min(sheet.size) > 500


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp"])
def test_it_crops_a_shoot(user, photos, suffix):
    user.ask("batch", "shoot", "--out", "out", "--size", "80x100", "--format", suffix)
    copies = [pyvips.Image.new_from_file(path) for path in user.home.glob(f"out/*/*.{suffix}")]
    assert [(copy.width, copy.height) for copy in copies] == [(80, 100)] * len(photos)


def test_it_writes_a_crop_for_lightroom(user, photos):
    user.ask("batch", photos[0], photos[-1], "--out", "out", "--aspect", "1:1", "--xmp")
    written = list(user.home.glob("out/1x1/*"))
    assert [b"CropLeft" in path.read_bytes() for path in written] == [True, True]


def test_it_learns_a_taste_and_uses_it(user):
    Shoot(user.home / "cropped").add_tight(12)
    user.ask("learn", "cropped", "--name", "Tight")
    assert user.ask("suggest", "cropped/1.jpg", "--taste", "Tight", "--level")[0]["suggestions"]


def test_the_window_shows_crops_on_x11_and_opens_each_dialog(user, installed, display):
    window = open_window(user, display, DISPLAY=display, LANG="C.UTF-8")
    cursors = re.findall("/.*libxcb-cursor.*", Path(f"/proc/{window.pid}/maps").read_text())
    assert {Path(path).is_relative_to(installed) for path in cursors} == {True}  # which many desktops lack

    def focus(title):
        search = ("xdotool", "search", "--onlyvisible", "--name", title)
        found = until(lambda: user.start(*search, DISPLAY=display).communicate()[0].split(), window)
        user.run("xdotool", "windowfocus", "--sync", found[0], "sleep", "0.3", DISPLAY=display)

    for key, title, closing in (
        ("ctrl+o", "^Open Photos", "Escape"),
        ("ctrl+e", "^Export", "Escape"),
        ("ctrl+t", "^Tastes", "Escape"),
        ("ctrl+b", "^Batch", "ctrl+w"),
        ("F1", "^About", "Escape"),
    ):
        for name, press in (("^plain.jpg", key), (title, closing)):
            focus(name)
            user.run("xdotool", "key", press, "sleep", "0.3", DISPLAY=display)
    focus("^plain.jpg")
    user.run("xdotool", "key", "ctrl+q", DISPLAY=display)
    assert (window.communicate(timeout=PATIENCE_S)[1], window.returncode) == ("", 0)


def test_the_window_shows_crops_on_wayland(user, display):
    session = {"XDG_RUNTIME_DIR": str(user.home)}
    options = "--backend=x11-backend.so --use-pixman --shell=kiosk-shell.so --socket=wayland --width=1366 --height=768"
    until((user.home / "wayland").exists, user.start("weston", *options.split(), DISPLAY=display, **session))
    window = open_window(user, display, WAYLAND_DISPLAY="wayland", **session)
    assert "libqwayland" in Path(f"/proc/{window.pid}/maps").read_text()


def test_the_menu_entry_comes_and_goes(user, installed):
    entry = user.data / "applications" / "recomposer.desktop"
    user.run(installed / "add-to-menu.sh", PATH=os.defpath)
    fields = dict(line.split("=", 1) for line in entry.read_text().splitlines()[1:])
    assert fields["Exec"] == f'"{user.program}" %F'.replace("$", r"\\$")
    with Image.open(fields["Icon"]) as icon:
        assert icon.size == (512, 512)
    user.run(installed / "add-to-menu.sh", "--remove", PATH=os.defpath)
    assert not entry.exists()


def test_the_notices_name_every_library_and_the_terms():
    notices = (BUNDLE / "NOTICES.md").read_text()
    assert [path.name for path in BUNDLE.rglob("lib*.so*") if path.name not in notices] == []
    assert [name for name in re.findall("`(licences/.*?)`", notices) if not (BUNDLE / name).exists()] == []
    for words in ("as a whole is distributed under the GNU General Public License", "| Research only |"):
        assert words in notices
