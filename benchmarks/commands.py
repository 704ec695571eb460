"""Processes, timed from their start to their end."""

import os
import subprocess
import sys
from pathlib import Path

from benchmarks.timing import milliseconds, scratch

_BARE = """
import sys, numpy, onnxruntime, PIL.Image
image = PIL.Image.open(sys.argv[1])
image.draft("RGB", (image.width // 8, image.height // 8))
image.load()
"""
_UNTIL_CROPS = """
import os
from recomposer_app import application, cli

def start(*arguments, real=application.start):
    window = real(*arguments)

    def leave_once_painted():
        if window.editor.ranking or window.editor.error:
            window.repaint()
            os._exit(bool(window.editor.error))

    window.editor.changed.connect(leave_once_painted)
    return window

application.start = start
cli.main()
"""


def command(*arguments: object) -> float:
    return _process(Path(sys.executable).with_name("recomposer"), *arguments)


def bare_process(photo: Path) -> float:
    return _process(sys.executable, "-c", _BARE, photo)


def window_process(photo: Path) -> float:
    """Until its crops are painted."""
    return _process(sys.executable, "-c", _UNTIL_CROPS, photo)


def _process(*words: object) -> float:
    environment = os.environ | {"XDG_DATA_HOME": str(scratch())}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program is not compiled anew at each start
    environment.pop("OPENBLAS_NUM_THREADS", None)  # the application, once imported here, has set it

    def run() -> None:
        done = subprocess.run(list(map(str, words)), env=environment, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{words} failed: {done.stderr}")

    return milliseconds(run)
