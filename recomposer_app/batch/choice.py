"""One photo at one aspect: what was proposed, and what the user has made of it."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from engine import Crop, Size, aspect_ratio, largest_crop
from engine.batch import Decision, Origin, Pick, Proposal
from engine.edits import Edits, Framing, State, Uncropped, shape
from recomposer_app import reframing


@dataclass(frozen=True)
class Ruling:
    """The part of a photo's saved edits that a review changes. Empty, it leaves the proposal standing."""

    framing: Framing | None = None
    uncropped: Uncropped | None = None


@dataclass(frozen=True)
class Choice:
    proposal: Proposal
    pick: Pick
    edits: Edits
    as_xmp: bool = False

    @property
    def is_fixed(self) -> bool:
        """Whether the crop made in Lightroom stays, whatever its aspect: XMP has no room for a second one."""
        return self.as_xmp and self.proposal.within is not None

    @property
    def path(self) -> Path:
        return self.proposal.path

    @property
    def size(self) -> Size:
        return self.proposal.size

    @property
    def ratio(self) -> float | None:
        return aspect_ratio(self.pick.aspect, self.size)

    @cached_property
    def ruling(self) -> Ruling:
        key = shape(self.pick.aspect, self.size)
        framing = self.edits.framings.get(key)
        return Ruling(framing if framing and framing.is_users else None, self.edits.uncropped.get(key))

    @property
    def crop(self) -> Crop:
        if self.is_fixed and self.proposal.within:
            return self.proposal.within
        if framing := self.ruling.framing:
            return framing.crop
        was_taken_back = self.pick.origin is Origin.USER
        return self.pick.suggestions[0].crop if was_taken_back else self.pick.crop

    @property
    def is_by_hand(self) -> bool:
        framing = self.ruling.framing
        if framing and framing.state is State.EDITED:
            return True
        return self.pick.origin is Origin.LIGHTROOM and self.crop == self.pick.crop

    @property
    def limit(self) -> Crop | None:
        """The crop made in Lightroom, which this one stays inside."""
        within = self.proposal.within
        return within if within and reframing.lies_in(within, self.crop, self.size) else None

    @property
    def doubts(self) -> tuple[str, ...]:
        """Any decision settles them."""
        return self.pick.doubts if self.ruling == Ruling() else ()

    @property
    def decision(self) -> Decision | None:
        """None where the proposal stands."""
        pick, ruling = self.pick, self.ruling
        stands = ruling == Ruling() and pick.origin is not Origin.USER and not pick.uncropped
        return ruling.uncropped or (None if stands or self.is_fixed else self.crop)

    @property
    def words(self) -> str:
        match self.ruling:
            case Ruling(uncropped=Uncropped.SKIP):
                return "Skipped"
            case Ruling(uncropped=Uncropped.BORDERS):
                return "Whole frame, with borders"
            case _ if self.is_fixed:
                return "Your Lightroom crop stays"
            case Ruling(Framing(state=State.EDITED, done=done)):
                return "Your crop, accepted" if done else "Your crop"
            case Ruling(Framing(done=done)):
                return "Accepted" if done else "Chosen by you"
        origins = {Origin.BURST: "Framed like its burst", Origin.LIGHTROOM: "Your Lightroom crop"}
        return " ".join(self.doubts) or origins.get(self.pick.origin, "Suggested")

    def accepted(self) -> Ruling:
        ruling = self.ruling
        return (
            ruling if ruling.uncropped or self.is_fixed else Ruling((ruling.framing or Framing(self.crop)).accepted())
        )

    def edits_with(self, ruling: Ruling) -> Edits:
        """The editor then opens the photo at this aspect."""
        key = shape(self.pick.aspect, self.size)
        framings = {other: framing for other, framing in self.edits.framings.items() if other != key}
        if ruling.framing:
            framings[key] = ruling.framing
        return replace(self.edits, aspect=self.pick.aspect, framings=framings).left_uncropped(key, ruling.uncropped)

    def crop_like(self, model: "Choice") -> Crop:
        """Another photo's crop, for this one: as tight and in the same place, whatever their shapes."""
        crop, within = model.crop, self.proposal.within
        has_ratio = not self.ratio or math.isclose(self.ratio, crop.ratio(self.size), rel_tol=1e-9)
        if has_ratio and crop.is_inside(self.size) and (not within or reframing.lies_in(within, crop, self.size)):
            return crop
        share = crop.width / largest_crop(crop.ratio(model.size), model.size, crop.angle).width

        def placed(_: Crop, size: Size) -> Crop:
            largest = largest_crop(self.ratio or crop.ratio(model.size), size, 0.0 if within else crop.angle)
            (x, y), dx, dy = crop.centre, largest.width * share / 2, largest.height * share / 2
            return Crop(x - dx, y - dy, x + dx, y + dy, largest.angle).fitted(size)

        return reframing.confined(within, within or crop, self.size, placed)
