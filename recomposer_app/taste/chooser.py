"""A drop-down list of the saved tastes."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from engine.taste import list_tastes

DEFAULT = "Default taste"


class TasteChooser(QComboBox):
    chosen = Signal(object)
    """The user picked this name, or None for the default."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName("Taste")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(10)
        self.activated.connect(lambda: self.chosen.emit(self.taste))
        self.refresh()

    @property
    def taste(self) -> str | None:
        """A name or a file. One that is not saved is listed all the same, so that no choice changes unseen."""
        return self.currentData()

    @taste.setter
    def taste(self, chosen: str | None) -> None:
        names = list(dict.fromkeys([None, *list_tastes(), chosen]))
        self.clear()
        for name in names:
            self.addItem(name or DEFAULT, name)
        self.setCurrentIndex(names.index(chosen))

    def refresh(self) -> None:
        self.taste = self.taste

    def showPopup(self) -> None:
        self.refresh()
        super().showPopup()
