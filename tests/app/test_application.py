import os
import subprocess
import sys

import pytest

QUIT_WHEN_RANKED = """
import sys
from pathlib import Path
from recomposer_app import application
from recomposer_app.head_start import HeadStart

def start(*arguments, real=application.start):
    window = real(*arguments)
    window.editor.changed.connect(lambda: (window.editor.ranking or window.editor.error) and leave(window))
    return window

def leave(window):
    print(window.editor.study.analysis is HeadStart.made.analysis.result(), *sys.modules)
    window.close()

def on(*arguments, real=HeadStart.on):
    HeadStart.made = real(*arguments)
    return HeadStart.made

application.start, HeadStart.on = start, on
sys.exit(application.run([Path(sys.argv[1])], "cpu"))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="moves the data folder in the Linux way")
def test_a_whole_run_starts_lean_saves_in_the_data_folder_and_exits_cleanly(picture, tmp_path):
    run = subprocess.run(
        [sys.executable, "-c", QUIT_WHEN_RANKED, picture()],
        env=os.environ | {"XDG_DATA_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert run.returncode == 0 and "Traceback" not in run.stderr
    assert (tmp_path / "Recomposer" / "edits.sqlite").exists()
    had_a_head_start, *modules = run.stdout.splitlines()[0].split()
    unwanted = {
        "engine.batch",
        "engine.taste",
        "recomposer_app.batch.window",
        "recomposer_app.panels.critique",
        "torch",
    }
    assert had_a_head_start == "True" and not unwanted.intersection(modules)
