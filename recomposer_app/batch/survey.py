"""What a recipe would do with the photos that were found, in words."""

from collections.abc import Sequence
from pathlib import Path

from engine import is_raw
from engine.batch import Item, Recipe
from recomposer_app.batch.counting import count


class Survey:
    def __init__(self, found: Sequence[Item], recipe: Recipe) -> None:
        self._found, self._recipe = found, recipe
        self._problems = [item for item in found if item.problem]
        self.items = [item for item in found if not item.problem and max(item.rating, 0) >= recipe.min_stars]
        self.as_xmp = [item for item in self.items if recipe.writes_xmp(item.path)]
        self.edited_copies = sum(item.has_colour_edits and not recipe.writes_xmp(item.path) for item in self.items)
        """How many RAWs would be rendered without their colour edits."""

    @property
    def has_copies(self) -> bool:
        return not self._recipe.xmp and (not self.items or len(self.as_xmp) < len(self.items))

    @property
    def clashes(self) -> bool:
        """Whether some XMP would have to hold several crops."""
        return bool(self.as_xmp) and len(self._recipe.targets) > 1

    @property
    def tally(self) -> str:
        if not self._found:
            return "No photos here." if self._recipe.recursive else "No photos here. Are they in subfolders?"
        counts = {
            "RAW": sum(is_raw(item.path) for item in self.items),
            "cropped in Lightroom": sum(item.own_crop is not None for item in self.items),
            "with too few stars left out": len(self._found) - len(self._problems) - len(self.items),
        }
        parts = [f"{number:,} {what}" for what, number in counts.items() if number]
        return "  ·  ".join([count(len(self.items), "photo"), *parts])

    @property
    def warnings(self) -> list[str]:
        warnings = []
        if self.edited_copies and not self._recipe.render_edited_raws:
            raws = count(self.edited_copies, "edited RAW")
            warnings.append(f"Lightroom's colour edits cannot be rendered, so {raws} will not be written.")
        if self._problems:
            first, *others = self._problems
            more = f", and {len(others):,} more cannot be used" if others else ""
            warnings.append(f"Cannot use {first.path.name}: {first.problem}{more}.")
        return warnings

    @property
    def example(self) -> Path:
        """A sidecar has its photo's name whatever the pattern, so a copy is shown if there is any."""
        recipe = self._recipe
        item = next((item for item in self.items if not is_raw(item.path) or not recipe.writes_xmp(item.path)), None)
        if self.items and not item:
            return Path(f"{self.items[0].path.stem}.xmp")
        item = item or Item(Path("IMG_2041.jpg"))
        return recipe.output(Path(item.path.name), recipe.targets[0], 1, item.captured)
