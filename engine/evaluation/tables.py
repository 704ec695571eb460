"""What the evaluation commands share: their arguments, and the Markdown table that they print."""

from pathlib import Path

import click

Figures = dict[str, float]
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
split_option = click.option(
    "--split", type=click.Choice(["validation", "test"]), default="validation", show_default=True
)


def table(columns: dict[str, Figures]) -> str:
    names = dict.fromkeys(name for figures in columns.values() for name in figures)
    rows = [["Figure", *columns], ["---"] * (len(columns) + 1)]
    rows += [[name, *(f"{each[name]:.3f}" if name in each else "" for each in columns.values())] for name in names]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
