"""Which photos, which crops, and where to."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QScrollArea, QVBoxLayout, QWidget

from engine import is_raw
from engine.batch import Control, Item, Plan, Recipe, Target, default_out, plan
from engine.lightroom import STEPS_AFTER, STEPS_BEFORE
from recomposer_app import theme
from recomposer_app.batch.counting import count
from recomposer_app.batch.feed import Feed
from recomposer_app.batch.form import Form
from recomposer_app.batch.presets import Presets
from recomposer_app.batch.undoing import UndoXmp
from recomposer_app.opening import pictures_folder
from recomposer_app.panels.steps import Steps
from recomposer_app.preferences import Preferences
from recomposer_app.workers import Workers

TYPING_MS = 300
_LAST = "batch/recipe-v1"


class SetupPage(QWidget):
    """The photos are surveyed while the user chooses, and read afresh at the start: Lightroom may have saved since."""

    planned = Signal(object, bool)
    """The Plan, and whether it is to be reviewed."""

    def __init__(self, preferences: Preferences, workers: Workers, aspect: str) -> None:
        super().__init__()
        self._preferences = preferences
        self._selection: list[Path] = []
        self._surveyed: object = None
        self._items: tuple[Item, ...] | None = None  # None until the survey is in
        self._unreadable = ""
        self._reviews = True
        self._survey, self._planning = Feed(workers.lane(), self), Feed(workers.lane(), self)
        self._survey_soon = QTimer(self, singleShot=True, interval=TYPING_MS)
        self.form = Form()
        self.presets = Presets(self.form)
        self.steps = Steps("In Lightroom, before you start", STEPS_BEFORE), Steps("And afterwards", STEPS_AFTER)
        self.found, self.caution = theme.label(role="muted", wrap=True), theme.label(role="warning", wrap=True)
        self.undo = UndoXmp("Undo the Last XMP Run…", workers)
        self.write_button, self.review_button = QPushButton("Write Without Review"), QPushButton("Review the Crops")
        self.review_button.setProperty("role", "primary")
        self._lay_out()
        self.form.present(_last_recipe(preferences) or Recipe((Target(aspect),), raws_as_xmp=True))

        self.form.changed.connect(self._refresh)
        for signal in (self.presets.failed, self.form.targets.refused, self.undo.failed):
            signal.connect(self._warn)
        self.undo.undone.connect(lambda text, lines: self._warn("\n".join([f"{text}.", *lines[:3]])))
        self._survey_soon.timeout.connect(self._look)
        self._survey.got.connect(self._take_survey)
        self._survey.ended.connect(self._end_survey)
        self._planning.got.connect(self._take_plan)
        self._planning.ended.connect(self._end_planning)
        self.write_button.clicked.connect(partial(self._start, reviews=False))
        self.review_button.clicked.connect(partial(self._start, reviews=True))

    @property
    def sources(self) -> list[Path]:
        folder = self.form.source.path(pictures_folder())
        return [folder] if folder else self._selection

    @property
    def out(self) -> Path | None:
        usual = default_out(self.sources) if self.sources else None
        return usual and (self.form.out.path(usual.parent) or usual)

    def present(self, sources: list[Path], taste: str | None) -> None:
        """Without sources, those of last time stay."""
        field = self.form.source.text
        if sources and sources != self.sources:
            is_folder = len(sources) == 1 and sources[0].is_dir()
            self._selection = [] if is_folder else list(sources)
            field.setText(str(sources[0]) if is_folder else "")
            self.form.out.text.clear()
        field.setPlaceholderText(f"{count(len(self._selection), 'photo')} from the editor" if self._selection else "")
        self.form.taste.taste = taste
        self.look_again()

    def look_again(self) -> None:
        self._surveyed = None
        self._refresh()
        self._look()
        self.presets.refresh()
        self.review_button.setFocus()

    def stop(self) -> None:
        self._survey_soon.stop()
        self._survey.drop()
        self._planning.drop()

    def _lay_out(self) -> None:
        for steps in self.steps:
            self.form.notes.addWidget(steps)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(self.form)
        top, bottom = QHBoxLayout(), QHBoxLayout()
        top.addWidget(theme.label("Crop a whole shoot", "title"), 1)
        top.addWidget(self.presets)
        bottom.addWidget(self.found, 1)
        for button in (self.undo, self.write_button, self.review_button):
            button.setAutoDefault(True)  # Enter presses the one in focus
            bottom.addWidget(button)
        column = QVBoxLayout(self)
        column.setContentsMargins(24, 14, 24, 14)
        column.setSpacing(12)
        column.addLayout(top)
        column.addWidget(scroll, 1)
        column.addWidget(self.caution)
        column.addLayout(bottom)

    def _look(self) -> None:
        self._survey_soon.stop()
        if self.sources:
            recipe = Recipe(recursive=self.form.recursive.isChecked())
            self._survey.start(partial(_planned, self.sources, self.out, recipe))

    def _take_survey(self, found: Plan) -> None:
        self._items = found.items
        if not self._planning.running:
            self._refresh()

    def _end_survey(self, cause: str) -> None:
        if cause:
            self._items, self._unreadable = (), cause
            self._refresh()

    def _refresh(self) -> None:
        form, out = self.form, self.out
        self._planning.drop()
        if self._surveyed != (wanted := (self.sources, out, form.recursive.isChecked())):
            self._surveyed, self._items, self._unreadable = wanted, None, ""
            self._survey.drop()
            self._survey_soon.start()
        form.out.text.setPlaceholderText(str(out or ""))
        form.recursive.setEnabled(self.sources is not self._selection)
        self.undo.offer(out)
        try:
            recipe = form.recipe()
        except ValueError as error:
            form.example.setText("–")
            self._allow(False)
            self._warn(str(error))
            return
        stars = recipe.min_stars
        items = [item for item in self._items or () if not item.problem and max(item.rating, 0) >= stars]
        as_xmp = sum(recipe.writes_xmp(item.path) for item in items)
        edited = sum(item.has_colour_edits and not recipe.writes_xmp(item.path) for item in items)
        form.suit(copies=not recipe.xmp and (not items or as_xmp < len(items)), edited_raws=bool(edited))
        for steps in self.steps:
            steps.setVisible(recipe.xmp or bool(as_xmp))
        form.example.setText(f"For example {_example(recipe, items)}")
        self.found.setText(self._tally(items, recipe))
        clashes = as_xmp and len(recipe.targets) > 1
        self._allow(bool(self.sources) and not clashes and (self._items is None or bool(items)))
        if clashes:
            self._warn("RAWs get XMP, which holds one crop. Choose one aspect, or under Write choose Cropped copies.")
        elif edited and not recipe.render_edited_raws:
            self._warn(
                f"Lightroom's colour edits cannot be rendered, so {count(edited, 'edited RAW')} will not be written."
            )
        else:
            problems = [f"{item.path.name}: {item.problem}" for item in self._items or () if item.problem]
            more = f", and {len(problems) - 1:,} more cannot be used" if len(problems) > 1 else ""
            self._warn(self._unreadable or (f"Cannot use {problems[0]}{more}" if problems else ""))

    def _tally(self, items: list[Item], recipe: Recipe) -> str:
        if not self.sources:
            return "Choose a folder of photos."
        if self._items is None:
            return "Looking at the photos…"
        if not self._items:
            return "No photos here." if recipe.recursive else "No photos here. Are they in subfolders?"
        counts = {
            "RAW": sum(is_raw(item.path) for item in items),
            "cropped in Lightroom": sum(item.own_crop is not None for item in items),
            "with too few stars left out": sum(not item.problem for item in self._items) - len(items),
        }
        parts = [f"{number:,} {what}" for what, number in counts.items() if number]
        return "  ·  ".join([count(len(items), "photo"), *parts])

    def _allow(self, allowed: bool) -> None:
        for button in (self.write_button, self.review_button):
            button.setEnabled(allowed)

    def _warn(self, text: str) -> None:
        self.caution.setText(text[:1].upper() + text[1:])
        self.caution.setVisible(bool(text))

    def _end_planning(self, cause: str) -> None:
        if cause:
            self._refresh()
            self._warn(cause)

    def _start(self, *, reviews: bool) -> None:
        recipe, self._reviews = self.form.recipe(), reviews
        self._preferences.set(_LAST, msgspec.to_builtins(recipe))
        self._allow(False)
        self.found.setText("Reading the photos…")
        self._planning.start(partial(_planned, self.sources, self.out, recipe))

    def _take_plan(self, found: Plan) -> None:
        if found.items:
            self.stop()
            self.planned.emit(found, self._reviews)
        else:  # the folder has changed since the survey
            self.look_again()


def _planned(sources: list[Path], out: Path | None, recipe: Recipe, control: Control) -> Iterator[Plan]:
    yield plan(sources, out, recipe, control)


def _last_recipe(preferences: Preferences) -> Recipe | None:
    """What sets the photographer's work aside, or leaves photos out, has to be asked for again."""
    try:
        last = msgspec.convert(preferences.get(_LAST, {}) or None, Recipe)
    except ValueError:
        return None
    return replace(last, replace_crops=False, render_edited_raws=False, min_stars=0)


def _example(recipe: Recipe, items: list[Item]) -> Path:
    """A sidecar has its photo's name whatever the pattern, so a copy is shown if there is any."""
    item = next((item for item in items if not is_raw(item.path) or not recipe.writes_xmp(item.path)), None)
    if items and not item:
        return Path(f"{items[0].outputs[0].stem}.xmp")
    item = item or Item(Path("IMG_2041.jpg"))
    return recipe.output(Path(item.path.name), recipe.targets[0], 1, item.captured)
