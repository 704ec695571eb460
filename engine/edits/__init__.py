"""What the user has decided about each photo, and where that is kept."""

from engine.edits import aspects
from engine.edits.aspects import shape
from engine.edits.decisions import Edits, Framing, Identity, State, Uncropped
from engine.edits.saved import EditsError, SavedEdits, data_folder

__all__ = [
    "Edits",
    "EditsError",
    "Framing",
    "Identity",
    "SavedEdits",
    "State",
    "Uncropped",
    "aspects",
    "data_folder",
    "shape",
]
