"""The head that turns what was pooled around a crop into verdicts on it. Teacher and ranker both end in one."""

import torch
from torch import Tensor, nn

_GEOMETRY = 14


def geometry(boxes: Tensor, ratios: Tensor) -> Tensor:
    """(b, n, 14) description of (b, n, 4) crops of photos whose width over height is `ratios`, (b,)."""
    margins = torch.cat([boxes[..., :2], 1 - boxes[..., 2:]], dim=-1)
    sides = boxes[..., 2:] - boxes[..., :2]
    width, height = sides[..., :1], sides[..., 1:]
    stretch = (width / height).log()
    shapes = torch.cat([stretch, stretch + ratios.log()[:, None, None]], dim=-1).clamp(-1.5, 1.5)
    near_border = (-margins.clamp(min=0) / 0.04).exp()
    return torch.cat([4 * margins, near_border, 3 * sides - 2, 3 * width * height - 2, shapes, shapes[..., 1:].abs()], dim=-1)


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
