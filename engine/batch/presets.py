"""Named recipes: some built in, and the user's own in one JSON file."""

import json
from collections.abc import Iterable
from dataclasses import fields, replace
from pathlib import Path

import msgspec

from engine.batch.names import folded
from engine.batch.recipe import Recipe, Target
from engine.edits import data_folder
from engine.edits.aspects import PRINT, SOCIAL
from engine.errors import PhotoError
from engine.photo import write_new
from engine.photo.failures import naming
from engine.photo.writing import writing
from engine.taste import has_taste

VERSION = 1
_PRINT_PPI = 300


class PresetError(ValueError):
    """A preset is unknown, or the file of presets cannot be used."""


def _built_in() -> dict[str, Recipe]:
    social = {each.name: Target(each.aspect, size=each.size) for each in SOCIAL}
    posts = tuple(social[name] for name in ("Square post", "Portrait post", "Story or reel"))
    presets = {"Posts and story": Recipe(posts, web=True)}
    presets |= {name: Recipe((target,), web=True) for name, target in social.items()}
    for paper in PRINT:
        long_edge = round(paper.long_side * _PRINT_PPI / (2.54 if paper.unit == "cm" else 1))
        targets = (Target(paper.aspect, follow_photo=True),)
        presets[f"Print {paper.name}"] = Recipe(targets, long_edge, format="jpg", quality=95, ppi=_PRINT_PPI)
    return presets


BUILT_IN = _built_in()


def list_presets() -> list[str]:
    """The user's own, then those that are built in."""
    return [*sorted(_read(), key=str.casefold), *BUILT_IN]


def has_preset(name: str) -> bool:
    """Whether saving under this name would replace one of the user's own."""
    return _find(name, _read()) is not None


def load_preset(name: str) -> Recipe:
    """Case and spaces do not matter, and x stands for ×."""
    if built_in := _find(name, BUILT_IN):
        return BUILT_IN[built_in]
    saved = _read()
    settings = saved[_known(name, saved)]
    try:
        if unknown := settings.keys() - {field.name for field in fields(Recipe)}:
            raise ValueError(f"there is no setting {min(unknown)!r}")
        return msgspec.convert(settings, Recipe)
    except ValueError as error:
        raise PresetError(f"{_file()}: the preset “{name}” is damaged: {error}") from error


def save_preset(name: str, recipe: Recipe) -> None:
    """It replaces the user's preset of that name."""
    name = " ".join(name.split())
    if not name or not name.isprintable():
        raise PresetError(f"a preset needs a name of printable characters, not {name!r}")
    if _find(name, BUILT_IN):
        raise PresetError(f"“{name}” is built in: choose another name")
    if recipe.taste and not has_taste(recipe.taste) and Path(recipe.taste).is_file():  # to be found from any folder
        recipe = replace(recipe, taste=str(Path(recipe.taste).absolute()))
    saved = _read()
    saved.pop(_find(name, saved) or name, None)
    _write(saved | {name: msgspec.to_builtins(recipe)})


def delete_preset(name: str) -> None:
    if _find(name, BUILT_IN):
        raise PresetError(f"“{name}” is built in, and cannot be deleted")
    saved = _read()
    del saved[_known(name, saved)]
    _write(saved)


class _Presets(msgspec.Struct):
    """Each is checked only when it is loaded, so that a damaged one costs no other."""

    version: int
    presets: dict[str, dict[str, object]]


def _file() -> Path:
    return data_folder() / "presets.json"


def _read() -> dict[str, dict[str, object]]:
    try:
        with naming(_file()):
            text = _file().read_bytes() if _file().exists() else None
        stored = _Presets(VERSION, {}) if text is None else msgspec.convert(json.loads(text), _Presets)
    except PhotoError as error:
        raise PresetError(str(error)) from error
    except ValueError as error:
        raise PresetError(f"{_file()}: the file of presets is damaged: {error}") from error
    if stored.version > VERSION:
        raise PresetError(f"{_file()} was written by a newer Recomposer")
    return stored.presets


def _write(presets: dict[str, dict[str, object]]) -> None:
    try:
        with writing(_file()):
            _file().parent.mkdir(parents=True, exist_ok=True)
        write_new(_file(), json.dumps({"version": VERSION, "presets": presets}, indent=2).encode(), overwrite=True)
    except PhotoError as error:
        raise PresetError(str(error)) from error


def _find(name: str, presets: Iterable[str]) -> str | None:
    def key(text: str) -> str:
        return folded("".join(text.split())).replace("×", "x")

    return next((each for each in presets if key(each) == key(name)), None)


def _known(name: str, saved: Iterable[str]) -> str:
    if found := _find(name, saved):
        return found
    raise PresetError(f"there is no preset named “{name}”: there are {', '.join(list_presets())}")
