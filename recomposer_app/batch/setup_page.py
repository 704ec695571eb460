"""Which photos, which crops, and where to."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QScrollArea, QVBoxLayout, QWidget

from engine.batch import Control, Item, Plan, Recipe, Target, default_out, plan
from engine.lightroom import STEPS_AFTER, STEPS_BEFORE
from recomposer_app import theme
from recomposer_app.batch.counting import count
from recomposer_app.batch.feed import Feed
from recomposer_app.batch.form import Form
from recomposer_app.batch.last_run import LastRun
from recomposer_app.batch.presets import Presets
from recomposer_app.batch.raw_aspects import RawAspects
from recomposer_app.batch.survey import Survey
from recomposer_app.batch.undoing import UndoXmp
from recomposer_app.opening import pictures_folder
from recomposer_app.panels.controls import Caution
from recomposer_app.panels.steps import Steps
from recomposer_app.preferences import Preferences
from recomposer_app.wording import capitalised
from recomposer_app.workers import Workers

TYPING_MS = 300


class SetupPage(QWidget):
    """The photos are surveyed while the user chooses, and read afresh at the start: Lightroom may have saved since."""

    planned = Signal(object, bool)
    """The Plan, and whether it is to be reviewed."""

    def __init__(self, preferences: Preferences, workers: Workers, aspect: str) -> None:
        super().__init__()
        self._preferences = preferences
        self._selection: list[Path] = []
        self._selection_folder: Path | None = None
        self._settings_for: Path | None = None  # the shoot of the run whose settings are in the form
        self._surveyed: object = None
        self._items: tuple[Item, ...] | None = None  # None until the survey is in
        self._unreadable = ""
        self._reviews = True
        self._editors_taste: str | None = None
        self._survey, self._planning = Feed(workers.lane(), self), Feed(workers.lane(), self)
        self._survey_soon = QTimer(self, singleShot=True, interval=TYPING_MS)
        self.form = Form()
        self.presets, self.raw_aspects = Presets(self.form), RawAspects(self.form)
        self.steps = Steps("In Lightroom, before you start", STEPS_BEFORE), Steps("And afterwards", STEPS_AFTER)
        self.found, self.caution = theme.label(role="muted", wrap=True), Caution()
        self.undo = UndoXmp("Undo the Last XMP Run…", workers)
        self.write_button, self.review_button = QPushButton("Write Without Review"), QPushButton("Review the Crops")
        self.review_button.setProperty("role", "primary")
        self._lay_out()
        last = LastRun.load(preferences)
        self.form.present(last.recipe if last else Recipe((Target(aspect),)))
        self.form.forget_the_shoot()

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
    def shoot(self) -> Path | None:
        """The folder that holds all the photos."""
        return self.form.source.path(pictures_folder()) or self._selection_folder

    @property
    def out(self) -> Path | None:
        usual = self.shoot and default_out([self.shoot])
        return usual and (self.form.out.path(usual.parent) or usual)

    def present(self, sources: list[Path], taste: str | None) -> None:
        """`taste` is the editor's. Without sources, those of last time stay."""
        form, field, last = self.form, self.form.source.text, LastRun.load(self._preferences)
        if last and last.shoot and not (sources or self.sources):
            sources = [Path(last.shoot)]
        is_new = sources and sources != self.sources
        if is_new or taste != self._editors_taste:
            form.taste.taste = self._editors_taste = taste
        if is_new:
            is_folder = len(sources) == 1 and not sources[0].is_file()
            self._selection = [] if is_folder else list(sources)
            self._selection_folder = None if is_folder else default_out({path.parent for path in sources}).parent
            field.setText(str(sources[0]) if is_folder else "")
            form.forget_the_shoot()
            if last and Path(last.shoot) == self.shoot:  # so that a stopped run is finished, and not begun anew
                self._settings_for = self.shoot
                form.present(last.recipe)
                form.out.text.setText(last.out)
        field.setPlaceholderText(f"{count(len(self._selection), 'photo')} from the editor" if self._selection else "")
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
        for note in (self.raw_aspects, *self.steps):
            self.form.notes.addWidget(note)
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
        if self._settings_for not in (None, self.shoot):
            self._settings_for = None
            self.form.forget_the_shoot()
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
            self.raw_aspects.hide()
            self._allow(False)
            self._warn(str(error))
            return
        survey = Survey(self._items or (), recipe)
        form.suit(copies=survey.has_copies, edited_raws=bool(survey.edited_copies))
        form.example.setText(f"For example {survey.example}")
        self.raw_aspects.present(survey)
        for steps in self.steps:
            steps.setVisible((recipe.xmp or bool(survey.as_xmp)) and not survey.clashes)
        if not self.sources:
            self.found.setText("Choose a folder of photos.")
        else:
            self.found.setText("Looking at the photos…" if self._items is None else survey.tally)
        self._allow(bool(self.sources) and not survey.clashes and (self._items is None or bool(survey.items)))
        self._warn(self._unreadable or "\n".join(survey.warnings))

    def _allow(self, allowed: bool) -> None:
        for button in (self.write_button, self.review_button):
            if button.hasFocus() and not allowed:
                self.setFocus()  # or it would pass to the presets, where an arrow key changes every setting
            button.setEnabled(allowed)
        if allowed and self.hasFocus():
            self.review_button.setFocus()

    def _warn(self, text: str) -> None:
        self.caution.say(capitalised(text))

    def _end_planning(self, cause: str) -> None:
        if cause:
            self._refresh()
            self._warn(cause)

    def _start(self, *, reviews: bool) -> None:
        recipe, self._reviews = self.form.recipe(), reviews
        self._settings_for = self.shoot
        LastRun(recipe, str(self.shoot), self.form.out.text.text()).save(self._preferences)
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
