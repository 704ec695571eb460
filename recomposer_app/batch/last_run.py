"""The last run's settings, which the next set-up starts from."""

from dataclasses import dataclass, replace
from typing import Self

import msgspec

from engine.batch import Recipe
from recomposer_app.preferences import Preferences

_RECIPE, _SHOOT, _OUT = "batch/recipe-v1", "batch/shoot", "batch/out"


@dataclass(frozen=True)
class LastRun:
    recipe: Recipe
    shoot: str
    """The folder that holds its photos."""
    out: str
    """As it was typed."""

    @classmethod
    def load(cls, preferences: Preferences) -> Self | None:
        """What sets the photographer's work aside has to be asked for again."""
        try:
            recipe = msgspec.convert(preferences.get(_RECIPE, {}) or None, Recipe)
        except ValueError:
            return None
        recipe = replace(recipe, replace_crops=False, render_edited_raws=False)
        return cls(recipe, preferences.get(_SHOOT, ""), preferences.get(_OUT, ""))

    def save(self, preferences: Preferences) -> None:
        for name, value in {_RECIPE: msgspec.to_builtins(self.recipe), _SHOOT: self.shoot, _OUT: self.out}.items():
            preferences.set(name, value)
        preferences.sync()  # it is wanted most after a crash
