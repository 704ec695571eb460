"""A file of JSON lines that is only added to, so that a kill can cost no more than its last line."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Generic, TypeVar

import msgspec

from engine.photo.failures import Refusal, naming
from engine.photo.writing import write_new, writing

VERSION = 1
T = TypeVar("T")


class Journal(Generic[T]):
    def __init__(self, path: Path, kind: type[T]) -> None:
        self.path, self._kind = path, kind
        self._adding = Lock()

    def read(self) -> Iterator[T]:
        """Passes over a line that is not whole."""
        if not os.path.lexists(self.path):
            return
        with naming(self.path), self.path.open("rb") as file:
            for line in file:
                with suppress(ValueError, TypeError, KeyError):
                    fields = json.loads(line)
                    if fields["version"] > VERSION:
                        raise Refusal("it was written by a newer Recomposer: use that, or another output folder")
                    yield msgspec.convert(fields, self._kind, dec_hook=lambda _, text: Path(text))

    def add(self, item: T) -> None:
        with self._adding, writing(self.path), self.path.open("ab") as file:
            file.write(_line(item))

    def rewrite(self, items: Iterable[T]) -> None:
        write_new(self.path, b"".join(map(_line, items)), overwrite=True)


def _line(item: object) -> bytes:
    """It begins with its line break, so that it cannot run on from a line that was cut off."""
    return b"\n" + json.dumps({"version": VERSION, **msgspec.to_builtins(item, enc_hook=str)}).encode()
