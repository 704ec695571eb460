"""The wishes that the suggestions follow."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QGridLayout, QHBoxLayout, QSlider, QWidget

from engine import TIGHTEST, Steering
from recomposer_app import theme
from recomposer_app.actions import Actions
from recomposer_app.editor import Editor
from recomposer_app.panels.controls import OwnEnter, action_button

SCALE_STEP = 0.1
TEXT_SIDES = {None: "None", "left": "Left", "right": "Right", "top": "Top", "bottom": "Bottom"}


def current_scale(editor: Editor) -> float:
    """The scale asked for or, if none is, that of the crop in view."""
    session, crop = editor.session, editor.session.framing.crop
    largest = session.largest(crop.ratio(session.size), crop.angle)
    return session.steering.scale or crop.width / largest.width


def stepped_scale(editor: Editor, step: float) -> float:
    return min(max(round(current_scale(editor) + step, 2), TIGHTEST), 1.0)


class SteeringPanel(QWidget):
    def __init__(self, editor: Editor, actions: Actions) -> None:
        super().__init__()
        self._editor = editor
        self.tightness = QSlider(Qt.Orientation.Horizontal)
        self.tightness.setMaximum(round((1 - TIGHTEST) * 100))
        self.tightness.setTracking(False)
        self.tightness.setSingleStep(5)
        self.tightness.setAccessibleName("Looser or tighter")
        self.tightness.valueChanged.connect(lambda value: self._wish(scale=(100 - value) / 100))
        self.megapixels = QDoubleSpinBox(decimals=1, maximum=500, suffix=" MP")
        self.megapixels.setKeyboardTracking(False)
        self.megapixels.setSpecialValueText("Any size")
        self.megapixels.setAccessibleName("Minimum megapixels")
        self.megapixels.valueChanged.connect(lambda value: self._wish(min_megapixels=value or None))
        self.megapixels.editingFinished.connect(self._leave_megapixels)
        OwnEnter(self.megapixels)
        self.text_space = QComboBox()
        self.text_space.addItems(list(TEXT_SIDES.values()))
        self.text_space.setAccessibleName("Space for text")
        self.text_space.activated.connect(lambda index: self._wish(text_space=list(TEXT_SIDES)[index]))
        for chooser in (self.tightness, self.text_space):
            chooser.setFocusPolicy(Qt.FocusPolicy.TabFocus)

        tools, slider = QHBoxLayout(), QHBoxLayout()
        tools.addWidget(theme.label("Steer", "heading"), 1)
        for name in ("Draw a Region to Keep", "Draw a Region to Leave Out", "Clear Steering"):
            tools.addWidget(action_button(actions[name]))
        for widget in (theme.label("Looser", "muted"), self.tightness, theme.label("Tighter", "muted")):
            slider.addWidget(widget)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(6)
        grid.addLayout(tools, 0, 0, 1, 2)
        grid.addLayout(slider, 1, 0, 1, 2)
        for column, (text, control) in enumerate(
            (("Keep at least", self.megapixels), ("Space for text", self.text_space))
        ):
            grid.addWidget(theme.label(text, "muted"), 2, column)
            grid.addWidget(control, 3, column)
            grid.setColumnStretch(column, 1)
        editor.changed.connect(self._refresh)

    def _wish(self, **wishes: Any) -> None:
        if self._editor.study:
            self._editor.session.wish(**wishes)

    def _leave_megapixels(self) -> None:
        if self.megapixels.hasFocus():
            self.window().setFocus()

    def _refresh(self) -> None:
        is_ready = self._editor.study is not None
        self.setEnabled(is_ready)
        steering = self._editor.session.steering if is_ready else Steering()
        with QSignalBlocker(self.tightness), QSignalBlocker(self.megapixels):
            if self._editor.settled and not self.tightness.isSliderDown():
                self.tightness.setValue(round((1 - current_scale(self._editor)) * 100))
            if self.megapixels.value() != (steering.min_megapixels or 0):  # setting it would wipe a half-typed number
                self.megapixels.setValue(steering.min_megapixels or 0)
        self.text_space.setCurrentIndex(list(TEXT_SIDES).index(steering.text_space))
