"""Losses on the verdicts, shared by the teacher and the ranker."""

from torch import Tensor
from torch.nn import functional as F

from engine.models.judge import stretched

_SHARPNESS = 0.05  # in IoU: how fast a candidate stops counting as the chosen crop


def mostly_relative(errors: Tensor, known: Tensor | None = None) -> Tensor:
    """The Huber loss of (b, n) errors. What a photo's crops share counts less: their order matters most."""
    known = errors.new_ones(errors.shape) if known is None else known
    shared = (errors * known).sum(1, keepdim=True) / known.sum(1, keepdim=True).clamp(min=1)
    losses = F.smooth_l1_loss(errors, 0.6 * shared.expand_as(errors), reduction="none")
    return (losses * known).sum() / known.sum().clamp(min=1)


def pair_loss(margins: Tensor, votes: Tensor) -> Tensor:
    """For (n, verdicts) differences between the two crops of n pairs, and the share of votes for the first."""
    rating, preference = margins[:, 0], margins[:, 1]
    return F.binary_cross_entropy_with_logits(preference, votes) + 0.3 * F.binary_cross_entropy_with_logits(
        0.8 * rating, votes
    )


def choice_loss(choice: Tensor, expected: Tensor, overlaps: Tensor) -> Tensor:
    """A listwise loss on (b, n) choice logits, and regression of the expected IoU, from each crop's true IoU."""
    listwise = F.cross_entropy(choice, (overlaps / _SHARPNESS).softmax(1))
    return 0.25 * listwise + 1.2 * mostly_relative(expected - stretched(overlaps))
