"""RoI Align (He et al. 2017) and RoD Align (Zeng et al. 2019) for many crops at once.

The sum of a bilinear map over a box separates into rows and columns, so each is two small matrix products, and
exact where sampling would be approximate.
"""

import torch
from torch import Tensor

BINS = 9
"""Along each axis: all before the crop, a band just outside, a band just inside, the thirds, and back out."""
THIRDS = slice(3, 6)
BAND = 0.06  # of the photo: about one cell of the feature map


def running_weights(positions: Tensor, cells: int) -> Tensor:
    """(..., cells): each cell's weight in the integral of a bilinear row from 0 to each position, in fractions."""
    x = positions[..., None] * cells
    past_centre = x - (torch.arange(cells - 1, device=x.device) + 0.5)
    rising = past_centre.clamp(0, 1)
    ramps = torch.cat([x, rising * (past_centre - rising / 2), torch.zeros_like(x)], dim=-1)
    return (ramps[..., :-1] - ramps[..., 1:]) / cells


def bin_weights(start: Tensor, end: Tensor, cells: int) -> Tensor:
    """(b, n, BINS, cells) for crops that run from `start` to `end`, both (b, n).

    The thirds are means. The other bins are sums over a fixed extent, so they fade as the crop nears the border.
    """
    third, zero = (end - start) / 3, torch.zeros_like(start)
    band = zero + BAND
    edges = [
        zero,
        start - band,
        start,
        start + band,
        start + third,
        end - third,
        end - band,
        end,
        end + band,
        zero + 1,
    ]
    running = running_weights(torch.stack(edges, dim=-1).clamp(0, 1), cells)
    sums = torch.zeros(BINS, len(edges), device=start.device)
    for row, (first, last) in enumerate([(0, 2), (1, 2), (2, 3), (2, 4), (4, 5), (5, 7), (6, 7), (7, 8), (7, 9)]):
        sums[row, first], sums[row, last] = -1, 1
    extents = torch.stack([zero + 0.25, band, band, third, third, third, band, band, zero + 0.25], dim=-1)
    return (sums @ running) / extents[..., None]


def pool(maps: Tensor, boxes: Tensor) -> Tensor:
    """Pool (b, h, w, c) maps around (b, n, 4) crops into (b, n, BINS, BINS, c), rows first.

    [THIRDS, THIRDS] is the region of interest; the two outermost rings are the region of discard.
    """
    batch, height, width, channels = maps.shape
    rows = bin_weights(boxes[..., 1], boxes[..., 3], height)
    columns = bin_weights(boxes[..., 0], boxes[..., 2], width)
    strips = (rows.flatten(1, 2) @ maps.flatten(2)).reshape(batch, -1, BINS, width, channels)
    return columns[:, :, None] @ strips
