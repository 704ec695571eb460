"""A whole shoot: `plan` it, `propose` crops if they are to be reviewed, and `run_batch`."""

from engine.batch.control import Control
from engine.batch.names import NAME_FIELDS
from engine.batch.outcomes import BatchError, Outcome, Result, Status
from engine.batch.planning import Item, Plan, default_out, plan
from engine.batch.presets import (
    BUILT_IN,
    PresetError,
    delete_preset,
    has_preset,
    list_presets,
    load_preset,
    save_preset,
)
from engine.batch.proposals import Decision, Decisions, Failure, Origin, Pick, Proposal, Scored
from engine.batch.proposing import propose
from engine.batch.recipe import FORMATS, Recipe, Target
from engine.batch.report import last_report
from engine.batch.running import run_batch
from engine.batch.undoing import Undone, can_undo_xmp, undo_xmp

__all__ = [
    "BUILT_IN",
    "FORMATS",
    "NAME_FIELDS",
    "BatchError",
    "Control",
    "Decision",
    "Decisions",
    "Failure",
    "Item",
    "Origin",
    "Outcome",
    "Pick",
    "Plan",
    "PresetError",
    "Proposal",
    "Recipe",
    "Result",
    "Scored",
    "Status",
    "Target",
    "Undone",
    "can_undo_xmp",
    "default_out",
    "delete_preset",
    "has_preset",
    "last_report",
    "list_presets",
    "load_preset",
    "plan",
    "propose",
    "run_batch",
    "save_preset",
    "undo_xmp",
]
