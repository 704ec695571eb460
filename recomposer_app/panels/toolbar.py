"""The row of the most used actions."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLineEdit, QMenu, QWidget

from engine.edits import aspects
from recomposer_app.editor import Editor
from recomposer_app.menus import Menus
from recomposer_app.panels.controls import OwnEnter, action_button, menu_button


class Toolbar(QWidget):
    """Not a QToolBar, which in a narrow window would fold Export away."""

    refused = Signal(str)

    def __init__(self, editor: Editor, menus: Menus) -> None:
        super().__init__()
        self._editor, self._actions = editor, menus.actions
        self._for_a_photo: list[QWidget] = []
        self.aspect_field = QLineEdit(placeholderText="W:H", alignment=Qt.AlignmentFlag.AlignCenter)
        self.aspect_field.setAccessibleName("Typed aspect")
        self.aspect_field.setToolTip("Type any aspect, such as 7:5 or 2.39 (T)")
        self.aspect_field.setFixedWidth(self.fontMetrics().horizontalAdvance("210:297") + 12)
        self.aspect_field.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.aspect_field.returnPressed.connect(self._take_typed_aspect)
        OwnEnter(self.aspect_field)

        self._row = row = QHBoxLayout(self)
        row.setContentsMargins(8, 2, 12, 5)
        row.setSpacing(1)
        self._add_buttons("Open…", "Open Folder…", "Batch…")
        self._add_rule()
        self._add_buttons(*(aspect.capitalize() for aspect in aspects.COMMON))
        self._add_menu("More", menus.crop.presets)
        row.addWidget(self.aspect_field)
        self._add_buttons("Swap Orientation", "Lock Aspect")
        self._add_rule()
        self._add_buttons("Level")
        self._add_rule()
        self._add_menu("Guides", menus.guides)
        self._add_menu("Explain", menus.explain)
        self._add_buttons("Before and After")
        row.addStretch()
        self._add_buttons("Undo", "Redo")
        self._add_rule()
        row.addWidget(action_button(self._actions["Export…"], "primary"))
        editor.changed.connect(self._refresh)
        self._refresh()

    def type_aspect(self) -> None:
        self.aspect_field.setFocus()
        self.aspect_field.selectAll()

    def _add_buttons(self, *names: str) -> None:
        for name in names:
            action = self._actions[name]
            self._row.addWidget(action_button(action, "" if action.icon().isNull() else "icon"))

    def _add_rule(self) -> None:
        self._row.addWidget(rule := QFrame())
        rule.setProperty("role", "rule")
        rule.setFixedWidth(13)

    def _add_menu(self, text: str, menu: QMenu) -> None:
        self._row.addWidget(button := menu_button(text, menu))
        self._for_a_photo.append(button)

    def _refresh(self) -> None:
        for widget in (*self._for_a_photo, self.aspect_field):
            widget.setEnabled(bool(self._editor.session.paths) and not self._editor.error)
        if not self.aspect_field.hasFocus():
            aspect = self._editor.session.aspect
            self.aspect_field.setText("" if aspect in aspects.COMMON else aspect)

    def _take_typed_aspect(self) -> None:
        try:
            aspect = aspects.tidy(self.aspect_field.text())
        except ValueError as error:
            self.refused.emit(str(error))
            self.aspect_field.selectAll()
            return
        self.window().setFocus()
        if self._editor.study:
            self._editor.session.choose_aspect(aspect)
