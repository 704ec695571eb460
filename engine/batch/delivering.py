"""Makes the files of one photo, unless they are there already."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from engine.analysis import Analysis
from engine.batch.brief import Brief
from engine.batch.bursts import Bursts
from engine.batch.history import History, Order
from engine.batch.journal import Journal
from engine.batch.ledger import Ledger
from engine.batch.memory import negative_for
from engine.batch.outcomes import Outcome, Result, Status, cause_of
from engine.batch.planning import Item, Plan
from engine.batch.proposals import Decisions, Origin, Proposal
from engine.batch.proposing import UNFORESEEN, proposal_for
from engine.batch.recipe import Target
from engine.edits import Edits, EditsError, Identity, SavedEdits, State, Uncropped
from engine.errors import PhotoError
from engine.geometry import Crop
from engine.lightroom import Written, write_crop
from engine.photo import Exported, export, is_raw, read_photo
from engine.photo.failures import Refusal, naming
from engine.photo.spares import Spares
from engine.photo.writing import DiskFullError, digest_of, writing
from engine.recomposer import READ_SIDE, Recomposer

_KEPT = "The crop that was made in Lightroom is kept."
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
    spares: Spares = field(default_factory=Spares)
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


class _Delivery:
    def __init__(self, run: Run, item: Item) -> None:
        self._run, self._item, self._recipe = run, item, run.plan.recipe
        self._as_xmp = self._recipe.writes_xmp(item.path)
        self._negative = negative_for(item, self._recipe, run.spares)
        self._proposal = run.proposals.get(item.path)
        self._analysis: Analysis | None = None
        self._photo, edits = None, Edits()
        if self._proposal:
            edits = run.saved.load(self._proposal.identity)
        elif run.saved.has_edits(item.path):
            self._photo = read_photo(item.path, READ_SIDE)
            edits = run.saved.load(Identity.of(item.path, self._photo))
        self._brief = Brief(item, self._recipe, edits)
        self._history = History(run.ledger, self._brief, run.recomposer.taste)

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

    def _order(self, target: Target, output: Path) -> Order:
        if decision := self._run.decisions.get((self._item.path, target.name)) or self._brief.uncropped(target):
            return Order(target, output, decision, Origin.USER)
        if settled := self._brief.settled(target):
            return Order(target, output, *settled)
        if self._proposal:
            pick = self._proposal.picks[target.name]
            return Order(target, output, pick.crop, pick.origin)
        return Order(target, output, None, None)

    def _without_work(self, order: Order) -> Result | None:
        """The result, where no file is to be written."""
        name = order.target.name
        if order.choice is Uncropped.SKIP:
            return Result(name, Status.SKIPPED, "You chose to skip it.")
        if self._as_xmp and order.choice is Uncropped.BORDERS:
            return Result(name, Status.FAILED, "XMP cannot hold borders: export this photo instead")
        if self._item.has_colour_edits and not (self._as_xmp or self._recipe.render_edited_raws):
            return Result(name, Status.FAILED, _EDITED_RAW)
        return self._history.left_for(order)

    def _analysed(self) -> Analysis:
        if self._analysis is None:
            # A RAW is analysed from its preview, as in the window.
            shares_decode = not (self._photo or self._as_xmp or is_raw(self._item.path))
            photo = self._negative.photo(READ_SIDE) if shares_decode else self._photo
            self._analysis = self._run.recomposer.analyze(photo or self._item.path)
        return self._analysis

    def _made(self, order: Order) -> Result:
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

    def _intended(self, order: Order) -> Result:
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

    def _write_copy(self, order: Order, result: Result) -> Result:
        assert result.crop
        options = self._recipe.options(order.target, result.crop.pixel_size(self._item.size))
        borders = self._brief.ratio(order.target) if result.borders else None
        earlier = self._history.entry(order)

        def wanted(copy: Exported, data: bytes) -> bool:
            nonlocal result
            present, digest = digest_of(order.output), digest_of(data)
            if earlier and present not in ("", earlier.digest):
                raise PhotoError(order.output, "it was changed just now, and is not replaced")
            is_there = earlier and present == digest and not options.keep_date
            status = Status.UNCHANGED if is_there else Status.WRITTEN
            result = replace(result, status=status, size=copy.size, reason=" ".join(copy.notes))
            self._history.note(order, digest, result)
            return not is_there

        options = replace(options, borders=borders, overwrite=earlier is not None)
        export(self._negative, result.crop, order.output, options, wanted)
        return result

    def _write_xmp(self, order: Order, result: Result) -> Result:
        item, crop = self._item, result.crop
        assert crop
        is_ours = self._history.entry(order) is not None and self._run.ledger.holds(order.output)
        # A crop of the user's that a batch wrote gives way to their newer one.
        supersedes = is_ours and result.origin is Origin.USER and order.is_sidecar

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
            self._history.note(order, written.digest, told(written))

        replaces = self._recipe.replace_crops or self._brief.edits.released or supersedes
        how = {"replace": replaces, "suggested": not self._is_by_hand(order, result), "overwrite": is_ours}
        return told(write_crop(item.path, crop, order.output, announce=announce, **how))

    def _is_by_hand(self, order: Order, result: Result) -> bool:
        assert self._proposal and result.crop
        if (framing := self._brief.framing(order.target)) and framing.crop == result.crop:
            return framing.state is State.EDITED
        pick = self._proposal.picks[order.target.name]
        return result.origin is Origin.LIGHTROOM or pick.score_of(result.crop) is None
