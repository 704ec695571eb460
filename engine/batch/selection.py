"""The folders and photos that a batch is given, and which of their files it takes."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Self

from engine.batch.ledger import Ledger
from engine.errors import PhotoError
from engine.photo import PHOTO_SUFFIXES, find_photos

_is_folder = os.path.isdir  # unlike Path.is_dir, it never raises


@dataclass(frozen=True)
class Selection:
    paths: tuple[Path, ...]  # absolute

    @classmethod
    def of(cls, sources: Iterable[str | os.PathLike[str]]) -> Self:
        """A link to a photo keeps its own name."""
        paths = [
            path.resolve() if _is_folder(path) else path.parent.resolve() / path.name for path in map(Path, sources)
        ]
        if not paths:
            raise ValueError("a batch needs a folder, or some photos")
        return cls(tuple(paths))

    @cached_property
    def root(self) -> Path:
        """The folder that holds them all."""
        return Path(os.path.commonpath([path if _is_folder(path) else path.parent for path in self.paths]))

    def photos(self, out: Path, recursive: bool, on_error: Callable[[PhotoError], None]) -> list[Path]:
        """Without the output of this run or of earlier ones, unless a folder of nothing else was asked for."""
        chosen, written_in = set(self.paths), cache(lambda folder: set(Ledger(folder).entries))
        out_is_apart = not any(path.is_relative_to(out) for path in self.paths)

        def is_output(photo: Path, except_of: set[Path]) -> bool:
            folders = (each for each in photo.parents if each.is_relative_to(self.root) and each not in except_of)
            if photo in chosen:
                return False
            return (out_is_apart and photo.is_relative_to(out)) or any(photo in written_in(each) for each in folders)

        found = find_photos(self.paths, recursive, on_error)
        originals, asked_for = [photo for photo in found if not is_output(photo, set())], chosen - {out}
        return originals or [photo for photo in found if not is_output(photo, asked_for)]

    def came_along(self, path: Path) -> bool:
        """Whether it is a sidecar, a video or the like that was chosen with others, as by `shoot/*`."""
        is_other = path.suffix.lower() not in PHOTO_SUFFIXES or path.name.startswith(".")
        return is_other and len(self.paths) > 1 and os.path.lexists(path)
