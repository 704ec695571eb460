"""Chooses each photo's crops: the user's own where there are any, and else the model's."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial

from engine.analysis import Analysis
from engine.batch.brief import Brief
from engine.batch.bursts import Bursts, framed_like
from engine.batch.control import Control
from engine.batch.doubts import doubts_about
from engine.batch.memory import memory_to_read
from engine.batch.outcomes import cause_of, stopping
from engine.batch.planning import Item, Plan
from engine.batch.pool import in_order
from engine.batch.proposals import Failure, Origin, Pick, Proposal, Scored
from engine.batch.recipe import Recipe, Target
from engine.edits import EditsError, Identity, SavedEdits
from engine.errors import PhotoError
from engine.geometry import Crop
from engine.photo.failures import naming
from engine.recomposer import Recomposer

UNFORESEEN = "it could not be cropped"


def propose(recomposer: Recomposer, plan: Plan, control: Control | None = None) -> Iterator[Proposal | Failure]:
    """One for each item of the plan, in its order. Nothing is written."""
    with stopping(), closing(SavedEdits()) as saved:
        work = partial(_propose, recomposer_for(recomposer, plan), plan.recipe, saved, Bursts(plan.items))
        yield from in_order(work, plan.items, memory_to_read, control or Control())


def recomposer_for(recomposer: Recomposer, plan: Plan) -> Recomposer:
    """With the recipe's taste, if it names one."""
    recomposer.warm_up()
    return recomposer.for_batch().with_taste(plan.recipe.taste or recomposer.taste)


def _propose(
    recomposer: Recomposer, recipe: Recipe, saved: SavedEdits, bursts: Bursts, item: Item
) -> Proposal | Failure:
    if item.problem:
        return Failure(item.path, item.problem)
    try:
        with naming(item.path, UNFORESEEN):
            analysis = recomposer.analyze(item.path)
            identity = Identity.of(item.path, analysis.photo)
            return proposal_for(Brief(item, recipe, saved.load(identity)), analysis, identity, bursts)
    except EditsError:
        raise
    except PhotoError as error:
        return Failure(item.path, cause_of(error, item.path))
    finally:
        bursts.framed(item, {})


def proposal_for(brief: Brief, analysis: Analysis, identity: Identity, bursts: Bursts) -> Proposal:
    item, recipe = brief.item, brief.recipe
    before = bursts.crops_before(item, identity)
    picks = {target.name: _pick(brief, target, analysis, before.get(target.name)) for target in recipe.targets}
    bursts.framed(item, {name: pick.crop for name, pick in picks.items() if brief.is_plain}, identity)
    return Proposal(item.path, identity, picks, brief.within)


def _pick(brief: Brief, target: Target, analysis: Analysis, before: Crop | None) -> Pick:
    aspect, steering, within = brief.aspect(target), brief.steering, brief.within
    angle = (analysis.tilt or 0.0) if brief.recipe.level and not within else 0.0
    suggestions = analysis.suggest(aspect, steering=steering, angle=angle, within=within)
    best = suggestions[0]
    crop, origin = brief.settled(target) or (best.crop, Origin.SUGGESTED)
    may_follow = origin is Origin.SUGGESTED and brief.is_plain and before and brief.has_shape(before, target)
    if before and may_follow and (alike := framed_like(before, best.crop, analysis, steering, within)):
        crop, origin = alike, Origin.BURST

    uncropped, doubts = brief.uncropped(target), list[tuple[int, str]]()
    if origin in (Origin.SUGGESTED, Origin.BURST) and not uncropped:
        writes_xmp = brief.recipe.writes_xmp(brief.item.path)
        options = None if writes_xmp else brief.recipe.options(target, crop.pixel_size(analysis.size))
        doubts = doubts_about(crop, suggestions, analysis.size, options, in_burst=origin is Origin.BURST)
    score = best.score if crop == best.crop else analysis.score([crop])[0]
    scored = tuple(Scored(suggestion.crop, suggestion.score) for suggestion in suggestions)
    gravity = max((each for each, _ in doubts), default=0)
    return Pick(aspect, crop, score, origin, scored, tuple(words for _, words in doubts), uncropped, gravity)
