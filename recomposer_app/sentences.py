"""What there is to say about the crop in view."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from engine import WHOLE, Crop, Steering
from engine.edits import Uncropped, shape
from recomposer_app.editor import Editor
from recomposer_app.session import Session

_IN_A_BATCH = {Uncropped.BORDERS: "keeps the whole frame, with borders", Uncropped.SKIP: "skips this photo"}


@dataclass(frozen=True)
class Sentence:
    text: str
    place: Crop | None = None
    tone: Literal["plain", "good", "warning", "muted"] = "plain"


def state_of(session: Session, path: Path) -> str:
    """How far the work on a photo's crop has come."""
    framing = session.framing_of(path)
    if framing and framing.done:
        return "Accepted"
    if session.is_from_xmp(path):
        return "From XMP"
    return "Edited" if framing and framing.is_users else "Suggested"


def sentences(editor: Editor) -> list[Sentence]:
    study, session, suggestion = editor.study, editor.session, editor.suggestion
    if not (study and editor.settled):
        return []
    best = editor.ranking.suggestions[0] if editor.ranking and editor.ranking.suggestions else None
    said = []
    if best and best.as_shot and session.steering == Steering():
        said.append(Sentence("Well framed as shot: best left alone.", tone="good"))
    if uncropped := session.history.edits.uncropped.get(shape(session.aspect, session.size)):
        said.append(Sentence(f"At this aspect a batch {_IN_A_BATCH[uncropped]}, until you set a crop.", tone="muted"))
    if suggestion:
        said += [
            Sentence(str(each), None if each.place == WHOLE else each.place, "warning") for each in suggestion.warnings
        ]
    elif best and session.steering != Steering():
        said.append(Sentence("Your own crop is kept. Take a suggestion to follow the steering.", tone="muted"))
        said += [Sentence(f"Suggestion 1: {wish}", tone="warning") for wish in best.unmet]
    reasons = suggestion.reasons if suggestion else study.analysis.reasons(session.framing.crop)
    return said + [Sentence(str(reason), reason.place) for reason in reasons]
