"""Turns whatever goes wrong with a file into a PhotoError that names the file and the cause."""

import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from engine.errors import PhotoError

CUT_SHORT = "the file is cut short"
DAMAGED = "the file is damaged or cut short"

_WARNINGS = threading.Lock()


class Refusal(Exception):
    """A cause worded for the user, raised where the file's name is not known."""


class Unsupported(Refusal):
    def __init__(self, format: str, remedy: str = "JPEG, PNG, TIFF or WebP") -> None:
        super().__init__(f"{format} files are not supported: convert it to {remedy} first")


@contextmanager
def naming(path: str | os.PathLike[str], otherwise: str = DAMAGED) -> Iterator[None]:
    """Raise any failure inside the block as a PhotoError about `path`."""
    try:
        yield
    except PhotoError:
        raise
    except Exception as error:  # decoders raise nearly every type of exception on a damaged file
        raise PhotoError(path, _cause(error, otherwise)) from error


@contextmanager
def quietly() -> Iterator[None]:
    """Pillow warns of every flaw in EXIF, without the file's name. Warning filters are shared by threads."""
    with _WARNINGS, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module=r"PIL\.")
        yield


def _cause(error: Exception, otherwise: str) -> str:
    match error:
        case Refusal():
            return str(error)
        case MemoryError():
            return "there is not enough memory for this photo"
        case ModuleNotFoundError():
            return f"reading it needs the package {error.name}, which is not installed"
        case FileNotFoundError():
            return "no such file"
        case OSError(strerror=str(reason)):
            return reason.lower()
    return otherwise
