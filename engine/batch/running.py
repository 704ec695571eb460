"""The one function behind the batch window and `recomposer batch`."""

from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from functools import partial
from itertools import takewhile

from engine.batch.bursts import Bursts
from engine.batch.control import Control
from engine.batch.delivering import Run
from engine.batch.ledger import Ledger
from engine.batch.memory import memory_to_deliver, stop_hoarding
from engine.batch.outcomes import BatchError, Outcome, stopping
from engine.batch.planning import Plan
from engine.batch.pool import MEMORY, in_order
from engine.batch.proposals import Decisions, Proposal
from engine.batch.proposing import recomposer_for
from engine.batch.report import write_report
from engine.batch.undoing import close_run, open_run
from engine.edits import SavedEdits
from engine.errors import PhotoError
from engine.photo import is_raw
from engine.recomposer import Recomposer


def run_batch(
    recomposer: Recomposer,
    plan: Plan,
    decisions: Decisions | None = None,
    control: Control | None = None,
    proposals: Iterable[Proposal] = (),
) -> Generator[Outcome, None, None]:
    """Write what is left of a plan, and a report. Gives an outcome for each item in turn, until cancelled.

    A crop is the one in `decisions`, else the user's saved one, else the one in `proposals`, else the model's.
    A bad photo fails alone. What stops the whole run, such as a full disk, raises `BatchError`.
    """
    if not plan.items:
        return
    recomposer, reviewed = recomposer_for(recomposer, plan), {proposal.path: proposal for proposal in proposals}
    memory = partial(memory_to_deliver, plan.recipe)
    if any(is_raw(item.path) and memory(item) > MEMORY for item in plan.items):
        stop_hoarding()
    with stopping(), Ledger.held(plan.out) as ledger, closing(SavedEdits()) as saved:
        run = Run(recomposer, plan, decisions or {}, reviewed, saved, ledger, open_run(plan.out), Bursts(plan.items))
        write_report(plan, run.outcomes, ledger)  # or a kill would leave the last run's, which tells of success
        try:
            left = takewhile(lambda _: not run.stopped_by, plan.items)
            yield from in_order(run.deliver, left, memory, control or Control())
            if run.stopped_by:
                raise run.stopped_by
        except BaseException:
            with suppress(PhotoError, BatchError):
                write_report(plan, run.outcomes, ledger)
            raise
        write_report(plan, run.outcomes, ledger)
        if len(run.outcomes) == len(plan.items):
            close_run(plan.out)
