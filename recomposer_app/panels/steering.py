"""The wishes that the suggestions follow."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QSlider, QWidget

from engine import TIGHTEST, Steering
from recomposer_app import theme
from recomposer_app.actions import Actions
from recomposer_app.editor import Editor
from recomposer_app.panels.controls import OwnEnter, action_button
from recomposer_app.panels.wishes import Megapixels, TextSpace

SCALE_STEP = 0.1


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
        self.megapixels, self.text_space = Megapixels(), TextSpace()
        self.megapixels.setKeyboardTracking(False)
        self.megapixels.valueChanged.connect(lambda: self._wish(min_megapixels=self.megapixels.wish))
        self.megapixels.editingFinished.connect(self._leave_megapixels)
        OwnEnter(self.megapixels)
        self.text_space.activated.connect(lambda: self._wish(text_space=self.text_space.currentData()))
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
            self.megapixels.present(steering)
        self.text_space.present(steering)
