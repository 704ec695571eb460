"""Makes the files of one photo, unless they are there already."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path

from engine.analysis import Analysis
from engine.batch.brief import Brief
from engine.batch.bursts import Bursts
from engine.batch.journal import Journal
from engine.batch.ledger import Entry, Ledger, digest_of
from engine.batch.memory import expected_reduction
from engine.batch.outcomes import Outcome, Result, Status, cause_of
from engine.batch.planning import Item, Plan, slot
from engine.batch.proposals import Decisions, Origin, Proposal
from engine.batch.proposing import UNFORESEEN, proposal_for
from engine.batch.recipe import Target
from engine.edits import Edits, EditsError, Identity, SavedEdits, State, Uncropped
from engine.errors import PhotoError
from engine.geometry import Crop
from engine.lightroom import Written, write_crop
from engine.lightroom.sidecars import sidecar_path
from engine.photo import Exported, export, is_raw, read_photo
from engine.photo.failures import Refusal, naming
from engine.photo.negative import Negative
from engine.photo.writing import DiskFullError, writing
from engine.recomposer import READ_SIDE, Recomposer

_VERSION = version("recomposer")  # another may suggest other crops
_KEPT = "The crop that was made in Lightroom is kept."
_RETOUCHED = "The copy was changed after it was written, and is left as it is."
_EDITED_RAW = (
    "it has colour edits from Lightroom, which cannot be rendered here: "
    "write its crop as XMP, or ask to render it without them"
)


@dataclass
class Run:
    """What the photos of one run share."""

    recomposer: Recomposer
    plan: Plan
    decisions: Decisions
    proposals: dict[Path, Proposal]
    saved: SavedEdits
    ledger: Ledger
    undoing: Journal[Written]
    bursts: Bursts
    outcomes: dict[Path, Outcome] = field(default_factory=dict)
    stopped_by: PhotoError | None = None

    def deliver(self, item: Item) -> Outcome:
        try:
            with naming(item.path, UNFORESEEN):
                if item.problem:
                    raise Refusal(item.problem)
                results = _Delivery(self, item).results()
        except PhotoError as error:
            results = tuple(self.failure(item, target, error) for target in self.plan.recipe.targets)
        finally:
            self.bursts.framed(item, {})
        self.outcomes[item.path] = Outcome(item.path, results)
        return self.outcomes[item.path]

    def failure(self, item: Item, target: Target, error: PhotoError) -> Result:
        if isinstance(error, DiskFullError | EditsError):  # every other photo would fail alike
            self.stopped_by = error
        return Result(target.name, Status.FAILED, cause_of(error, item.path))


@dataclass(frozen=True)
class _Order:
    """One file that is asked for."""

    target: Target
    output: Path
    choice: Crop | Uncropped | None  # None leaves it to the model
    origin: Origin | None


class _Delivery:
    def __init__(self, run: Run, item: Item) -> None:
        self._run, self._item, self._recipe = run, item, run.plan.recipe
        self._as_xmp = self._recipe.writes_xmp(item.path)
        self._negative = Negative(item.path, expected_reduction(item, self._recipe))
        self._proposal = run.proposals.get(item.path)
        self._analysis: Analysis | None = None
        self._photo, edits = None, Edits()
        if self._proposal:
            edits = run.saved.load(self._proposal.identity)
        elif run.saved.has_edits(item.path):
            self._photo = read_photo(item.path, READ_SIDE)
            edits = run.saved.load(Identity.of(item.path, self._photo))
        self._brief = Brief(item, self._recipe, edits)
        status = item.path.stat()
        self._stamp = status.st_size, status.st_mtime_ns

    def results(self) -> tuple[Result, ...]:
        orders = [self._order(*each) for each in zip(self._recipe.targets, self._item.outputs, strict=True)]
        known = [self._without_work(order) for order in orders]
        if all(known):
            self._hand_on(filter(None, known))
        elif self._proposal:
            crops = {name: pick.crop for name, pick in self._proposal.picks.items()}
            self._run.bursts.framed(self._item, crops if self._brief.is_plain else {}, self._proposal.identity)
        else:
            analysis = self._analysed()
            identity = Identity.of(self._item.path, analysis.photo)
            self._proposal = proposal_for(self._brief, analysis, identity, self._run.bursts)
        return tuple(result or self._made(order) for order, result in zip(orders, known, strict=True))

    def _hand_on(self, results: Iterable[Result]) -> None:
        crops = {result.target: result.crop for result in results if result.crop and not result.borders}
        self._run.bursts.framed(self._item, crops if self._brief.is_plain else {})

    def _order(self, target: Target, output: Path) -> _Order:
        if decision := self._run.decisions.get((self._item.path, target.name)) or self._brief.uncropped(target):
            return _Order(target, output, decision, Origin.USER)
        if settled := self._brief.settled(target):
            return _Order(target, output, *settled)
        if self._proposal:
            pick = self._proposal.picks[target.name]
            return _Order(target, output, pick.crop, pick.origin)
        return _Order(target, output, None, None)

    def _without_work(self, order: _Order) -> Result | None:
        """The result, where no file is to be written."""
        name, ledger = order.target.name, self._run.ledger
        if order.choice is Uncropped.SKIP:
            return Result(name, Status.SKIPPED, "You chose to skip it.")
        if self._as_xmp and order.choice is Uncropped.BORDERS:
            return Result(name, Status.FAILED, "XMP cannot hold borders: export this photo instead")
        if self._item.has_colour_edits and not (self._as_xmp or self._recipe.render_edited_raws):
            return Result(name, Status.FAILED, _EDITED_RAW)
        if not os.path.lexists(order.output):
            return None

        entry, is_sidecar = self._entry(order), order.output.suffix.lower() == ".xmp"
        done = entry.result if entry and self._answers(entry, order) else None
        if entry and ledger.holds(order.output):
            status = Status.KEPT if done and done.status is Status.KEPT else Status.UNCHANGED
            return done and self._as_ordered(replace(done, status=status), order)
        if is_sidecar:  # it is merged into, whoever wrote it
            return None
        if done:
            return replace(done, status=Status.KEPT, reason=_RETOUCHED, output=order.output, doubts=())
        whose = "was changed after it was written" if entry else "was not written from this photo by a batch"
        return Result(name, Status.FAILED, f"{order.output} {whose}, and is not replaced: move it away")

    @staticmethod
    def _as_ordered(done: Result, order: _Order) -> Result:
        """A crop that the user has since accepted is no longer in doubt."""
        if order.origin is Origin.USER and done.status is not Status.KEPT:
            done = replace(done, origin=Origin.USER, doubts=())
        return replace(done, output=order.output)

    def _entry(self, order: _Order) -> Entry | None:
        entry = self._run.ledger.entries.get(order.output)
        return entry if entry and entry.owner and entry.owner.has_become(self._item.owner) else None

    def _answers(self, entry: Entry, order: _Order) -> bool:
        """Whether that file was made from this very original, as it is now asked for."""
        if entry.result is None or entry.basis != self._basis(order):
            return False
        if order.choice is None:
            return entry.wishes == self._wishes(order)
        borders = order.choice is Uncropped.BORDERS
        return (entry.result.crop, entry.result.borders) == (self._brief.frame if borders else order.choice, borders)

    def _basis(self, order: _Order) -> str:
        how = self._recipe.options(order.target, self._brief.frame.pixel_size(self._item.size))
        sidecar = sidecar_path(self._item.path)  # a copy takes over its stars and keywords
        labels = "" if sidecar == order.output else digest_of(sidecar)
        aspect = self._brief.aspect(order.target)
        return _digest(self._stamp, labels, aspect, self._brief.within if self._as_xmp else how)

    def _wishes(self, order: _Order) -> str:
        if order.origin in (Origin.USER, Origin.LIGHTROOM):
            return ""
        brief = self._brief
        return _digest(_VERSION, self._run.recomposer.taste, brief.steering, brief.within, self._recipe.level)

    def _analysed(self) -> Analysis:
        if self._analysis is None:
            # A RAW is analysed from its preview, as in the window.
            shares_decode = not (self._photo or self._as_xmp or is_raw(self._item.path))
            photo = self._negative.photo(READ_SIDE) if shares_decode else self._photo
            self._analysis = self._run.recomposer.analyze(photo or self._item.path)
        return self._analysis

    def _made(self, order: _Order) -> Result:
        try:
            with naming(self._item.path, UNFORESEEN):
                if self._negative.header.upright_size != self._item.size:
                    raise Refusal("the photo was replaced by another while the batch was under way")
                result = self._intended(order)
                with writing(order.output):
                    order.output.parent.mkdir(parents=True, exist_ok=True)
                result = self._write_xmp(order, result) if self._as_xmp else self._write_copy(order, result)
            self._run.ledger.confirm(order.output)
            return result
        except PhotoError as error:
            return self._run.failure(self._item, order.target, error)

    def _intended(self, order: _Order) -> Result:
        assert self._proposal
        pick = self._proposal.picks[order.target.name]
        borders, origin = order.choice is Uncropped.BORDERS, order.origin or pick.origin
        crop = order.choice if isinstance(order.choice, Crop) else self._brief.frame if borders else pick.crop
        return Result(
            order.target.name,
            Status.WRITTEN,
            output=order.output,
            crop=crop,
            borders=borders,
            score=pick.score_of(crop) or self._analysed().score([crop])[0],
            origin=origin,
            doubts=() if origin is Origin.USER else pick.doubts,
        )

    def _write_copy(self, order: _Order, result: Result) -> Result:
        assert result.crop
        options = self._recipe.options(order.target, result.crop.pixel_size(self._item.size))
        borders = self._brief.ratio(order.target) if result.borders else None
        earlier = self._entry(order)

        def wanted(copy: Exported, data: bytes) -> bool:
            nonlocal result
            present, digest = digest_of(order.output), digest_of(data)
            if earlier and present not in ("", earlier.digest):
                raise PhotoError(order.output, "it was changed just now, and is not replaced")
            is_there = earlier and present == digest and not options.keep_date
            status = Status.UNCHANGED if is_there else Status.WRITTEN
            result = replace(result, status=status, size=copy.size, reason=" ".join(copy.notes))
            self._note(order, digest, result)
            return not is_there

        options = replace(options, borders=borders, overwrite=earlier is not None)
        export(self._negative, result.crop, order.output, options, wanted)
        return result

    def _write_xmp(self, order: _Order, result: Result) -> Result:
        item, crop = self._item, result.crop
        assert crop
        is_ours = self._entry(order) is not None and self._run.ledger.holds(order.output)
        # A crop of the user's that a batch wrote gives way to their newer one.
        supersedes = is_ours and result.origin is Origin.USER and order.output.suffix.lower() == ".xmp"

        def told(written: Written) -> Result:
            if not written.kept:
                status = Status.WRITTEN if written.digest else Status.UNCHANGED
                return replace(result, status=status, size=crop.pixel_size(item.size))
            own = self._brief.within
            score = result.score if own == crop else None
            size = own.pixel_size(item.size) if own else None
            return Result(result.target, Status.KEPT, _KEPT, order.output, size, own, False, score, Origin.LIGHTROOM)

        def announce(written: Written) -> None:
            self._run.undoing.add(written)
            self._note(order, written.digest, told(written))

        replaces = self._recipe.replace_crops or self._brief.edits.released or supersedes
        how = {"replace": replaces, "suggested": not self._is_by_hand(order, result), "overwrite": is_ours}
        return told(write_crop(item.path, crop, order.output, announce=announce, **how))

    def _is_by_hand(self, order: _Order, result: Result) -> bool:
        assert self._proposal and result.crop
        if (framing := self._brief.framing(order.target)) and framing.crop == result.crop:
            return framing.state is State.EDITED
        pick = self._proposal.picks[order.target.name]
        return result.origin is Origin.LIGHTROOM or pick.score_of(result.crop) is None

    def _note(self, order: _Order, digest: str, result: Result) -> None:
        place = slot(self._recipe, order.target, self._item.path)
        basis, wishes = self._basis(order), self._wishes(order)
        self._run.ledger.note(
            Entry(order.output, digest, self._item.owner, place, basis, wishes, replace(result, output=None))
        )


def _digest(*parts: object) -> str:
    return digest_of(repr(parts).encode())[:16]
