"""From a folder of the photographer's work to a saved taste, and an account of it."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from engine.edits import SavedEdits
from engine.errors import PhotoError, TasteError
from engine.geometry import Crop
from engine.photo import find_photos
from engine.recomposer import Recomposer
from engine.taste.bursts import bursts_of, repeats
from engine.taste.evidence import Evidence, Finding, Lead
from engine.taste.judging import judged
from engine.taste.library import check_name, save_taste
from engine.taste.taste import Taste

FEWEST = 10  # bursts
_MOST = 500  # photos; nine numbers gain nothing from more
_THREADS = 2
_PAIRS = 4
_NAMED = 5  # unreadable files, in a refusal

T = TypeVar("T")
Place = str | os.PathLike[str]


@dataclass(frozen=True)
class Pair:
    """One of the photographer's crops, with the first suggestion `before` learning and `after`, and their IoUs."""

    path: Path
    theirs: Crop
    before: Crop
    after: Crop
    overlap_before: float
    overlap_after: float


@dataclass(frozen=True)
class Learned:
    taste: Taste
    file: Path
    pairs: tuple[Pair, ...]
    """Evenly spread from the largest gain to the smallest, which may be a loss."""
    passed_over: tuple[str, ...]
    """A sentence for each kind of photo that was no evidence."""
    problems: tuple[PhotoError, ...]
    """The files that could not be read."""


def learn(
    recomposer: Recomposer,
    sources: Place | Iterable[Place],
    name: str,
    *,
    recursive: bool = False,
    overwrite: bool = False,
    progress: Callable[[int, int], object] | None = None,
) -> Learned:
    """Learn from these folders and photos, and save the taste. Raises `TasteError` if there is too little to go on.

    `progress` is told how many photos are done, and of how many. Whatever it raises stops the learning unsaved.
    """
    check_name(name, overwrite)  # a name that will not do is refused before the work
    with closing(SavedEdits()) as saved:
        evidence = Evidence(recomposer.with_taste(None).for_batch(), saved)
        photos = _photos([sources] if isinstance(sources, str | os.PathLike) else sources, recursive, evidence)
        findings = _gather(photos, evidence, progress or (lambda done, total: None))

    copies = repeats([each.shot for each in findings], [each.example.crop for each in findings])
    findings = [each for each, is_copy in zip(findings, copies, strict=True) if not is_copy]
    bursts = bursts_of([each.shot for each in findings], [each.example.crop for each in findings]) if findings else []
    if len(set(bursts)) < FEWEST:
        raise TasteError(_too_few(len(photos), bursts, evidence, recursive))
    examples = [replace(each.example, burst=burst) for each, burst in zip(findings, bursts, strict=True)]
    taste, choices = judged(name, examples)
    pairs = [
        Pair(finding.path, each.crop, each.default, choice, each.agreement(each.default), each.agreement(choice))
        for finding, each, choice in zip(findings, examples, choices, strict=True)
    ]
    pairs = sorted(dict(zip(bursts, pairs, strict=True)).values(), key=lambda p: p.overlap_before - p.overlap_after)
    taste, file = save_taste(taste, overwrite)
    problems = tuple(sorted(evidence.problems, key=str))
    return Learned(taste, file, tuple(_spread(pairs, _PAIRS)), evidence.passed_over, problems)


def _photos(sources: Iterable[Place], recursive: bool, evidence: Evidence) -> list[Path]:
    photos: list[Path] = []
    for source in sources:
        try:
            photos += find_photos([Path(source)], recursive, evidence.problems.append)
        except PhotoError as error:
            evidence.problems.append(error)
    return find_photos(photos)  # each once, and a RAW with its JPEG as one


def _gather(photos: list[Path], evidence: Evidence, progress: Callable[[int, int], object]) -> list[Finding]:
    leads: list[Lead] = []
    for seen, path in enumerate(photos, 1):
        leads += filter(None, [evidence.lead(path)])
        progress(seen - len(leads), len(photos))
    leads = _spread(leads, _MOST)
    findings = []
    pool = ThreadPoolExecutor(_THREADS)
    try:
        for done, found in enumerate(pool.map(evidence.findings, leads), len(photos) - len(leads) + 1):
            findings += found
            progress(done, len(photos))
    finally:
        pool.shutdown(cancel_futures=True)
    return findings


def _spread(items: list[T], count: int) -> list[T]:
    """At most `count`, evenly spaced from the first to the last."""
    return [items[round(index)] for index in np.linspace(0, len(items) - 1, min(count, len(items)))]


def _too_few(photos: int, bursts: list[int], evidence: Evidence, recursive: bool) -> str:
    count, problems = len(set(bursts)), evidence.problems
    if len(problems) == 1 and photos <= 1:
        return str(problems[0])
    found = f"found {count} in {photos} photo{'s' * (photos != 1)}{'' if recursive else ' (subfolders not searched)'}"
    lines = [f"too few crops to learn from: {found}, and {FEWEST} are needed."]
    if len(bursts) > count:
        lines.append(f"There are {len(bursts)} in all, but those of one burst or one picture count once.")
    lines += [*evidence.passed_over, *(f"Not read: {problem}" for problem in problems[:_NAMED])]
    if len(problems) > _NAMED:
        lines.append(f"Not read: {len(problems) - _NAMED} more.")
    if photos:
        lines.append("Crops made in Lightroom are found only once it has saved its metadata to the files.")
    return "\n".join(lines)
