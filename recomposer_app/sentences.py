"""What there is to say about the crop in view."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from engine import WHOLE, Crop, Steering
from engine.edits import Uncropped
from recomposer_app.editor import Editor
from recomposer_app.session import Session

_UNCROPPED = {Uncropped.BORDERS: "With borders", Uncropped.SKIP: "Skipped"}


@dataclass(frozen=True)
class Sentence:
    text: str
    place: Crop | None = None
    tone: Literal["plain", "good", "warning", "muted"] = "plain"


def state_of(session: Session, path: Path) -> str:
    """How far the work on a photo's crop has come."""
    if uncropped := session.photos.uncropped_of(path):
        return _UNCROPPED[uncropped]
    framing = session.photos.framing_of(path)
    if framing and framing.done:
        return "Accepted"
    if session.photos.is_from_xmp(path):
        return "From XMP"
    return "Edited" if framing and framing.is_users else "Suggested"


def on_the_lightroom_crop(session: Session, path: Path) -> str:
    """How the crop in the photo's XMP bears on the one in view."""
    if not session.photos.settings_of(path).bounds:
        return ""
    if session.history.edits.released:
        return "The Lightroom crop is released: crops may use the whole photo."
    if not session.enclosure:
        return ""
    if session.photos.is_from_xmp(path):
        return "This is the Lightroom crop. Other aspects stay inside it."
    return f"{'Crops' if session.limit else 'Suggestions'} stay inside the dashed Lightroom crop, at its angle."


def on_the_review(session: Session, path: Path) -> str:
    """What a batch does in place of the crop in view."""
    match session.photos.uncropped_of(path):
        case Uncropped.SKIP:
            return "At this aspect, batches skip this photo."
        case Uncropped.BORDERS:
            return "At this aspect, batches keep the whole frame, with borders."
    return ""


def sentences(editor: Editor) -> list[Sentence]:
    study, session, suggestion = editor.study, editor.session, editor.suggestion
    if not (study and editor.settled):
        return []
    best = editor.ranking.suggestions[0] if editor.ranking and editor.ranking.suggestions else None
    said = []
    if best and best.as_shot and session.steering == Steering():
        said.append(Sentence("Well framed as shot: best left alone.", tone="good"))
    if suggestion:
        said += [
            Sentence(str(each), None if each.place == WHOLE else each.place, "warning") for each in suggestion.warnings
        ]
    elif best and session.steering != Steering():
        said.append(Sentence("Your own crop is kept. Take a suggestion to follow the steering.", tone="muted"))
        said += [Sentence(f"Suggestion 1: {wish}", tone="warning") for wish in best.unmet]
    reasons = suggestion.reasons if suggestion else study.analysis.reasons(session.framing.crop, session.limit)
    return said + [Sentence(str(reason), reason.place) for reason in reasons]
