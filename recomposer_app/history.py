"""One photo's edits, with the way back through them."""

from collections import deque
from dataclasses import dataclass, field

from engine.edits import Edits, Identity

UNDO_DEPTH = 200


@dataclass(frozen=True)
class Step:
    """A change that can be taken back: its name, and the edits on its other side."""

    name: str
    edits: Edits


@dataclass
class History:
    identity: Identity
    edits: Edits
    undo: deque[Step] = field(default_factory=lambda: deque(maxlen=UNDO_DEPTH))
    redo: deque[Step] = field(default_factory=deque)

    def note(self, name: str, before: Edits) -> None:
        self.undo.append(Step(name, before))
        self.redo.clear()
