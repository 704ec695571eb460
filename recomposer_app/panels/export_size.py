"""The rows of the export dialog that decide the size: in pixels, by preset, or on paper."""

from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QHBoxLayout, QSpinBox

from engine import Crop, ExportOptions, Size, size_at
from engine.edits import aspects
from engine.edits.aspects import Preset, PrintPreset, ScreenPreset
from recomposer_app import theme
from recomposer_app.panels.controls import combo, named
from recomposer_app.panels.copy_fields import long_edge_field
from recomposer_app.preferences import Preferences

FULL, LONG_EDGE, PAPER = "Full size", "Long edge", "Print at any size"
PER_INCH = {"in": 1.0, "cm": 2.54}


class Sizing(QObject):
    changed = Signal()

    def __init__(self, form: QFormLayout, preferences: Preferences, crop: Crop, size: Size) -> None:
        super().__init__(form)
        self._form, self._preferences = form, preferences
        self._ratio, self._long_edge = crop.ratio(size), max(crop.pixel_size(size))
        offered: tuple[Preset, ...] = (*aspects.SOCIAL, *aspects.SCREEN, *aspects.PRINT)
        self._presets = {_title(preset): preset for preset in offered if aspects.suits(preset, self._ratio)}
        self._inches = preferences.get("export/print_inches", 12.0)  # of the long side

        self.choice = combo("Size", FULL, LONG_EDGE, *self._presets, PAPER)
        self.long_edge = long_edge_field()
        self.long_edge.setValue(preferences.get("export/long_edge", self.long_edge.value()))
        self.paper_width = named(QDoubleSpinBox(minimum=0.01, maximum=9999), "Print width")
        self.paper_height = named(QDoubleSpinBox(minimum=0.01, maximum=9999), "Print height")
        self.unit = combo("Unit", *PER_INCH)
        self.unit.setCurrentText(preferences.get("export/unit", "in"))
        self.resample = QCheckBox("Resample to")
        self.resample.setChecked(preferences.get("export/resample", False))
        self.ppi = named(QSpinBox(minimum=10, maximum=2400, suffix=" ppi"), "Pixels per inch")
        self.ppi.setValue(preferences.get("export/ppi", 300))

        self._paper_row, self._ppi_row = QHBoxLayout(), QHBoxLayout()
        for widget, stretch in (
            (self.paper_width, 1),
            (theme.label("×"), 0),
            (self.paper_height, 1),
            (self.unit, 0),
        ):
            self._paper_row.addWidget(widget, stretch)
        for row in (self._paper_row, self._ppi_row):
            row.setSpacing(6)
        self._ppi_row.addWidget(self.resample)
        self._ppi_row.addWidget(self.ppi, 1)
        form.addRow("Size", self.choice)
        form.addRow("At most", self.long_edge)
        form.addRow("Print", self._paper_row)
        form.addRow("", self._ppi_row)

        self.choice.setCurrentText(preferences.get("export/size", FULL))
        self.choice.currentTextChanged.connect(self._choose)
        self.unit.currentTextChanged.connect(lambda: self._show_paper())
        for side, _ in self._sides():
            side.valueChanged.connect(self._type_paper)
        for signal in (self.long_edge.valueChanged, self.ppi.valueChanged, self.resample.toggled):
            signal.connect(self.changed)
        self.resample.toggled.connect(self.ppi.setEnabled)
        self._choose()

    @property
    def is_for_web(self) -> bool:
        preset = self._presets.get(self.choice.currentText())
        return isinstance(preset, ScreenPreset) and preset.web

    @property
    def is_print(self) -> bool:
        title = self.choice.currentText()
        return title == PAPER or isinstance(self._presets.get(title), PrintPreset)

    def prefer(self, preset: Preset | None) -> None:
        if preset:
            self.choice.setCurrentText(_title(preset))

    def options(self) -> ExportOptions:
        """ValueError if the numbers make no sense together."""
        preset = self._presets.get(self.choice.currentText())
        if isinstance(preset, ScreenPreset):
            return ExportOptions(size=preset.size)
        if self.is_print and self.resample.isChecked():
            long_edge = max(1, round(self._inches * self.ppi.value()))
            return ExportOptions(size=size_at(self._ratio, long_edge), ppi=self.ppi.value())
        if self.is_print:
            return ExportOptions(ppi=self.native_ppi)
        return ExportOptions(long_edge=self.long_edge.value() if self.choice.currentText() == LONG_EDGE else None)

    @property
    def native_ppi(self) -> float:
        """The crop's own pixels to an inch of the print."""
        return self._long_edge / self._inches

    def remember(self) -> None:
        for name, value in {
            "size": self.choice.currentText(),
            "long_edge": self.long_edge.value(),
            "print_inches": float(self._inches),
            "unit": self.unit.currentText(),
            "resample": self.resample.isChecked(),
            "ppi": self.ppi.value(),
        }.items():
            self._preferences.set(f"export/{name}", value)

    def _sides(self) -> tuple[tuple[QDoubleSpinBox, float], ...]:
        """The two fields, each with what it shows for an inch of the long side."""
        per_inch = PER_INCH[self.unit.currentText()]
        return (
            (self.paper_width, per_inch * min(1, self._ratio)),
            (self.paper_height, per_inch * min(1, 1 / self._ratio)),
        )

    def _choose(self) -> None:
        preset = self._presets.get(self.choice.currentText())
        if isinstance(preset, PrintPreset):
            self._inches = preset.long_side / PER_INCH[preset.unit]
            self.unit.setCurrentText(preset.unit)
        self._form.setRowVisible(self.long_edge, self.choice.currentText() == LONG_EDGE)
        self._form.setRowVisible(self._paper_row, self.is_print)
        self._form.setRowVisible(self._ppi_row, self.is_print)
        self.ppi.setEnabled(self.resample.isChecked())
        self._show_paper()

    def _type_paper(self, value: float) -> None:
        typed = self.sender()
        self._inches = next(value / factor for side, factor in self._sides() if side is typed)
        with QSignalBlocker(self.choice):
            self.choice.setCurrentText(PAPER)
        self._show_paper(but=typed)

    def _show_paper(self, but: QObject | None = None) -> None:
        for side, factor in self._sides():
            if side is not but:
                with QSignalBlocker(side):
                    side.setValue(self._inches * factor)
        self.changed.emit()


def _title(preset: Preset) -> str:
    if isinstance(preset, PrintPreset):
        return f"Print {preset.name}"
    return f"{preset.name}, {preset.size[0]} × {preset.size[1]}"
