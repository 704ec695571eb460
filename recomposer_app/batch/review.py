"""The proposals of a batch, the decisions on them, and undo. No widget and no thread lives here.

Decisions are kept nowhere but in the editor's session, which saves them. So the two windows cannot disagree.
"""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from engine.batch import Decisions, Failure, Origin, Plan, Proposal
from recomposer_app.batch.choice import Choice, Ruling
from recomposer_app.history import UNDO_DEPTH
from recomposer_app.session import Session


@dataclass(frozen=True)
class Step:
    name: str
    target: str
    changes: dict[Path, tuple[Ruling, Ruling]]
    """Before and after."""


class Review(QObject):
    """A `target` is the name of one of the recipe's aspects."""

    arrived = Signal(object)
    """A Proposal or a Failure."""
    changed = Signal()

    def __init__(self, plan: Plan, session: Session, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.plan, self._session = plan, session
        self.targets = [target.name for target in plan.recipe.targets]
        self.proposals: dict[Path, Proposal] = {}
        self.failures: list[Failure] = []
        self.doubtful: dict[str, set[Path]] = {target: set() for target in self.targets}
        """Those that still wait for a decision."""
        self.done: deque[Step] = deque(maxlen=UNDO_DEPTH)
        self.undone: deque[Step] = deque()
        session.changed.connect(self._follow_editor)

    def add(self, found: Proposal | Failure) -> None:
        if isinstance(found, Failure):
            self.failures.append(found)
        else:
            self.proposals[found.path] = found
            self._recheck(found.path, self.targets)
        self.arrived.emit(found)

    def choice(self, path: Path, target: str) -> Choice:
        proposal, as_xmp = self.proposals[path], self.plan.recipe.writes_xmp(path)
        return Choice(proposal, proposal.picks[target], self._session.photos.edits_of(proposal.identity), as_xmp)

    def decisions(self) -> Decisions:
        paths = [path for path, proposal in self.proposals.items() if self._may_differ(proposal)]
        choices = {(path, target): self.choice(path, target) for path in paths for target in self.targets}
        return {key: decision for key, choice in choices.items() if (decision := choice.decision)}

    def decide(
        self, name: str, paths: Iterable[Path], target: str, rule: Callable[[Choice], Ruling], *, merge: bool = False
    ) -> None:
        """One step of undo. With `merge`, a run of like steps on the same photos is undone as one."""
        choices = (self.choice(path, target) for path in paths)
        changes = {one.path: (one.ruling, after) for one in choices if (after := rule(one)) != one.ruling}
        if not changes:
            return
        step, last = Step(name, target, changes), self.done[-1] if self.done and not self.undone else None
        if merge and last and (last.name, last.target, last.changes.keys()) == (name, target, changes.keys()):
            merged = {path: (last.changes[path][0], after) for path, (_, after) in changes.items()}
            self.done[-1] = replace(step, changes=merged)
        else:
            self.done.append(step)
        self.undone.clear()
        self._apply(step)

    def undo(self) -> Step:
        return self._travel(self.done, self.undone)

    def redo(self) -> Step:
        return self._travel(self.undone, self.done)

    def _may_differ(self, proposal: Proposal) -> bool:
        was_decided = any(pick.origin is Origin.USER or pick.uncropped for pick in proposal.picks.values())
        return was_decided or self._session.photos.edits_of(proposal.identity).decided

    def _recheck(self, path: Path, targets: list[str]) -> None:
        for target in targets:
            if self.proposals[path].picks[target].doubts and self.choice(path, target).doubts:
                self.doubtful[target].add(path)
            else:
                self.doubtful[target].discard(path)

    def _follow_editor(self) -> None:
        if (path := self._session.path) and path in self.proposals:
            self._recheck(path, self.targets)
        self.changed.emit()

    def _travel(self, source: deque[Step], destination: deque[Step]) -> Step:
        step = source.pop()
        destination.append(back := replace(step, changes={path: (b, a) for path, (a, b) in step.changes.items()}))
        self._apply(back)
        return back

    def _apply(self, step: Step) -> None:
        edits = {}
        for path, (before, after) in step.changes.items():
            choice = self.choice(path, step.target)
            if choice.ruling == before:  # or else it was changed in the editor since, and that stays
                edits[choice.proposal.identity] = choice.edits_with(after)
        self._session.put(edits, step.name)
        for path in step.changes:
            self._recheck(path, self.targets)  # two aspects may come to the same shape
        self.changed.emit()
