"""`python -m engine.evaluation.taste DATA`: how well simulated photographers are learned, as a Markdown table."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from engine import Analysis, Crop, Recomposer
from engine.evaluation.tables import FOLDER, split_option
from engine.evaluation.taste_styles import STYLES, at_random
from engine.geometry import iou
from engine.taste import Taste
from engine.taste.examples import Example
from engine.taste.judging import judged
from engine.training.datasets import Row, read_index

Photographer = Callable[[Crop, np.random.Generator], Crop]
"""Makes their own crop from the one that a person chose."""
_LEARNED_FROM = 50
_PHOTOGRAPHERS: dict[str, tuple[Photographer, Photographer]] = {
    **{name: (style, style) for name, style in STYLES.items()},
    "random, against people's crops": (at_random, lambda chosen, _: chosen),
}
"""Whose crops are learned from, and whose are then to be matched."""


def learn_from(
    photos: list[tuple[Analysis, Example]], photographer: Photographer, random: np.random.Generator
) -> Taste:
    """A style keeps the person's aspect, so one survey of each photo serves them all."""
    examples = []
    for burst, (analysis, example) in enumerate(photos):
        crop = photographer(example.crop, random)
        examples.append(replace(example, crop=crop, measured=analysis.measures([crop, example.default]), burst=burst))
    return judged("simulated", examples)[0]


def learn_all(recomposer: Recomposer, rows: list[Row], seed: int) -> dict[str, Taste]:
    random = np.random.default_rng(seed)
    rows = [rows[index] for index in random.choice(len(rows), _LEARNED_FROM, replace=False)]
    analyses = [recomposer.analyze(row["path"]) for row in rows]
    photos = [(each, Example.of(each, Crop(*row["crop"]))) for each, row in zip(analyses, rows, strict=True)]
    return {name: learn_from(photos, teacher, random) for name, (teacher, _) in _PHOTOGRAPHERS.items()}


def overlaps(recomposer: Recomposer, rows: list[Row], tastes: list[dict[str, Taste]]) -> np.ndarray:
    """(photographers, seeds, 2) mean IoU of the first suggestion with their crop: by default, and with the taste."""
    random, total = np.random.default_rng(0), np.zeros((len(_PHOTOGRAPHERS), len(tastes), 2))
    for row in rows:
        recomposer.taste = None
        analysis, chosen = recomposer.analyze(row["path"]), Crop(*row["crop"])
        ratio = chosen.ratio(analysis.size)
        default = analysis.suggest(ratio, 1)[0].crop
        for index, (name, (_, photographer)) in enumerate(_PHOTOGRAPHERS.items()):
            for seed, learned in enumerate(tastes):
                recomposer.taste = learned[name]
                first = analysis.suggest(ratio, 1)[0].crop if learned[name].habits else default
                theirs = photographer(chosen, random)
                total[index, seed] += iou(np.array([theirs.box]), np.array([default.box, first.box]))[0]
    return total / len(rows)


@click.command()
@click.argument("data", type=FOLDER)
@split_option
@click.option("--seeds", type=click.IntRange(1), default=5, show_default=True, help="Draws of 50 training photos.")
def main(data: Path, split: str, seeds: int) -> None:
    """Learn each simulated style from 50 FCDB training photos under DATA, and measure it on a split."""
    recomposer = Recomposer("cpu")
    tastes = [learn_all(recomposer, read_index(data, "fcdb", "train"), seed) for seed in range(seeds)]
    figures = overlaps(recomposer, read_index(data, "fcdb", split), tastes)
    click.echo("| Style | Default | Learned | Gain | Least gain of a seed | Kept | Said most often |")
    click.echo("|---" * 7 + "|")
    for name, by_seed in zip(_PHOTOGRAPHERS, figures, strict=True):
        (before, after), least = by_seed.mean(axis=0), np.diff(by_seed).min()
        kept = [learned[name] for learned in tastes if learned[name].habits]
        said = [words for taste in kept for words in taste.style]
        usual = ", ".join(words for words in dict.fromkeys(said) if 2 * said.count(words) > len(kept))
        cells = f"{before:.3f} | {after:.3f} | {after - before:+.3f} | {least:+.3f} | {len(kept)} of {seeds}"
        click.echo(f"| {name} | {cells} | {usual} |")


if __name__ == "__main__":
    main()
