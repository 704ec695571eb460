"""The steering controls that the editor and the batch share."""

from PySide6.QtWidgets import QComboBox, QDoubleSpinBox

from engine import Steering

TEXT_SIDES = {None: "None", "left": "Left", "right": "Right", "top": "Top", "bottom": "Bottom"}


class Megapixels(QDoubleSpinBox):
    def __init__(self) -> None:
        super().__init__(decimals=1, maximum=500, suffix=" MP")
        self.setAccessibleName("Minimum megapixels")
        self.setSpecialValueText("Any size")

    @property
    def wish(self) -> float | None:
        return self.value() or None

    def present(self, steering: Steering) -> None:
        if self.wish != steering.min_megapixels:  # setting it would wipe a half-typed number
            self.setValue(steering.min_megapixels or 0)


class TextSpace(QComboBox):
    """Its `currentData` is the side."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Space for text")
        for side, text in TEXT_SIDES.items():
            self.addItem(text, side)

    def present(self, steering: Steering) -> None:
        self.setCurrentText(TEXT_SIDES[steering.text_space])
