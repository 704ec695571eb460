"""The names of a batch's files."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import datetime
from itertools import count
from pathlib import Path

NAME_FIELDS = {
    "name": "the photo's own name",
    "aspect": "the aspect, as 4x5",
    "n": "its place in the order of capture, as 0001",
    "date": "the day of capture, as 2024-06-30",
    "time": "the time of capture, as 174502",
}
_FIELD = re.compile(r"\{([^{}]*)\}")
_UNSAFE = re.compile(r'[<>:"/\\|?*{}\x00-\x1f]|^[. ]')  # on some disk or other; a leading dot would hide the files


def check_pattern(pattern: str) -> None:
    fields = _FIELD.findall(pattern)
    known = ", ".join(f"{{{name}}}" for name in NAME_FIELDS)
    if unknown := [name for name in fields if name not in NAME_FIELDS]:
        raise ValueError(f"the name pattern knows {known}, but not {{{unknown[0]}}}")
    if unsafe := _UNSAFE.search(_FIELD.sub("x", pattern)):
        raise ValueError(f"the name pattern cannot have {unsafe[0]!r} there")
    if not set(fields) - {"aspect"}:
        raise ValueError("the name pattern needs {name}, {n} or the time, to tell one photo from another")


def stem_for(pattern: str, photo: Path, aspect: str, number: int, captured: datetime | None) -> str:
    values = {
        "name": photo.stem,
        "aspect": aspect,
        "n": f"{number:04}",
        "date": f"{captured:%Y-%m-%d}" if captured else "undated",
        "time": f"{captured:%H%M%S}" if captured else "000000",
    }
    return _FIELD.sub(lambda field: values[field[1]], pattern)


def folded(path: Path | str) -> str:
    """The same for all names that some disk takes to be one: other case, or accents composed otherwise."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", str(path)).casefold())


def numbered(path: Path) -> Iterator[Path]:
    """a.jpg, a-2.jpg, a-3.jpg and so on."""
    yield path
    for number in count(2):
        yield path.with_stem(f"{path.stem}-{number}")
