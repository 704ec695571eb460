"""Choosing the aspects of a batch."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLineEdit, QMenu, QToolButton, QVBoxLayout, QWidget

from engine import aspect_ratio
from engine.batch import Target
from engine.edits import aspects
from recomposer_app import theme
from recomposer_app.panels.controls import named


class Targets(QWidget):
    """A button for each common aspect, and under them a line for each that is chosen."""

    changed = Signal()
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._chosen: dict[str, Target] = {}  # by aspect
        self._is_untouched = True
        self.buttons: dict[str, QToolButton] = {}
        self.typed = named(QLineEdit(placeholderText="W:H"), "Another aspect")
        self.typed.setFixedWidth(64)
        self.typed.editingFinished.connect(self._add_typed)
        self._lines = QWidget()
        row = QHBoxLayout()
        row.setSpacing(3)
        for aspect in aspects.COMMON:
            text = aspect.capitalize()
            button = self.buttons[aspect] = named(QToolButton(), f"Aspect {text}")
            button.setText(text)
            button.setCheckable(True)
            button.setProperty("role", "filled")
            button.clicked.connect(partial(self._toggle, aspect))
            row.addWidget(button)
        row.addWidget(self._more())
        row.addWidget(self.typed)
        row.addStretch()
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.addLayout(row)
        self._column.addWidget(self._lines)

    @property
    def value(self) -> tuple[Target, ...]:
        return tuple(self._chosen.values())

    def present(self, targets: tuple[Target, ...]) -> None:
        self._chosen = {target.aspect: target for target in targets}
        for aspect, button in self.buttons.items():
            button.setChecked(aspect in self._chosen)
        old, self._lines = self._lines, QWidget()
        lines = QVBoxLayout(self._lines)
        lines.setContentsMargins(0, 0, 0, 0)
        lines.setSpacing(0)
        for target in self.value:
            lines.addLayout(self._line(target))
        self._column.replaceWidget(old, self._lines)
        old.hide()
        old.deleteLater()
        before: QWidget = self.typed
        for control in self._lines.children():
            if isinstance(control, QCheckBox | QToolButton):
                self.setTabOrder(before, before := control)
        self.changed.emit()

    def _more(self) -> QToolButton:
        button = named(QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup), "More aspects")
        button.setText("More")
        button.setProperty("role", "menu")
        button.setMenu(menu := QMenu(button))
        for title, sizes in (("Social", aspects.SOCIAL), ("Screen", aspects.SCREEN)):
            group = menu.addMenu(title)
            for each in sizes:
                text = f"{each.name}, {each.size[0]} × {each.size[1]}"
                group.addAction(text, partial(self._add, Target(each.aspect, size=each.size)))
        group = menu.addMenu("Print")
        for paper in aspects.PRINT:
            group.addAction(paper.name, partial(self._add, Target(paper.aspect, follow_photo=True)))
        return button

    def _line(self, target: Target) -> QHBoxLayout:
        name, line = target.aspect.capitalize(), QHBoxLayout()
        size = f"  ·  exactly {target.size[0]} × {target.size[1]}" if target.size else ""
        line.addWidget(theme.label(name + size), 1)
        if aspect_ratio(target.aspect, (1, 1)) not in (None, 1):
            follow = named(QCheckBox("Turn to follow the photo"), f"Turn {name} to follow the photo")
            follow.setToolTip("As for prints: upright photos get it upright, and wide ones get it on its side")
            follow.setChecked(target.follow_photo)
            follow.toggled.connect(partial(self._follow, target))
            line.addWidget(follow)
        remove = named(QToolButton(), f"Remove {name}")
        remove.setIcon(theme.icon("close", theme.MUTED))
        remove.setProperty("role", "icon")
        remove.clicked.connect(partial(self._toggle, target.aspect))
        line.addWidget(remove)
        return line

    def _follow(self, target: Target, follows: bool) -> None:
        self._chosen[target.aspect] = replace(target, follow_photo=follows)
        self.changed.emit()

    def _toggle(self, aspect: str) -> None:
        if self._chosen.pop(aspect, None):
            self.present(self.value)
        else:
            self._add(Target(aspect))

    def _add(self, target: Target) -> None:
        """The first choice takes the place of a lone "original", which nobody asked for."""
        others = () if self._is_untouched and self.value == (Target(),) else self.value
        self._is_untouched = False
        self.present((*others, target))

    def _add_typed(self) -> None:
        if not (text := self.typed.text().strip()):
            return
        try:
            target = Target(text)
        except ValueError as error:
            self.refused.emit(str(error))
        else:
            self.typed.clear()
            self._add(self._chosen.get(target.aspect, target))
