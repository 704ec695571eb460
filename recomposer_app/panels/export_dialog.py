"""Where and how to write a cropped copy, or the crop alone."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLayout, QLineEdit, QTabBar, QVBoxLayout, QWidget

from engine import Crop, ExportOptions, PhotoError, Size, check_destination, is_raw
from engine.lightroom import Settings
from recomposer_app import theme
from recomposer_app.opening import SAMPLE, pictures_folder
from recomposer_app.panels.controls import named, row
from recomposer_app.panels.copy_fields import FORMATS, MASTER, PURPOSES, CopyFields
from recomposer_app.panels.export_lightroom import LightroomPage
from recomposer_app.panels.export_size import Sizing
from recomposer_app.panels.folders import FolderField
from recomposer_app.panels.questions import confirm
from recomposer_app.preferences import Preferences

SOFT_BELOW_PPI = 150


class ExportDialog(QDialog):
    confirmed = Signal(object, object)
    """The destination and the ExportOptions."""

    def __init__(
        self,
        parent: QWidget,
        preferences: Preferences,
        source: Path,
        size: Size,
        crop: Crop,
        aspect: str,
        xmp: Settings | PhotoError,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._preferences, self._source, self._size, self._crop = preferences, source, size, crop

        tag = aspect.replace(":", "x") if ":" in aspect else "crop"
        self.name = named(QLineEdit(f"{source.stem}-{tag}"), "File name")
        self.suffix = theme.label(role="muted")
        self._beside = beside = pictures_folder() if source == SAMPLE else source.parent
        self.folder = FolderField("Folder")
        self.folder.text.setText(preferences.get("export/folder", "") or str(beside))
        self.copy = copy = CopyFields(self, *FORMATS)
        copy.choose(purpose=preferences.get("export/purpose", MASTER), format=preferences.get("export/format", "JPEG"))
        copy.quality.setValue(preferences.get("export/quality", ExportOptions().quality))
        copy.keep_date.setChecked(preferences.get("export/keep_date", False))
        self._unrendered = _unrendered(xmp)
        self.meaning, self.result_line = theme.label(role="muted", wrap=True), theme.label()
        self.caution = theme.label(role="warning", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.export_button = buttons.addButton("Export", QDialogButtonBox.ButtonRole.AcceptRole)
        self.export_button.setProperty("role", "primary")
        self.export_button.setDefault(True)
        buttons.accepted.connect(self._check)
        buttons.rejected.connect(self.reject)

        self._copy_page = QWidget()
        self._form = form = QFormLayout(self._copy_page, verticalSpacing=9, horizontalSpacing=14)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Name", row(self.name, self.suffix))
        form.addRow("Folder", self.folder)
        form.addRow("Purpose", self.copy.purpose)
        form.addRow("", self.meaning)
        form.addRow("Format", row(self.copy.format, self.copy.quality))
        self.sizing = Sizing(form, preferences, crop, size)
        form.addRow("", self.copy.keep_date)
        form.addRow("Result", self.result_line)
        form.addRow("", self.caution)

        self.lightroom = LightroomPage(
            preferences, source, beside, crop, xmp if isinstance(xmp, Settings) else Settings()
        )
        self.lightroom.confirmed.connect(self.accept)
        self.tabs = named(QTabBar(drawBase=False, expanding=False), "What to export")
        self.tabs.addTab("Cropped &copy")
        self.tabs.addTab("Crop for &Lightroom")
        self.tabs.currentChanged.connect(self._turn_page)
        column = QVBoxLayout(self)
        column.setContentsMargins(20, 8, 20, 14)
        column.setSpacing(12)
        column.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        for part in (self.tabs, self._copy_page, self.lightroom, buttons):
            column.addWidget(part)
        for page in (self._copy_page, self.lightroom):
            page.setFixedWidth(self.fontMetrics().averageCharWidth() * 78)

        for signal in (copy.changed, self.sizing.changed, self.name.textChanged, self.folder.changed):
            signal.connect(self._refresh)
        self._turn_page()

    @property
    def destination(self) -> Path:
        name, suffixes = self.name.text().strip(), FORMATS[self.copy.format.currentText()]
        folder = self.folder.path(self._beside) or self._beside
        return folder / (name if name.lower().endswith(suffixes) else name + suffixes[0])

    def options(self) -> ExportOptions:
        return replace(
            self.sizing.options(),
            quality=self.copy.quality.value(),
            web=self.copy.is_for_web,
            keep_date=self.copy.keep_date.isChecked(),
        )

    def _refresh(self) -> None:
        self.copy.force_web(self.sizing.is_for_web)
        self.meaning.setText(PURPOSES[self.copy.purpose.currentText()])
        self.suffix.setText(FORMATS[self.copy.format.currentText()][0])
        try:
            options = self.options()
        except ValueError as error:
            self.result_line.setText("–")
            self.export_button.setEnabled(False)
            self._warn(f"This cannot be exported: {error}.")
            return
        self.export_button.setEnabled(bool(self.name.text().strip()))
        width, height = options.output_size(self._crop, self._size)
        resolution = f"  ·  {options.ppi:.0f} pixels per inch" if options.ppi else ""
        self.result_line.setText(f"{width} × {height} px  ·  {width * height / 1e6:.1f} MP{resolution}")
        own_width, own_height = self._crop.pixel_size(self._size)
        if self.sizing.is_print and self.sizing.native_ppi < SOFT_BELOW_PPI:
            self._warn(f"The crop holds {self.sizing.native_ppi:.0f} pixels per inch at this size: it may look soft.")
        else:
            self._warn(f"Enlarged from {own_width} × {own_height} px." if width > own_width else "")

    def _warn(self, text: str) -> None:
        self.caution.setText(f"{text}\n{self._unrendered}".strip())
        self._form.setRowVisible(self.caution, bool(self.caution.text()))

    def _turn_page(self) -> None:
        for_lightroom = bool(self.tabs.currentIndex())
        self._copy_page.setVisible(not for_lightroom)
        self.lightroom.setVisible(for_lightroom)
        self.export_button.setText("Write the Crop" if for_lightroom else "Export")
        self._refresh()
        if for_lightroom:
            self.export_button.setEnabled(self.lightroom.is_possible)
        else:
            self.name.setFocus()

    def _check(self) -> None:
        if self.tabs.currentIndex():
            self.lightroom.check()
        elif self._unrendered and is_raw(self._source):
            question = f"{self._unrendered} Render {self._source.name} anyway?"
            confirm(self, question, "Render", self._check_destination)
        else:
            self._check_destination()

    def _check_destination(self) -> None:
        destination = self.destination
        try:
            check_destination(destination, overwrite=True, source=self._source)
        except PhotoError as error:
            self._warn(f"{destination.name}: {error.cause}.")
            return
        if destination.exists():
            question = f"{destination.name} already exists in {destination.parent}. Replace it?"
            confirm(self, question, "Replace", partial(self._go, overwrite=True))
        else:
            self._go(overwrite=False)

    def _go(self, *, overwrite: bool) -> None:
        folder = self.destination.parent
        choices = {
            "folder": "" if folder == self._beside else str(folder),
            "quality": self.copy.quality.value(),
            "keep_date": self.copy.keep_date.isChecked(),
        }
        for name, value in (choices | self.copy.chose).items():
            self._preferences.set(f"export/{name}", value)
        self.sizing.remember()
        self.confirmed.emit(self.destination, replace(self.options(), overwrite=overwrite))
        self.accept()


def _unrendered(xmp: Settings | PhotoError) -> str:
    if isinstance(xmp, PhotoError):
        return f"{Path(xmp.path).name} cannot be read, and may hold colour edits. The copy will not show them."
    return "This photo has colour edits from Lightroom. The copy will not show them." if xmp.has_colour_edits else ""
