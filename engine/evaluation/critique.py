"""`python -m engine.evaluation.critique DATA`: the figures of hints and composition ratings, as Markdown tables."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import click
import numpy as np
import torch

from engine import Crop, Hint, Recomposer
from engine.critique.hints import DIRECTIONS, MIRRORED, TURNS
from engine.critique.view import frame_pixels
from engine.evaluation import metrics
from engine.evaluation.hints import Answer, alarm_level, hint_figures, hint_trials
from engine.evaluation.tables import FOLDER, Figures, split_option, table
from engine.runtime.backend import shipped_weights
from engine.training.cadb import read_cadb
from engine.training.critique.comparison import ComparisonRecipe, compare_adjusters, compare_poolings
from engine.training.critique.frozen import FrozenTrunk
from engine.training.critique.shots import Shot, pixels_of
from engine.training.datasets import Row, read_index

Rater = Callable[[Sequence[Shot]], np.ndarray]
_IN_A_MIRROR = {None: None} | {direction: DIRECTIONS[i] for direction, i in zip(DIRECTIONS, MIRRORED, strict=True)}


def _as_a_photo(shot: Shot) -> np.ndarray:
    return frame_pixels(pixels_of(shot.path), shot.frame)


def _answer(hint: Hint) -> Answer:
    return Answer(hint.probability, hint.direction, hint.magnitude / (100 if hint.direction in TURNS else 1))


def on_hints(recomposer: Recomposer, data: Path, split: str) -> Figures:
    trials = hint_trials(data, split)
    figures = hint_figures(trials, [_answer(recomposer.analyze(_as_a_photo(t.move.shot)).hint()) for t in trials])
    mirrored, taken, reopened = [], [], []
    for row in read_index(data, "fcdb", split):
        pixels = pixels_of(row["path"])
        analysis = recomposer.analyze(pixels)
        mirrored.append(recomposer.analyze(pixels[:, ::-1]).hint().direction == _IN_A_MIRROR[analysis.hint().direction])
        best = analysis.suggest(count=1)[0].crop
        taken.append(analysis.hint(best).direction is None)
        reopened.append(recomposer.analyze(frame_pixels(pixels, best)).hint().direction is None)
    stock = [recomposer.analyze(row["path"]).hint().direction is None for row in read_index(data, "stock", split)]
    shares = {
        "Mirrored photo gets the mirrored hint": mirrored,
        "First suggestion gets no hint": taken,
        "The same, exported and opened anew": reopened,
        "Stock photo gets no hint": stock,
    }
    return figures | {name: float(np.mean(each)) for name, each in shares.items()}


def on_ratings(rate: Rater, rows: Sequence[Row], name: str) -> Figures:
    said = rate([Shot(row["path"], Crop(*row["crop"])) for row in rows])
    true = np.array([np.mean(row["scores"]) for row in rows])
    return {f"{name} SRCC": metrics.srcc(said, true), f"{name} PCC": metrics.pcc(said, true)}


def on_composition(rate: Rater, data: Path, split: str) -> Figures:
    rows = read_index(data, "composition", split)
    photos = read_index(data, "fcdb", split)
    pairs = [(row["path"], pair) for row in photos for pair in row["pairs"] if max(pair["votes"]) >= 4]
    first, second = (rate([Shot(path, Crop(*pair[side])) for path, pair in pairs]) for side in "ab")
    majorities = np.sign([pair["votes"][0] - pair["votes"][1] for _, pair in pairs])
    return {
        **on_ratings(rate, rows, "Composition"),
        **on_ratings(rate, [row for row in rows if row["file"].startswith("fcdb")], "FCDB views"),
        "Clearly decided pairs": float(np.mean(1 + np.sign(first - second) * majorities) / 2),
    }


def in_place(recomposer: Recomposer) -> Rater:
    """Rates each frame as a crop of its photo."""
    analyze = cache(recomposer.analyze)
    return lambda shots: np.array([analyze(shot.path).composition(shot.frame).score for shot in shots])


def alone(recomposer: Recomposer) -> Rater:
    """Rates each frame as a photo of its own."""
    return lambda shots: np.array([recomposer.analyze(_as_a_photo(shot)).composition().score for shot in shots])


@torch.no_grad()
def _frozen_figures(adjusters: dict, poolings: dict, trunk: FrozenTrunk, data: Path, split: str) -> list[str]:
    trials = hint_trials(data, split)
    looks, hints = trunk.look([trial.move.shot for trial in trials]), {}
    for name, adjuster in adjusters.items():
        said = adjuster(looks)
        probabilities, ways = said.suggestion.sigmoid().tolist(), said.directions.argmax(1).tolist()
        level = alarm_level(trials, probabilities)
        answers = [
            Answer(probability, DIRECTIONS[way] if probability > level else None, float(magnitudes[way]))
            for probability, way, magnitudes in zip(probabilities, ways, said.magnitudes, strict=True)
        ]
        hints[name] = hint_figures(trials, answers)
    ratings = {
        name: on_composition(lambda shots, head=head: head(trunk.look(shots, "saliency")).rating.numpy(), data, split)  # type: ignore[misc]
        for name, head in poolings.items()
    }
    return [table(hints), table(ratings)]


@click.command()
@click.argument("data", type=FOLDER)
@split_option
@click.option("--weights", type=FOLDER, help="Exported weights to measure in place of the shipped ones.")
@click.option("--cadb", type=FOLDER, help="Also measure on CADB, in its published layout.")
@click.option("--compare", type=FOLDER, metavar="RUNS", help="Train and measure the papers' comparisons instead.")
def main(data: Path, split: str, weights: Path | None, cadb: Path | None, compare: Path | None) -> None:
    """Measure hints and composition ratings on the photo sets under DATA."""
    if compare:
        trunk, recipe = FrozenTrunk(weights or shipped_weights()), ComparisonRecipe()
        heads = compare_adjusters(data, trunk, compare, recipe), compare_poolings(data, trunk, compare, recipe)
        click.echo("\n\n".join(_frozen_figures(*heads, trunk, data, split)))
        return
    recomposer = Recomposer("cpu", weights=weights)
    figures = on_hints(recomposer, data, split) | on_composition(in_place(recomposer), data, split)
    figures |= on_ratings(alone(recomposer), read_cadb(cadb, split), "CADB") if cadb else {}
    others = {
        "Each view alone": on_composition(alone(recomposer), data, split),
        "The larger crop wins": on_composition(lambda shots: np.array([one.frame.area for one in shots]), data, split),
    }
    click.echo(table({"Recomposer": figures, **others}))


if __name__ == "__main__":
    main()
