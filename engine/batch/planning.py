"""Which photos a batch takes, in what order, and where each one's files go. No pixels are read."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from engine.batch.control import Control
from engine.batch.ledger import Entry, Ledger, Owner
from engine.batch.names import folded, numbered
from engine.batch.outcomes import cause_of, stopping
from engine.batch.recipe import ONE_ASPECT, Recipe, Target
from engine.batch.selection import Selection
from engine.errors import PhotoError
from engine.geometry import Crop, Size
from engine.lightroom import read_settings, xmp_destination
from engine.photo import is_raw, read_facts
from engine.photo.failures import naming

DEFAULT_OUT = "Recomposed"
_XMP = "xmp"  # ends the slot of a file for Lightroom
_BURST_GAP = timedelta(seconds=2)  # many cameras note whole seconds only


@dataclass(frozen=True, slots=True)
class Item:
    path: Path
    problem: str | None = None  # why it is sure to fail; the other fields may then be empty
    size: Size = (1, 1)
    format: str = ""
    camera: str = ""
    captured: datetime | None = None
    length: int = 0  # of the file
    rating: int = 0
    own_crop: Crop | None = None  # made by the photographer, in Lightroom
    has_colour_edits: bool = False  # it is a RAW, with edits that cannot be rendered
    follows: Path | None = None  # the frame before it, in what may be a burst
    outputs: tuple[Path, ...] = ()  # one for each target

    @property
    def owner(self) -> Owner:
        return Owner(self.path, self.captured, self.length)


@dataclass(frozen=True)
class Plan:
    out: Path
    recipe: Recipe
    items: tuple[Item, ...]  # in order of capture; those without a time come last
    too_few_stars: int = 0  # how many photos were left out


@stopping()
def plan(
    sources: Iterable[str | os.PathLike[str]],
    out: str | os.PathLike[str] | None,
    recipe: Recipe,
    control: Control | None = None,
) -> Plan:
    """From folders and photos. Without `out`, files go to `default_out`. A cancelled plan has no items.

    Raises `BatchError` if the record of an output folder cannot be read.
    """
    selection, control = Selection.of(sources), control or Control()
    root, out = selection.root, Path(out).resolve() if out else default_out(selection.paths)
    unreadable: list[PhotoError] = []
    found = []
    for photo in selection.photos(out, recipe.recursive, unreadable.append):
        if not control.may_go_on():
            return Plan(out, recipe, ())
        if not ((item := _examined(photo)).problem and selection.came_along(photo)):
            found.append(item)
    found += [Item(Path(error.path), error.cause) for error in unreadable]
    items = [item for item in found if item.problem or max(item.rating, 0) >= recipe.min_stars]
    items.sort(key=lambda item: item.captured or datetime.max)
    if len(recipe.targets) > 1 and any(recipe.writes_xmp(item.path) for item in items):
        raise ValueError(ONE_ASPECT)
    return Plan(out, recipe, tuple(_in_bursts(_named(items, root, out, recipe))), len(found) - len(items))


def default_out(sources: Iterable[str | os.PathLike[str]]) -> Path:
    """A folder among the photos."""
    return Selection.of(sources).root / DEFAULT_OUT


def slot(recipe: Recipe, target: Target, photo: Path) -> str:
    """Under one slot, a photo's file keeps its name from run to run, whichever other photos come and go."""
    kind = _XMP if recipe.writes_xmp(photo) else recipe.output(Path(photo.name), target).suffix
    return f"{target.name}/{recipe.name_pattern}/{kind}"


def _examined(path: Path) -> Item:
    try:
        facts = read_facts(path)
        settings = read_settings(path, facts)
        with naming(path):
            length = path.stat().st_size
    except PhotoError as error:
        return Item(path, cause_of(error, path))
    return Item(
        path,
        size=facts.size,
        format=facts.format,
        camera=facts.camera,
        captured=facts.captured,
        length=length,
        rating=settings.rating or 0,
        own_crop=settings.bounds,
        has_colour_edits=settings.has_colour_edits and is_raw(path),
    )


def _named(items: list[Item], root: Path, out: Path, recipe: Recipe) -> Iterator[Item]:
    """Gives each photo the names that it had in earlier runs, or else names that no other photo has."""
    entries = Ledger(out).entries
    earlier: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in entries.values():
        if entry.owner:
            earlier[entry.owner.path.name, entry.slot].append(entry)
    spoken_for, given = {folded(path): entry for path, entry in entries.items()}, set[str]()

    def is_free(path: Path, item: Item) -> bool:
        entry = spoken_for.get(folded(path))
        if entry is None or entry.owner is None:
            return entry is None and folded(path) not in given
        # A cropped copy may have been delivered, and one for Lightroom imported: neither replaces the other.
        same_kind = entry.slot.endswith(_XMP) == recipe.writes_xmp(item.path)
        return same_kind and entry.output == path and entry.owner.has_become(item.owner) and folded(path) not in given

    def name(item: Item, target: Target, number: int) -> Path:
        wanted = out / recipe.output(item.path.relative_to(root), target, number, item.captured)
        if recipe.writes_xmp(item.path) and (sidecar := xmp_destination(item.path, out)).suffix.lower() == ".xmp":
            if folded(sidecar) in given:
                raise PhotoError(sidecar, "another photo of the same name has this sidecar")
            path = sidecar
        else:
            known = [entry.output for entry in earlier[item.path.name, slot(recipe, target, item.path)]]
            path = next(path for paths in (known, numbered(wanted)) for path in paths if is_free(path, item))
        given.add(folded(path))
        return path

    for number, item in enumerate(items, 1):
        try:
            targets = () if item.problem else recipe.targets
            yield replace(item, outputs=tuple(name(item, target, number) for target in targets))
        except PhotoError as error:
            yield replace(item, problem=cause_of(error, item.path))


def _in_bursts(items: Iterable[Item]) -> Iterator[Item]:
    """A second camera's frames may fall between those of a burst."""
    last: dict[tuple[str, Size], tuple[Path, datetime]] = {}
    for item in items:
        if item.captured and not item.problem:
            before, last[item.camera, item.size] = last.get((item.camera, item.size)), (item.path, item.captured)
            if before and item.captured - before[1] <= _BURST_GAP:
                item = replace(item, follows=before[0])
        yield item
