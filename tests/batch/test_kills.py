"""Runs in processes of their own, which are really killed, and really refused room on the disk."""

import hashlib
import signal
import subprocess
import sys

import pytest
from PIL import Image

from engine.batch import BatchError, run_batch, undo_xmp
from engine.lightroom import read_settings

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

KILL = """
import os, signal
real, calls = os.{call}, []
def deadly(*args, **options):
    if str(args[1] if len(args) > 1 else args[0]).endswith(({suffix!r},)):
        calls.append(1)
        if len(calls) >= 2:
            if {after}:
                real(*args, **options)
            os.kill(os.getpid(), signal.SIGKILL)
    return real(*args, **options)
os.{call} = deadly
"""


def command(shoot, prelude, *options):
    script = f"{prelude}\nfrom recomposer_app.cli import main\nmain()"
    return [sys.executable, "-c", script, "batch", shoot.folder, "--out", shoot.out, "--aspect", "1:1", *options]


def kill(shoot, call, after, *options, suffix=".jpg"):
    done = subprocess.run(command(shoot, KILL.format(call=call, after=after, suffix=suffix), *options), check=False)
    assert done.returncode == -signal.SIGKILL


def whole_copies(shoot):
    """Fails if a file is neither whole nor named as unfinished."""
    copies = [shoot.out / name for name in shoot.copies() if not name.endswith(".part")]
    for path in copies:
        with Image.open(path) as image:
            image.load()
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in copies}


@pytest.mark.parametrize("after", [False, True], ids=["before it is named", "just after it is named"])
def test_a_killed_run_leaves_whole_files_and_the_next_does_only_the_rest(shoot, after):
    for number in range(6):
        shoot.add(f"{number}.jpg")
    kill(shoot, "link", after)
    done = whole_copies(shoot)
    assert len(done) < 6
    assert any(name.endswith(".part") for name in shoot.copies())
    assert {row["outcome"] for row in shoot.report()} == {"not done"}

    results = shoot.run()
    assert {result.output for result in results if result.status == "unchanged"} == set(done)
    assert {result.status for result in results if result.output not in done} == {"written"}
    assert whole_copies(shoot).items() >= done.items()
    assert shoot.copies() == [f"1x1/{number}.jpg" for number in range(6)]


def test_kills_while_replacing_leave_every_file_known_as_ours(shoot):
    for number in range(4):
        shoot.add(f"{number}.jpg")
    shoot.run()
    kill(shoot, "replace", False, "--long-edge", "50")
    kill(shoot, "replace", True, "--long-edge", "40")
    assert len(whole_copies(shoot)) == 4
    assert shoot.statuses(long_edge=30) == ["written"] * 4


def test_a_kill_from_outside_releases_the_folder(shoot):
    for number in range(12):
        shoot.add(f"{number}.jpg")
    stall = "import os, time\nreal = os.fsync\nos.fsync = lambda file: (time.sleep(0.1), real(file))"
    with subprocess.Popen(command(shoot, stall), stdout=subprocess.PIPE) as process:
        assert b"written" in process.stdout.readline()
        process.send_signal(signal.SIGSTOP)
        try:
            with pytest.raises(BatchError, match="another batch is writing"):
                next(run_batch(shoot.recomposer, shoot.plan()))
        finally:
            process.kill()
    done = whole_copies(shoot)
    assert shoot.statuses().count("unchanged") == len(done) > 0
    assert len(shoot.copies()) == 12


def test_an_interrupted_command_reports_what_it_did(shoot):
    for number in range(12):
        shoot.add(f"{number}.jpg")
    interrupt = KILL.format(call="link", after=False, suffix=".jpg").replace("SIGKILL", "SIGINT").replace(">=", "==")
    done = subprocess.run(command(shoot, interrupt), capture_output=True, check=False)
    outcomes = [row["outcome"] for row in shoot.report()]
    assert done.returncode == 1
    assert 0 < outcomes.count("written") == len(shoot.copies()) == 12 - outcomes.count("not done")


def test_a_killed_xmp_run_and_the_run_that_finishes_it_are_undone_together(shoot):
    raws = [shoot.add_raw(f"{number}.nef", sidecar='xmp:Rating="3"') for number in range(4)]
    before = {path: hashlib.sha256(path.read_bytes()).digest() for path in shoot.folder.iterdir()}
    kill(shoot, "replace", True, "--xmp", suffix=".xmp")
    assert "failed" not in shoot.statuses(xmp=True)
    assert all(read_settings(raw).crop for raw in raws)
    assert len(undo_xmp(shoot.out).restored) == 4
    assert {path: hashlib.sha256(path.read_bytes()).digest() for path in shoot.folder.iterdir()} == before


def test_a_full_disk_stops_the_run_with_that_cause(shoot):
    for number in range(12):
        shoot.add(f"{number:02}.png", size=(600, 400))
    limit = "import resource\nresource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))"
    done = subprocess.run(command(shoot, limit), capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "the disk is full" in done.stderr
    assert shoot.copies() == []
    outcomes = [row["outcome"] for row in shoot.report()]
    assert outcomes[0] == "failed"
    assert set(outcomes) <= {"failed", "not done"}
    assert shoot.statuses() == ["written"] * 12
