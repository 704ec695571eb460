"""The one safe writer: a whole file or nothing, and never over a file that should stay."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.errors import PhotoError
from engine.photo.sources import Source, file_of

_EXISTS = "the file already exists, and overwriting was not asked for"


def write_new(
    destination: str | os.PathLike[str], data: bytes, overwrite: bool = False, source: Source | None = None
) -> None:
    """Write `data` under a hidden name that ends in .part, and give it its real name once it is whole."""
    path = Path(destination)
    check_destination(path, overwrite, source)
    part = path.with_name(f".{path.stem[:32]}.{secrets.token_hex(4)}.part")
    with _writing(path):
        try:
            with part.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if overwrite:
                part.replace(path)
            else:
                _name_without_replacing(part, path)
        finally:
            with suppress(OSError):
                part.unlink()


def check_destination(path: Path, overwrite: bool, source: Source | None) -> None:
    """Refuse a destination that is sure to fail, before any work is spent on it."""
    with _writing(path):
        original = file_of(source)
        if original and original.exists() and path.exists() and path.samefile(original):
            raise PhotoError(path, "this is the original photo, which is never overwritten")
        if path.exists() and not path.is_file():
            raise PhotoError(path, "this is a folder" if path.is_dir() else "this is not an ordinary file")
        if not overwrite and os.path.lexists(path):
            raise PhotoError(path, _EXISTS)
        if not path.parent.is_dir():
            raise PhotoError(path, f"the folder {path.parent} does not exist")
        if not os.access(path.parent, os.W_OK):
            raise PhotoError(path, f"cannot write to the folder {path.parent}: it is read-only for this user")


def _name_without_replacing(part: Path, path: Path) -> None:
    """Raises FileExistsError if the name is taken, however recently."""
    try:
        os.link(part, path)
    except FileExistsError:
        raise
    except OSError:  # FAT, exFAT and many network shares have no hard links: claim the name, then fill it
        path.touch(exist_ok=False)
        try:
            part.replace(path)
        except BaseException:
            path.unlink()
            raise


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError as error:
        raise PhotoError(path, _EXISTS) from error
    except OSError as error:
        reason = (error.strerror or str(error)).lower()
        raise PhotoError(path, f"cannot write to the folder {path.parent}: {reason}") from error
