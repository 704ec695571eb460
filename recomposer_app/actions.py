"""Actions that work out for themselves whether they are enabled and checked."""

from collections.abc import Callable
from dataclasses import dataclass, field

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from recomposer_app import theme

Condition = Callable[[], object]


@dataclass
class Actions:
    """Every action is made in a menu, and is found again by its text there."""

    _named: dict[str, QAction] = field(default_factory=dict)
    _conditions: list[tuple[Callable[[bool], None], Condition]] = field(default_factory=list)

    def __getitem__(self, text: str) -> QAction:
        return self._named[text]

    def add(
        self,
        menu: QMenu,
        text: str,
        keys: str,
        run: Callable[[], object],
        when: Condition | None = None,
        *,
        checked: Condition | None = None,
        icon: str = "",
        short: str = "",
    ) -> QAction:
        """`keys` are separated by spaces; `short` is the text on a button."""
        action = self._named[text] = menu.addAction(text)
        action.setShortcuts([QKeySequence(key) for key in keys.split()])
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{text.rstrip('…')} ({key})" if key else text)
        action.setIconText(short or text.rstrip("…"))
        action.triggered.connect(lambda: run())
        if icon:
            action.setIcon(theme.icon(icon))
            action.setIconVisibleInMenu(False)
        if when:
            self._conditions.append((action.setEnabled, when))
        if checked:
            action.setCheckable(True)
            action.setAutoRepeat(False)
            action.triggered.connect(lambda: action.setChecked(bool(checked())))
            self._conditions.append((action.setChecked, checked))
        return action

    def refresh(self) -> None:
        for apply, condition in self._conditions:
            apply(bool(condition()))
