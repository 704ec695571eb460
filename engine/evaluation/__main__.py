"""`python -m engine.evaluation DATA`: the ranker's figures, beside the baselines and peers, as a Markdown table."""

from pathlib import Path

import click

from engine import Recomposer
from engine.evaluation import croppers, protocols
from engine.evaluation.tables import FOLDER, Figures, split_option, table
from engine.evaluation.tilt import evaluate_tilt
from engine.training.gaicd import read_gaicd


@click.command()
@click.argument("data", type=FOLDER)
@split_option
@click.option("--weights", type=FOLDER, multiple=True, help="Exported weights to measure in place of the shipped ones.")
@click.option("--gaicd", type=FOLDER, help="Also measure on GAICD, in its published layout.")
@click.option("--peers/--no-peers", default=True, help="Whether to measure the baselines and peers.")
@click.option("--runs", type=click.Path(path_type=Path), default="runs", help="Where the blind baseline is kept.")
def main(data: Path, split: str, weights: tuple[Path, ...], gaicd: Path | None, peers: bool, runs: Path) -> None:
    """Measure Recomposer on the photo sets under DATA."""
    models = {str(folder): Recomposer("cpu", weights=folder) for folder in weights} or {"Recomposer": Recomposer("cpu")}
    rivals = {name: croppers.ours(model) for name, model in models.items()}
    if peers:
        rivals |= {
            "Blind": croppers.blind(data, runs),
            "Centre": croppers.centre,
            "pyvips attention": croppers.vips_attention,
            "smartcrop": croppers.smartcrop,
        }
    columns: dict[str, Figures] = {name: {} for name in rivals}
    for name, cropper in rivals.items():
        click.echo(f"Measuring {name}", err=True)
        for protocol in protocols.FOR_ANY_CROPPER:
            columns[name] |= protocol(cropper, data, split)
        if gaicd:
            columns[name] |= protocols.on_rated(cropper, read_gaicd(gaicd, split), "GAICD")
        for on_maps in protocols.FOR_THE_MAPS if name in models else ():
            columns[name] |= on_maps(models[name], data, split)
    if not weights:
        columns["Recomposer"] |= evaluate_tilt(data, split)
    click.echo(table(columns))


if __name__ == "__main__":
    main()
