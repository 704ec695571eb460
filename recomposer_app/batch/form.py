"""The controls that spell out a recipe."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from engine import TIGHTEST, Steering
from engine.batch import NAME_FIELDS, Recipe
from recomposer_app import theme
from recomposer_app.batch.targets import Targets
from recomposer_app.panels.controls import combo, named, row
from recomposer_app.panels.copy_fields import FORMATS, MASTER, WEB, CopyFields, long_edge_field
from recomposer_app.panels.folders import FolderField
from recomposer_app.panels.wishes import Megapixels, TextSpace
from recomposer_app.taste import TasteChooser

COPIES, RAWS_AS_XMP, XMP = "Cropped copies", "Cropped copies, and XMP for RAWs", "XMP for Lightroom"
_MEANINGS = {
    COPIES: "RAWs are developed here from their sensor data.",
    RAWS_AS_XMP: "A RAW gets a sidecar, so that its crop stays editable in Lightroom.",
    XMP: "A sidecar for a RAW; for JPEG, TIFF and DNG an uncut copy with the crop in it.",
}
_FORMATS = {"As the original": None} | {name: suffixes[0][1:] for name, suffixes in FORMATS.items()}
_STARS = ("Any stars", *(f"{'★' * stars} or more" for stars in range(1, 5)), "★" * 5)


class Form(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.source, self.out = FolderField("Folder of photos"), FolderField("Output folder")
        self.recursive, self.stars = QCheckBox("Include subfolders"), combo("Stars", *_STARS)
        self.targets = Targets()
        self.level, self.taste = QCheckBox("Level tilted photos"), TasteChooser()
        self.scale = combo("Tightness", "As suits each photo")
        for percent in range(100, round(TIGHTEST * 100) - 1, -10):
            self._offer_scale(percent / 100)
        self.megapixels, self.text_space = Megapixels(), TextSpace()
        self.replace_crops = QCheckBox("Replace the crops that I made in Lightroom")

        self.output, self.meaning = combo("Write", *_MEANINGS), theme.label(role="muted", wrap=True)
        self.render_edited = QCheckBox("Render RAWs without their Lightroom colour edits")
        self.copy = CopyFields(self, *_FORMATS)
        self.size_choice = combo("Size", "Full size", "Long edge at most")
        self.long_edge = long_edge_field()
        self.ppi = named(QDoubleSpinBox(decimals=0, maximum=65535, suffix=" ppi", singleStep=50), "Pixels per inch")
        self.ppi.setSpecialValueText("Own ppi")
        self.pattern, self.example = named(QLineEdit(), "Name pattern"), theme.label(role="muted", wrap=True)
        self.pattern.setToolTip("\n".join(f"{{{field}}}: {meaning}" for field, meaning in NAME_FIELDS.items()))
        self._lay_out()

        for box in (self.recursive, self.level, self.replace_crops, self.render_edited):
            box.toggled.connect(self.changed)
        for chooser in (self.stars, self.taste, self.scale, self.text_space, self.output, self.size_choice):
            chooser.currentIndexChanged.connect(self.changed)
        for spin in (self.megapixels, self.long_edge, self.ppi):
            spin.valueChanged.connect(self.changed)
        for part in (self.source, self.out, self.targets, self.copy):
            part.changed.connect(self.changed)
        self.pattern.textChanged.connect(self.changed)

    def recipe(self) -> Recipe:
        """ValueError, worded for the user, if the settings make no sense together."""
        copy, scale, text_space = self.copy, self.scale.currentData(), self.text_space.currentData()
        return Recipe(
            targets=self.targets.value,
            long_edge=self.long_edge.value() if self.size_choice.currentIndex() else None,
            format=None if copy.is_for_web else _FORMATS[copy.format.currentText()],
            quality=copy.quality.value(),
            web=copy.is_for_web,
            ppi=self.ppi.value() or None,
            keep_date=copy.keep_date.isChecked(),
            name_pattern=self.pattern.text(),
            level=self.level.isChecked(),
            steering=Steering(min_megapixels=self.megapixels.wish, scale=scale, text_space=text_space),
            taste=self.taste.taste,
            min_stars=self.stars.currentIndex(),
            recursive=self.recursive.isChecked(),
            xmp=self.output.currentText() == XMP,
            raws_as_xmp=self.output.currentText() == RAWS_AS_XMP,
            replace_crops=self.replace_crops.isChecked(),
            render_edited_raws=self.render_edited.isChecked(),
        )

    def present(self, recipe: Recipe) -> None:
        steering = recipe.steering
        with QSignalBlocker(self):
            self.targets.present(recipe.targets)
            self.size_choice.setCurrentIndex(bool(recipe.long_edge))
            self.long_edge.setValue(recipe.long_edge or self.long_edge.value())
            format_name = next(name for name, suffix in _FORMATS.items() if suffix == recipe.format)
            self.copy.choose(purpose=WEB if recipe.web else MASTER, format=format_name)
            self.copy.quality.setValue(recipe.quality)
            self.ppi.setValue(recipe.ppi or 0)
            self.copy.keep_date.setChecked(recipe.keep_date)
            self.pattern.setText(recipe.name_pattern)
            self.level.setChecked(recipe.level)
            self.megapixels.present(steering)
            self.scale.setCurrentIndex(self._offer_scale(steering.scale) if steering.scale else 0)
            self.text_space.present(steering)
            self.taste.taste = recipe.taste
            self.stars.setCurrentIndex(recipe.min_stars)
            self.recursive.setChecked(recipe.recursive)
            self.output.setCurrentText(XMP if recipe.xmp else RAWS_AS_XMP if recipe.raws_as_xmp else COPIES)
            self.replace_crops.setChecked(recipe.replace_crops)
            self.render_edited.setChecked(recipe.render_edited_raws)
        self.changed.emit()

    def forget_the_shoot(self) -> None:
        """Take back what was chosen for one shoot alone: its folder, its stars, and leave to set work aside."""
        self.out.text.clear()
        self.stars.setCurrentIndex(0)
        self.replace_crops.setChecked(False)
        self.render_edited.setChecked(False)
        if self.output.currentText() == COPIES:
            self.output.setCurrentText(RAWS_AS_XMP)

    def suit(self, *, copies: bool, edited_raws: bool) -> None:
        """Show only what bears on the photos at hand: whether any become `copies`, and any of those `edited_raws`."""
        self.meaning.setText(_MEANINGS[self.output.currentText()])
        self.long_edge.setEnabled(bool(self.size_choice.currentIndex()))
        self._output.setRowVisible(self.render_edited, edited_raws)
        for part in self._of_copies:
            self._output.setRowVisible(part, copies)

    def _offer_scale(self, scale: float) -> int:
        if self.scale.findData(scale) < 0:
            self.scale.addItem(f"{scale * 100:g} % of the largest crop" if scale < 1 else "The largest crop", scale)
        return self.scale.findData(scale)

    def _lay_out(self) -> None:
        left, self._output = _form(), _form()
        left.addRow(theme.label("Photos", "heading"))
        left.addRow("Folder", self.source)
        left.addRow("", row(self.recursive, self.stars))
        left.addRow(_spaced("Crops"))
        left.addRow("Aspects", self.targets)
        left.addRow("Taste", self.taste)
        left.addRow("Tightness", self.scale)
        left.addRow("Keep at least", self.megapixels)
        left.addRow("Space for text", self.text_space)
        left.addRow("", self.level)
        left.addRow("", self.replace_crops)

        right, sizes = self._output, row(self.size_choice, self.long_edge)
        sizes.addWidget(self.ppi)
        self._of_copies = (row(self.copy.purpose, self.copy.format), sizes, QHBoxLayout())
        kinds, _, dates = self._of_copies
        kinds.setStretch(1, 1)
        kinds.addWidget(self.copy.quality)
        dates.addWidget(self.copy.keep_date)
        right.addRow(theme.label("Output", "heading"))
        right.addRow("Write", self.output)
        right.addRow("", self.meaning)
        right.addRow("", self.render_edited)
        right.addRow("Folder", self.out)
        right.addRow("Format", kinds)
        right.addRow("Size", sizes)
        right.addRow("Name", row(self.pattern, theme.label(" ".join(f"{{{name}}}" for name in NAME_FIELDS), "muted")))
        right.addRow("", self.example)
        right.addRow("", dates)

        self.notes = QVBoxLayout()
        """Room under the output's rows."""
        self.notes.addLayout(right)
        columns = QHBoxLayout(self)
        columns.setContentsMargins(0, 0, 0, 0)
        columns.setSpacing(36)
        for column in (left, self.notes):
            side = QWidget()
            side.setLayout(column)
            column.setContentsMargins(0, 0, 0, 0)
            columns.addWidget(side, 1, Qt.AlignmentFlag.AlignTop)


def _form() -> QFormLayout:
    return QFormLayout(verticalSpacing=8, horizontalSpacing=14)


def _spaced(heading: str) -> QWidget:
    label = theme.label(heading, "heading")
    label.setContentsMargins(0, 12, 0, 0)
    label.setIndent(0)
    return label
