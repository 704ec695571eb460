"""Figures and their targets, as Markdown."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

_RELATIONS = {"≤": operator.le, "≥": operator.ge}
Target = tuple[Literal["≤", "≥"], float]
Cells = Sequence[str]
NOTHING = "–"


@dataclass(frozen=True)
class Table:
    heading: Cells
    rows: Sequence[Cells]


def markdown(table: Table) -> str:
    lines = (table.heading, ["---"] * len(table.heading), *table.rows)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def figure(value: float | None, unit: str = "ms") -> str:
    if value is None:
        return NOTHING
    return f"{value:,.{0 if abs(value) >= 100 else 1}f} {unit}" if unit else f"{value:.3f}"


def judged(title: str, *rows: Cells) -> list[Table]:
    return [Table((title, "Ours", "Yardstick", "Ratio", "Target", ""), rows)]


def cost(name: str, ours: float, yardstick: float, target: Target | None = None, unit: str = "ms") -> Cells:
    """A row whose ratio is ours over the yardstick."""
    ratio = ours / yardstick
    return name, figure(ours, unit), figure(yardstick, unit), f"{ratio:.2f} ×", *_verdict(ratio, target, "×")


def speed(name: str, ours: float, yardstick: float, target: Target | None = None) -> Cells:
    """A row whose ratio is the yardstick's time over ours."""
    ratio = yardstick / ours
    return name, figure(ours), figure(yardstick), f"{ratio:.2f} × as fast", *_verdict(ratio, target, "× as fast")


def alone(name: str, ours: float, target: Target | None = None, unit: str = "ms") -> Cells:
    return name, figure(ours, unit), NOTHING, NOTHING, *_verdict(ours, target, unit)


def _verdict(value: float, target: Target | None, unit: str) -> Cells:
    if not target:
        return NOTHING, NOTHING
    relation, limit = target
    return f"{relation} {limit:.4g} {unit}".strip(), "met" if _RELATIONS[relation](value, limit) else "**missed**"
