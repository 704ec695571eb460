"""The user's saved tastes: a folder with one file each, named after the taste."""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from engine.edits import data_folder
from engine.errors import PhotoError, TasteError
from engine.photo import write_new
from engine.taste.taste import Taste

_LONGEST_NAME = 50
_LARGEST_FILE = 64 * 1024
# What some file system forbids, hides or takes for a device. It is written as in a URL.
_UNSAFE = re.compile(r'[%/\\:*?"<>|]|^\.|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)).', re.IGNORECASE | re.ASCII)


def list_tastes() -> list[str]:
    return sorted(_saved(), key=str.casefold)


def load_taste(name_or_file: str | os.PathLike[str]) -> Taste:
    """A string is first taken for the name of a saved taste, in any case, and then for a path."""
    path = Path(name_or_file)
    if isinstance(name_or_file, str) and (_find(name_or_file) or not (path.suffix == ".json" or os.path.isfile(path))):  # noqa: PTH113 (Path raises on a very long name)
        path = _known(name_or_file)
    with _naming(path):
        if path.stat().st_size > _LARGEST_FILE or not path.is_file():
            raise TasteError(f"this is not a Recomposer taste, which is a file of under {_LARGEST_FILE // 1024} KB")
        return Taste.decoded(unquote(path.stem), path.read_bytes())


def save_taste(taste: Taste, overwrite: bool = False) -> tuple[Taste, Path]:
    """Gives the taste under its name as it is listed, and its file."""
    path = check_name(taste.name, overwrite)
    with _naming(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_new(path, taste.encoded(), overwrite)
    return replace(taste, name=unquote(path.stem)), path


def rename_taste(name: str, new_name: str) -> str:
    """Gives the new name as it is listed. No other taste is replaced."""
    path = _known(name)
    target = _file(new_name) if _find(new_name) == path else check_name(new_name)
    with _naming(path):
        path.rename(target)
    return unquote(target.stem)


def delete_taste(name: str) -> None:
    path = _known(name)
    with _naming(path):
        path.unlink()


def has_taste(name: str) -> bool:
    return _find(name) is not None


def check_name(name: str, overwrite: bool = False) -> Path:
    """The file for a taste of this name, or a `TasteError` if it may not be written."""
    taken = _find(name)
    if taken and not overwrite:
        raise TasteError(
            f"there is already a taste named “{unquote(taken.stem)}”: overwrite it, or choose another name"
        )
    return taken or _file(name)


def _folder() -> Path:
    return data_folder() / "tastes"


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))


def _file(name: str) -> Path:
    name = _tidy(name)
    if not 0 < len(name) <= _LONGEST_NAME or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise TasteError(f"a taste's name is 1 to {_LONGEST_NAME} printable characters, not {name[:80]!r}")
    return _folder() / f"{_UNSAFE.sub(lambda match: f'%{ord(match[0]):02X}', name)}.json"


def _saved() -> dict[str, Path]:
    return {unquote(path.stem): path for path in _folder().glob("[!.]*.json")}


def _find(name: str) -> Path | None:
    """Case is ignored everywhere, because some disks ignore it."""
    saved, wanted = _saved(), _tidy(name).casefold()
    return saved.get(name) or next((path for each, path in saved.items() if _tidy(each).casefold() == wanted), None)


def _known(name: str) -> Path:
    if path := _find(name):
        return path
    known = ", ".join(f"“{each}”" for each in list_tastes())
    raise TasteError(f"there is no taste named “{name}”: {f'there are {known}' if known else 'none is saved yet'}")


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except PhotoError as error:
        raise TasteError(str(error)) from error
    except OSError as error:
        raise TasteError(f"{path}: {(error.strerror or str(error)).lower()}") from error
    except TasteError as error:
        raise TasteError(f"{path}: {error}") from None
