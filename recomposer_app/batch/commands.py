"""What the keys of a review do to the photos in the grid. They are the editor's, where it has one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu

from engine import Crop, Size
from engine.edits import Framing, State, Uncropped
from recomposer_app import reframing
from recomposer_app.actions import Actions
from recomposer_app.batch.choice import Choice, Ruling
from recomposer_app.batch.counting import count
from recomposer_app.batch.grid import Grid
from recomposer_app.batch.review import Review, Step
from recomposer_app.crop_menus import add_adjustments
from recomposer_app.editor import SUGGESTIONS


class Commands(QObject):
    said = Signal(str)
    travelled = Signal(object)
    """This Step was undone or redone."""

    def __init__(self, review: Review, grid: Callable[[], Grid], menu: QMenu) -> None:
        """`grid` gives the one in view."""
        super().__init__(menu)
        self.actions = Actions()
        self._review, self._grid = review, grid
        self._copied: Choice | None = None
        add, ready = partial(self.actions.add, menu), lambda: grid().paths

        def has(rank: int) -> bool:
            return bool((choice := grid().current) and rank < len(choice.pick.suggestions))

        def turns() -> bool:
            return bool((choice := grid().current) and not choice.limit)

        for action in (
            add("Accept and Move On", "Return Enter", self._accept, ready, short="Accept"),
            add("Whole Frame with Borders", "0", self._keep_whole, ready, short="Borders"),
            add("Skip", "Del Backspace", self._skip, ready),
        ):
            action.setAutoRepeat(False)  # a key held a moment too long must not decide on photos unseen
        menu.addSeparator()
        for rank in range(SUGGESTIONS):
            add(f"Take Suggestion {rank + 1}", str(rank + 1), partial(self._take, rank), partial(has, rank))
        add("Reset the Crop", "Ctrl+Alt+R", self._reset, ready)
        menu.addSeparator()
        add_adjustments(self.actions, menu, self._reframe, ready, turns)
        menu.addSeparator()
        add("Select All", "Ctrl+A", lambda: grid().selectAll(), ready)
        add("Copy Crop", "Ctrl+C Ctrl+Shift+C", self._copy, ready, short="Copy crop")
        add("Paste Crop to Selected", "Ctrl+V Ctrl+Shift+V", self._paste, lambda: self._copied, short="Paste")
        add("Undo", "Ctrl+Z", partial(self._travel, review.undo), lambda: review.done)
        add("Redo", "Ctrl+Shift+Z Ctrl+Y", partial(self._travel, review.redo), lambda: review.undone)

    def adjust(self, crop: Crop, name: str, *, merge: bool = False) -> None:
        """Make this the current photo's crop, unless it has not moved."""
        if (choice := self._grid().current) and not reframing.same(crop, choice.crop):
            self._frame(choice, Framing(crop, State.EDITED), name, merge=merge)

    def _frame(self, choice: Choice, framing: Framing, name: str, *, merge: bool = False) -> None:
        if choice.is_fixed:
            self.said.emit("XMP holds one crop, and yours stays. To replace it, say so in the set-up.")
        else:
            self._review.decide(name, [choice.path], self._grid().target, lambda _: Ruling(framing), merge=merge)

    def _decide(self, name: str, rule: Callable[[Choice], Ruling]) -> None:
        self._review.decide(name, self._grid().selection, self._grid().target, rule)

    def _decide_and_move_on(self, name: str, rule: Callable[[Choice], Ruling]) -> None:
        grid = self._grid()
        self._decide(name, rule)
        if (row := grid.paths.index(grid.selection[-1]) + 1) == len(grid.paths):
            self.said.emit("This is the last photo at this aspect.")
        grid.go_to(row)

    def _accept(self) -> None:
        self._decide_and_move_on("Accept", Choice.accepted)

    def _skip(self) -> None:
        self._toggle("Skip", Uncropped.SKIP)

    def _keep_whole(self) -> None:
        if any(map(self._review.plan.recipe.writes_xmp, self._grid().selection)):
            self.said.emit("XMP cannot hold borders. They need cropped copies: choose those in the set-up.")
        else:
            self._toggle("Borders", Uncropped.BORDERS)

    def _toggle(self, name: str, uncropped: Uncropped) -> None:
        """A second press brings the crop back."""
        grid = self._grid()
        if all(self._review.choice(path, grid.target).ruling.uncropped is uncropped for path in grid.selection):
            self._decide(name, lambda choice: Ruling(choice.ruling.framing))
        else:
            decide = self._decide_and_move_on if uncropped is Uncropped.SKIP else self._decide
            decide(name, lambda choice: Ruling(choice.ruling.framing, uncropped))

    def _take(self, rank: int) -> None:
        if choice := self._grid().current:
            self._frame(choice, Framing(choice.pick.suggestions[rank].crop, State.ACCEPTED), "Suggestion")

    def _reset(self) -> None:
        self._decide("Reset", lambda _: Ruling())

    def _reframe(self, change: Callable[[Crop, Size], Crop], name: str) -> None:
        if choice := self._grid().current:
            self.adjust(reframing.confined(choice.limit, choice.crop, choice.size, change), name, merge=True)

    def _copy(self) -> None:
        self._copied = self._grid().current
        self.actions.refresh()
        self.said.emit("Copied. Select the photos that are to have this crop, and paste.")

    def _paste(self) -> None:
        model, spared = self._copied, []
        assert model

        def rule(choice: Choice) -> Ruling:
            if choice.path == model.path and choice.pick is model.pick:
                return choice.ruling
            if choice.is_fixed or (choice.is_by_hand and not model.is_by_hand):
                spared.append(choice)
                return choice.ruling
            # Not EDITED: one correction must not count many times over in a taste.
            return Ruling(Framing(choice.crop_like(model), State.ACCEPTED, done=True))

        self._decide("Paste", rule)
        if spared:
            self.said.emit(f"Kept your own crop on {count(len(spared), 'photo')}, in place of the copied one.")

    def _travel(self, travel: Callable[[], Step]) -> None:
        self.travelled.emit(travel())
