"""The one safe writer: a whole file or nothing, and never over a file that should stay."""

import errno
import hashlib
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.errors import PhotoError
from engine.photo.sources import Source, file_of

_EXISTS = "the file already exists, and overwriting was not asked for"
_PARTS = f".*.recomposer-{'[0-9a-f]' * 8}.part"
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class DiskFullError(PhotoError):
    """The disk, or this user's share of it, has no room for the file."""


def write_new(
    destination: str | os.PathLike[str],
    data: bytes,
    overwrite: bool = False,
    source: Source | None = None,
    modified_ns: int | None = None,
) -> None:
    """Write `data` under a hidden name that ends in .part, and give it its real name once it is whole."""
    path = Path(destination)
    check_destination(path, overwrite, source)
    part = path.with_name(f".{path.stem[:32]}.recomposer-{secrets.token_hex(4)}.part")
    with writing(path):
        try:
            with part.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if modified_ns is not None:
                os.utime(part, ns=(modified_ns, modified_ns))
            if overwrite:
                part.replace(path)
            else:
                _name_without_replacing(part, path)
        finally:
            with suppress(OSError):
                part.unlink()


def digest_of(content: Path | bytes) -> str:
    """SHA-256, by which a file is known to be still as it was written. Empty for one that cannot be read."""
    if isinstance(content, bytes):
        return hashlib.sha256(content).hexdigest()
    with suppress(OSError):
        if content.is_file():
            with content.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def remove_parts(folder: Path) -> None:
    """Remove what `write_new` left unfinished when it was killed. Other programs' .part files stay."""
    with suppress(OSError):
        for part in folder.glob(_PARTS):
            part.unlink()


def check_destination(path: Path, overwrite: bool, source: Source | None) -> None:
    """Refuse a destination that is sure to fail, before any work is spent on it."""
    with writing(path):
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
def writing(path: Path) -> Iterator[None]:
    """Raise an OSError inside the block as a PhotoError that says why `path` cannot be written."""
    try:
        yield
    except FileExistsError as error:
        raise PhotoError(path, _EXISTS) from error
    except OSError as error:
        reason = (error.strerror or str(error)).lower()
        kind = DiskFullError if error.errno in _NO_ROOM else PhotoError
        raise kind(path, f"cannot write to the folder {path.parent}: {reason}") from error
