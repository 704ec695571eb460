"""Replaces a sidecar with care: it is the photographer's file."""

import os
import stat
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from engine.photo.failures import Refusal, naming
from engine.photo.writing import write_new


def free_backup_path(path: Path) -> Path:
    """IMG.xmp.bak, or the first of IMG.xmp.2.bak, IMG.xmp.3.bak and so on that is not taken."""
    endings = chain([".bak"], (f".{number}.bak" for number in count(2)))
    return next(backup for ending in endings if not os.path.lexists(backup := path.with_name(path.name + ending)))


def check_unlocked(path: Path) -> None:
    """Renaming a new file over a read-only one would succeed, against the wish of whoever locked it."""
    with naming(path):
        if not path.stat().st_mode & (stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH):
            raise Refusal("the sidecar is read-only")


def replace_sidecar(path: Path, content: bytes) -> None:
    """It keeps its permissions, and a link stays a link."""
    check_unlocked(path)
    with naming(path):
        mode = stat.S_IMODE(path.stat().st_mode)
    write_new(path.resolve(), content, overwrite=True)
    with suppress(OSError):  # memory cards and some shares have no permissions
        path.chmod(mode)
