"""CADB (Zhang et al. 2021) in its published layout.

images/NAME.jpg
split.json                    {"train": [NAME.jpg, ...], "test": [...]}
composition_scores.json       {NAME.jpg: {"scores": five ratings, ...}}
composition_attributes.json   {NAME.jpg: {AADB's attribute: its value}}
"""

import json
from pathlib import Path

from engine.geometry import WHOLE
from engine.training.datasets import Row

# AADB's names, in its own spelling, and the lowest value of each. The highest is 1.
_ATTRIBUTES = {
    "thirds": ("RuleOfThirds", -1),
    "balance": ("BalacingElements", -1),
    "emphasis": ("Object", -1),
    "symmetry": ("Symmetry", 0),
    "repetition": ("Repetition", 0),
}


def read_cadb(root: Path, split: str) -> list[Row]:
    """Rows as the composition set has them, less `patterns`. A tenth of "train" is held out as "validation"."""
    splits, scores, attributes = (
        json.loads((root / f"{name}.json").read_bytes())
        for name in ("split", "composition_scores", "composition_attributes")
    )
    held_out = splits["train"][::10]
    names = {"train": sorted({*splits["train"]} - {*held_out}), "validation": held_out, "test": splits["test"]}[split]
    if unlabelled := [name for name in names if name not in scores or name not in attributes]:
        raise ValueError(f"{root}: {unlabelled[0]} is in split.json, but has no scores or no attributes")
    return [
        {
            "path": root / "images" / name,
            "crop": WHOLE.box,
            "scores": scores[name]["scores"],
            "attributes": {
                ours: (attributes[name][theirs] - lowest) / (1 - lowest)
                for ours, (theirs, lowest) in _ATTRIBUTES.items()
            },
        }
        for name in names
    ]
