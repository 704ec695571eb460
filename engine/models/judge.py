"""The head that turns what was pooled around a crop into verdicts on it. Teacher and ranker both end in one."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

VERDICTS = ("rating", "preference", "fit", "agreement")
"""What is predicted of a crop.

rating: its rating from 1 to 5, less 3. preference: a logit, whose differences predict people's votes on pairs.
fit: its expected IoU with the crop that a person would choose at this aspect. agreement: the same at any aspect.
Both IoUs are stored as `stretched` gives them.
"""
_GEOMETRY = 14


def stretched(overlap: Tensor) -> Tensor:
    """An IoU on about the scale of the other verdicts."""
    return 5 * (overlap - 0.6)


def blend(verdicts: Tensor) -> Tensor:
    """One score from 1 to 5 for (..., verdicts). The weights were chosen on the validation splits.

    Agreement counts only near a person's likely choice: elsewhere it merely favours large crops. Fit adds nothing
    that the others lack, and serves in training alone.
    """
    rating, preference, _, agreement = verdicts.unbind(-1)
    return 2.85 + 0.62 * (rating + 0.4 * preference + 3 * F.softplus(agreement - 0.5, beta=4))


def geometry(boxes: Tensor, ratios: Tensor) -> Tensor:
    """(b, n, 14) description of (b, n, 4) crops of photos whose width over height is `ratios`, (b,)."""
    margins = torch.cat([boxes[..., :2], 1 - boxes[..., 2:]], dim=-1)
    sides = boxes[..., 2:] - boxes[..., :2]
    width, height = sides[..., :1], sides[..., 1:]
    stretch = (width / height).log()
    shapes = torch.cat([stretch, stretch + ratios.log()[:, None, None]], dim=-1).clamp(-1.5, 1.5)
    near_border = (-margins.clamp(min=0) / 0.04).exp()
    return torch.cat(
        [4 * margins, near_border, 3 * sides - 2, 3 * width * height - 2, shapes, shapes[..., 1:].abs()],
        dim=-1,
    )


class Judge(nn.Module):
    def __init__(self, inputs: int, outputs: int, width: int = 96, dropout: float = 0.0) -> None:
        super().__init__()
        self.content = nn.Linear(inputs, width)
        self.geometry = nn.Linear(_GEOMETRY, width)
        self.verdicts = nn.Sequential(
            nn.SiLU(), nn.Dropout(dropout), nn.Linear(width, width), nn.SiLU(), nn.Linear(width, outputs)
        )

    def forward(self, pooled: Tensor, boxes: Tensor, ratios: Tensor) -> Tensor:
        """(b, n, inputs) to (b, n, outputs)."""
        return self.verdicts(self.content(pooled) / 2 + self.geometry(geometry(boxes, ratios)))
