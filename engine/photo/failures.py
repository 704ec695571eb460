"""Turns whatever goes wrong with a file into a PhotoError that names the file and the cause."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from engine.errors import PhotoError

CUT_SHORT = "the file is cut short"
DAMAGED = "the file is damaged or cut short"


class Refusal(Exception):
    """A cause worded for the user, raised where the file's name is not known."""


class Unsupported(Refusal):
    def __init__(self, format: str) -> None:
        super().__init__(f"{format} files are not supported: convert it to JPEG, PNG, TIFF or WebP first")


@contextmanager
def naming(path: str | os.PathLike[str], otherwise: str = DAMAGED) -> Iterator[None]:
    """Raise any failure inside the block as a PhotoError about `path`."""
    try:
        yield
    except PhotoError:
        raise
    except Exception as error:  # decoders raise nearly every type of exception on a damaged file
        raise PhotoError(path, _cause(error, otherwise)) from error


def _cause(error: Exception, otherwise: str) -> str:
    match error:
        case Refusal():
            return str(error)
        case MemoryError():
            return "there is not enough memory for this photo"
        case FileNotFoundError():
            return "no such file"
        case OSError(strerror=str(reason)):
            return reason.lower()
    return otherwise
