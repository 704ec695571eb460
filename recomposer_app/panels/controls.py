"""Buttons and fields that leave the keyboard to the photo."""

from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLabel, QMenu, QSizePolicy, QToolButton, QWidget

W = TypeVar("W", bound=QWidget)


def named(widget: W, name: str) -> W:
    """Give a widget the name that a screen reader speaks."""
    widget.setAccessibleName(name)
    return widget


def combo(name: str, *items: str) -> QComboBox:
    box = named(QComboBox(), name)
    box.addItems(items)
    return box


def row(wide: QWidget, narrow: QWidget) -> QHBoxLayout:
    layout = QHBoxLayout()
    layout.setSpacing(6)
    layout.addWidget(wide, 1)
    layout.addWidget(narrow)
    return layout


def action_button(action: QAction, role: str = "filled") -> QToolButton:
    """`role` picks its style in theme.qss."""
    button = QToolButton()
    button.setDefaultAction(action)
    button.setAccessibleName(action.text())
    button.setIconSize(QSize(18, 18))
    button.setProperty("role", role)
    button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
    return button


def menu_button(text: str, menu: QMenu) -> QToolButton:
    button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setText(text)
    button.setProperty("role", "menu")
    button.setMenu(menu)
    return named(button, menu.title().replace("&", ""))


class Caution(QLabel):
    """A warning that takes room only while there is one."""

    def __init__(self) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", "warning")
        self.hide()

    def say(self, text: str) -> None:
        self.setText(text)
        self.setVisible(bool(text))


class OwnEnter(QObject):
    """Makes Enter finish what is typed in a field, where it would otherwise accept the photo and move on."""

    def __init__(self, field: QWidget) -> None:
        super().__init__(field)
        field.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.accept()
            return event.type() == QEvent.Type.ShortcutOverride
        return False
