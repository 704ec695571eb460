"""Lists the photos and analyses the first one while Qt is still being loaded."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from engine import Analysis, Recomposer, find_photos


@dataclass(frozen=True)
class HeadStart:
    photos: Future[list[Path]]
    analysis: Future[Analysis]

    @classmethod
    def on(cls, paths: list[Path], last: Path, recomposer: Recomposer) -> Self:
        pool = ThreadPoolExecutor(1)
        photos = pool.submit(list_photos, paths)
        analysis = pool.submit(lambda: recomposer.analyze(photos.result()[first_index(photos.result(), last)]))
        pool.shutdown(wait=False)
        return cls(photos, analysis)


def list_photos(paths: list[Path]) -> list[Path]:
    """Resolved, so that a photo has the same crops by whichever way it is reached."""
    return find_photos([path.resolve() for path in paths])


def first_index(photos: list[Path], last: Path) -> int:
    """Opening returns to the photo that was last in view, if it is there."""
    return photos.index(last) if last in photos else 0
