"""`python -m engine.training`: from the photo sets to the shipped weights."""

import json
import logging
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from engine import Recomposer
from engine.models.critic import Critic
from engine.models.network import Network
from engine.models.ranker import Scorer
from engine.runtime.backend import shipped_weights
from engine.training.cadb import read_cadb
from engine.training.critique.joint import CriticRecipe, train_critic
from engine.training.critique.ratings import rated_views
from engine.training.datasets import read_index
from engine.training.distillation import write_lessons
from engine.training.evidence import Sources, gather
from engine.training.export import export_critic, export_graphs
from engine.training.faces import FaceRecipe, train_faces
from engine.training.loop import restore
from engine.training.persons import label_persons, photos_to_label
from engine.training.ranker import RankerRecipe, train_ranker
from engine.training.sheets import PHOTOS_A_SHEET, draw_sheet, rival_crops
from engine.training.teacher import TeacherRecipe, train_teachers

STAGES = ("faces", "persons", "teacher", "ranker", "critic")  # the critic starts from the exported ranker
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_NEW_FOLDER = click.Path(file_okay=False, path_type=Path)
_runs = click.option("--runs", type=_NEW_FOLDER, default="runs", help="Where checkpoints and features are kept.")
_name = click.option("--name", default="ranker", help="The name of the ranker's checkpoint.")
_score_map = click.option("--score-map/--no-score-map", default=True, help="Without it: the paper's ablation.")


@click.group()
def main() -> None:
    """Train and export the models. docs/training.md explains each step."""
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("engine").setLevel(logging.INFO)


@main.command()
@click.argument("data", type=_FOLDER)
@click.option("--duts", type=_FOLDER, help="All of DUTS-TR: a folder with DUTS-TR-Image and DUTS-TR-Mask.")
@click.option("--gaicd", type=_FOLDER, help="Also learn from GAICD, in its published layout.")
@click.option("--cadb", type=_FOLDER, help="Also learn from CADB, in its published layout.")
@click.option("--stage", "stages", type=click.Choice(STAGES), multiple=True, default=STAGES[:-1], help="Only this one.")
@click.option("--steps", type=click.IntRange(1), default=RankerRecipe.schedule.steps, help="The ranker's steps.")
@_runs
@_name
@_score_map
def train(
    data: Path,
    duts: Path | None,
    gaicd: Path | None,
    cadb: Path | None,
    stages: tuple[str, ...],
    steps: int,
    runs: Path,
    name: str,
    score_map: bool,
) -> None:
    """Train on the photo sets under DATA. Run it again to resume."""
    runs.mkdir(parents=True, exist_ok=True)
    examples = gather(Sources(data, duts, gaicd))
    if "faces" in stages:
        train_faces(data, duts, runs, FaceRecipe())
    if "persons" in stages:
        label_persons(photos_to_label(data, duts), runs)
    if "teacher" in stages and not (runs / "lessons.pt").exists():
        write_lessons(train_teachers(examples, runs, TeacherRecipe()), examples, runs)
    if "ranker" in stages:
        recipe = RankerRecipe(replace(RankerRecipe.schedule, steps=steps), use_score_map=score_map)
        train_ranker(examples, runs, recipe, name)
    if "critic" in stages:
        rated = read_index(data, "composition", "train") + (read_cadb(cadb, "train") if cadb else [])
        train_critic(Sources(data, duts), rated_views(rated, runs), shipped_weights(), runs, CriticRecipe())


@main.command()
@click.argument("folder", type=_NEW_FOLDER)
@_runs
@_name
@_score_map
def export(folder: Path, runs: Path, name: str, score_map: bool) -> None:
    """Write the trained networks into FOLDER as ONNX graphs, replacing those that are there."""
    network, scorer = Network(), Scorer(score_map)
    restore(network.face_detector, runs / "faces.pt")
    restore(network.analyser, runs / f"{name}.pt", part="analyser")
    restore(scorer, runs / f"{name}.pt", part="scorer")
    export_graphs(network.eval(), scorer, folder)
    if (runs / "critic.pt").exists():
        critic = Critic()
        restore(critic, runs / "critic.pt")
        export_critic(critic, folder)


@main.command()
@click.argument("photos", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--out", type=_NEW_FOLDER, required=True, help="A new folder for the sheets and their index.")
@click.option("--seed", default=0)
def sheets(photos: tuple[Path, ...], out: Path, seed: int) -> None:
    """Draw the shipped model's rival crops of PHOTOS on contact sheets, to be rated."""
    out.mkdir(parents=True)
    recomposer, rng, rows = Recomposer(), np.random.default_rng(seed), []
    for path in photos:
        analysis = recomposer.analyze(path)
        rows.append({"file": path.as_posix(), "split": "train", "crops": rival_crops(analysis, rng).tolist()})
    for first in range(0, len(rows), PHOTOS_A_SHEET):
        draw_sheet(
            [row | {"path": Path(str(row["file"]))} for row in rows[first : first + PHOTOS_A_SHEET]],
            first,
            out / f"{first:05d}.jpg",
        )
    (out / "index.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows), encoding="utf-8")


if __name__ == "__main__":
    main()
