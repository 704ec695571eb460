"""What earlier runs made of one photo, and whether that still answers what is asked."""

import os
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from engine.batch.brief import Brief
from engine.batch.ledger import Entry, Ledger
from engine.batch.outcomes import Result, Status
from engine.batch.planning import slot
from engine.batch.proposals import Origin
from engine.batch.recipe import Target
from engine.edits import Uncropped
from engine.geometry import Crop
from engine.photo.metadata.sidecars import sidecar_path
from engine.photo.writing import digest_of

if TYPE_CHECKING:
    from engine.taste import Taste

_VERSION = version("recomposer")  # another may suggest other crops
_RETOUCHED = "The copy was changed after it was written, and is left as it is."


@dataclass(frozen=True)
class Order:
    """One file that is asked for."""

    target: Target
    output: Path
    choice: Crop | Uncropped | None  # None leaves it to the model
    origin: Origin | None

    @property
    def is_sidecar(self) -> bool:
        return self.output.suffix.lower() == ".xmp"


class History:
    def __init__(self, ledger: Ledger, brief: Brief, taste: "Taste | None") -> None:
        self._ledger, self._brief, self._taste = ledger, brief, taste
        self._item, self._recipe = brief.item, brief.recipe
        status = brief.item.path.stat()
        self._stamp = status.st_size, status.st_mtime_ns

    def entry(self, order: Order) -> Entry | None:
        """The record of that file, if it was made from this photo."""
        entry = self._ledger.entries.get(order.output)
        return entry if entry and entry.owner and entry.owner.has_become(self._item.owner) else None

    def left_for(self, order: Order) -> Result | None:
        """The result, if the file that is there will do or may not be replaced. None if it is to be written."""
        if not os.path.lexists(order.output):
            return None
        entry = self.entry(order)
        done = entry.result if entry and self._answers(entry, order) else None
        if entry and self._ledger.holds(order.output):
            return done and _unchanged(done, order)
        if order.is_sidecar:  # it is merged into, whoever wrote it
            return None
        if done:
            return replace(done, status=Status.KEPT, reason=_RETOUCHED, output=order.output, doubts=())
        whose = "was changed after it was written" if entry else "was not written from this photo by a batch"
        return Result(order.target.name, Status.FAILED, f"{order.output} {whose}, and is not replaced: move it away")

    def note(self, order: Order, digest: str, result: Result) -> None:
        """Comes before the file is written."""
        place = slot(self._recipe, order.target, self._item.path)
        basis, wishes = self._basis(order), self._wishes(order)
        self._ledger.note(
            Entry(order.output, digest, self._item.owner, place, basis, wishes, replace(result, output=None))
        )

    def _answers(self, entry: Entry, order: Order) -> bool:
        """Whether that file was made from this very original, as it is now asked for."""
        if entry.result is None or entry.basis != self._basis(order):
            return False
        if order.choice is None:
            return entry.wishes == self._wishes(order)
        borders = order.choice is Uncropped.BORDERS
        return (entry.result.crop, entry.result.borders) == (self._brief.frame if borders else order.choice, borders)

    def _basis(self, order: Order) -> str:
        brief, photo = self._brief, self._item.path
        options = self._recipe.options(order.target, brief.frame.pixel_size(self._item.size))
        # A copy takes over the sidecar's stars, keywords and turn.
        labels = "" if order.is_sidecar else digest_of(sidecar_path(photo))
        how = brief.within if self._recipe.writes_xmp(photo) else options
        return _fingerprint(self._stamp, labels, brief.aspect(order.target), how)

    def _wishes(self, order: Order) -> str:
        if order.origin in (Origin.USER, Origin.LIGHTROOM):
            return ""
        return _fingerprint(_VERSION, self._taste, self._brief.steering, self._brief.within, self._recipe.level)


def _unchanged(done: Result, order: Order) -> Result:
    if done.status is Status.KEPT:
        return replace(done, output=order.output)
    if order.origin is Origin.USER:  # a crop that the user has since accepted is no longer in doubt
        done = replace(done, origin=Origin.USER, doubts=())
    return replace(done, status=Status.UNCHANGED, output=order.output)


def _fingerprint(*parts: object) -> str:
    return digest_of(repr(parts).encode())[:16]
