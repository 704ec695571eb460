"""The controls for a cropped copy that the export dialog and the batch share."""

from PySide6.QtCore import QObject, QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QSpinBox

from recomposer_app.panels.controls import combo, named

FORMATS = {"JPEG": (".jpg", ".jpeg"), "PNG": (".png",), "TIFF": (".tif", ".tiff"), "WebP": (".webp",)}
MASTER, WEB = "Master", "For the web"
PURPOSES = {
    MASTER: "Keeps the colour profile and capture data, and the bit depth where the format can.",
    WEB: "An sRGB JPEG. Location and serial numbers are removed; copyright is kept.",
}


class CopyFields(QObject):
    """The web forces JPEG, and a social preset forces the web. What the user `chose` comes back after either."""

    changed = Signal()

    def __init__(self, parent: QObject, *formats: str) -> None:
        super().__init__(parent)
        self.purpose, self.format = combo("Purpose", *PURPOSES), combo("Format", *formats)
        self.quality = named(QSpinBox(minimum=1, maximum=100, prefix="Quality "), "Quality")
        self.keep_date = QCheckBox("Keep the original’s file date")
        self.chose = {"purpose": MASTER, "format": formats[0]}
        for index, meaning in enumerate(PURPOSES.values()):
            self.purpose.setItemData(index, meaning, Qt.ItemDataRole.ToolTipRole)
        self.purpose.currentTextChanged.connect(lambda text: self.choose(purpose=text))
        self.format.currentTextChanged.connect(lambda text: self.choose(format=text))
        self.quality.valueChanged.connect(self.changed)
        self.keep_date.toggled.connect(self.changed)

    @property
    def is_for_web(self) -> bool:
        return self.purpose.currentText() == WEB

    def choose(self, **choices: str) -> None:
        self.chose |= choices
        self.force_web(not self.purpose.isEnabled())
        self.changed.emit()

    def force_web(self, forced: bool) -> None:
        with QSignalBlocker(self.purpose), QSignalBlocker(self.format):
            self.purpose.setCurrentText(WEB if forced else self.chose["purpose"])
            self.format.setCurrentText("JPEG" if self.is_for_web else self.chose["format"])
        self.purpose.setEnabled(not forced)
        self.format.setEnabled(not self.is_for_web)
        self.quality.setEnabled(self.format.currentText() not in ("PNG", "TIFF"))


def long_edge_field() -> QSpinBox:
    return named(QSpinBox(minimum=1, maximum=65500, suffix=" px", value=2048), "Long edge")
