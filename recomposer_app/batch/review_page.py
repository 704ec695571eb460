"""The review: a grid for each aspect, beside the current photo."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction, QKeySequence, QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QMenu,
    QPushButton,
    QStackedWidget,
    QTabBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from recomposer_app import theme
from recomposer_app.batch.commands import Commands
from recomposer_app.batch.counting import count
from recomposer_app.batch.details import Details
from recomposer_app.batch.grid import CELL, Grid
from recomposer_app.batch.previews import Previews
from recomposer_app.batch.review import Review, Step
from recomposer_app.panels.controls import Caution, action_button, named
from recomposer_app.panels.notices import Notices

_BUTTONS = (
    "Accept and Move On", "Whole Frame with Borders", "Skip", "Next Doubtful Photo",
    "Copy Crop", "Paste Crop to Selected", "Undo", "Larger Photo",
)  # fmt: skip


class ReviewPage(QWidget):
    back = Signal()
    write = Signal()

    def __init__(self, review: Review, thumbnails: Previews, details: Details) -> None:
        super().__init__()
        self.review = review
        self._is_large = False
        self._ending: str | None = None
        self.tabs = named(QTabBar(drawBase=False, expanding=False), "Aspect")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.grids = [Grid(review, target, thumbnails) for target in review.targets]
        self._stack = QStackedWidget()
        self.details = details
        self.notices = Notices(self.details.loupe)
        self.status, self.trouble = theme.label(role="muted"), Caution()
        self.menu = QMenu(self)
        self.commands = Commands(review, lambda: self.grid, self.menu)
        for grid in self.grids:
            grid.selectionModel().currentChanged.connect(self._refresh)
            grid.doubleClicked.connect(self._toggle_large)
            self._stack.addWidget(grid)
            self.tabs.addTab("")
        self._add_actions()
        self._lay_out()

        review.arrived.connect(self._recount)
        review.changed.connect(self._recount)
        review.changed.connect(self._refresh)
        thumbnails.changed.connect(self._refresh)
        self.tabs.currentChanged.connect(self._show_aspect)
        self.commands.said.connect(self.notices.say)
        self.commands.travelled.connect(self._show_step)
        self.details.loupe.adjusted.connect(self.commands.adjust)
        for rank, card in enumerate(self.details.cards):
            card.clicked.connect(self.commands.actions[f"Take Suggestion {rank + 1}"].trigger)
        self._refresh()
        self._recount()

    @property
    def grid(self) -> Grid:
        return self.grids[self.tabs.currentIndex()]

    def end(self, cause: str = "") -> None:
        """No more proposals will come."""
        self._ending = cause
        self._recount()

    def showEvent(self, event: QShowEvent) -> None:
        self.grid.setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_grid()

    def _add_actions(self) -> None:
        add, tabs = partial(self.commands.actions.add, self.menu), self.tabs
        self.menu.addSeparator()
        add("Next Doubtful Photo", "D", self._next_doubtful, lambda: self.grid.paths, short="Next doubtful")
        add("Larger Photo", "E", self._toggle_large, checked=lambda: self._is_large, short="Larger")
        for text, key, step in (("Next Aspect", "Ctrl+Tab Ctrl+Right", 1), ("Previous Aspect", "Ctrl+Left", -1)):
            add(text, key, partial(self._step_aspect, step), lambda: tabs.count() > 1)
        add("Write", "Ctrl+E", self.write.emit).setAutoRepeat(False)
        self.addActions(self.menu.actions())

    def _lay_out(self) -> None:
        actions = self.commands.actions
        keys = named(QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup), "All keys")
        keys.setProperty("role", "menu")
        keys.setText("All keys")
        keys.setMenu(self.menu)
        back = QPushButton("Back to Set-up")
        back.clicked.connect(self.back)
        self.write_button = QPushButton(f"Write All ({_key(actions['Write'])})")
        self.write_button.setProperty("role", "primary")
        self.write_button.setToolTip("Every aspect of every photo that is not skipped, accepted or not")
        self.write_button.clicked.connect(self.write)

        top, middle, buttons, bottom = QHBoxLayout(), QHBoxLayout(), QHBoxLayout(), QHBoxLayout()
        top.addWidget(self.tabs, 1)
        top.addWidget(self.status)
        middle.addWidget(self._stack)
        middle.addWidget(self.details, 1)
        for name in _BUTTONS:
            buttons.addWidget(_keyed_button(actions[name]))
        buttons.addStretch()
        buttons.addWidget(keys)
        hint = "Shift+arrows select  ·  1–5 take a suggestion  ·  Alt+arrows nudge  ·  Alt+= and Alt+- resize"
        hint += "  ·  Ctrl+Tab next aspect" * (len(self.grids) > 1)
        bottom.addWidget(back)
        bottom.addWidget(theme.label(hint, "muted", wrap=True), 1)
        bottom.addWidget(self.write_button)
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 2, 12, 10)
        column.addLayout(top)
        column.addWidget(self.trouble)
        column.addLayout(middle, 1)
        column.addLayout(buttons)
        column.addLayout(bottom)
        for row in (column, buttons):
            row.setSpacing(6)
        bottom.setSpacing(14)

    def _fit_grid(self) -> None:
        columns = 1 if self._is_large else max(2, round(0.46 * self.width() / CELL.width()))
        self._stack.setFixedWidth(columns * CELL.width() + 14)
        self.details.widen(self._is_large)
        QTimer.singleShot(0, self, lambda: self.grid.scrollTo(self.grid.currentIndex()))

    def _toggle_large(self) -> None:
        self._is_large = not self._is_large
        self._fit_grid()
        self._refresh()

    def _next_doubtful(self) -> None:
        """When this aspect has none left, the next aspect's."""
        here = self.tabs.currentIndex()
        for grid in (*self.grids[here:], *self.grids[:here]):
            if rows := grid.doubtful_rows():
                after = grid.currentIndex().row() if grid is self.grid else -1
                self.tabs.setCurrentIndex(self.grids.index(grid))
                grid.go_to(next((row for row in rows if row > after), rows[0]))
                return
        self.notices.say("No doubtful photo is left." if self._ending is not None else "No doubtful photo so far.")

    def _step_aspect(self, step: int) -> None:
        self.tabs.setCurrentIndex((self.tabs.currentIndex() + step) % self.tabs.count())

    def _show_aspect(self, index: int) -> None:
        self._stack.setCurrentIndex(index)
        if not self.tabs.hasFocus():
            self.grid.setFocus()
        self._refresh()

    def _show_step(self, step: Step) -> None:
        """So that nothing is undone out of sight."""
        self.tabs.setCurrentIndex(self.review.targets.index(step.target))
        self.grid.go_to(self.grid.paths.index(next(iter(step.changes))))

    def _refresh(self) -> None:
        self.commands.actions.refresh()
        self.details.present(self.grid)

    def _recount(self) -> None:
        review = self.review
        for index, target in enumerate(review.plan.recipe.targets):
            doubtful = len(review.doubtful[target.name])
            self.tabs.setTabText(
                index, target.aspect.capitalize() + (f"  ·  {doubtful:,} doubtful" if doubtful else "")
            )
        seen, total = len(review.proposals) + len(review.failures), len(review.plan.items)
        if self._ending is None:
            self.status.setText(f"Proposing crops: {seen:,} of {total:,}")
        else:
            self.status.setText(count(total, "photo") if seen == total else f"{seen:,} of {count(total, 'photo')}")
        troubles = [f"No more crops can be proposed: {self._ending}"] if self._ending else []
        if failures := review.failures:
            first = f"{failures[0].path.name}: {failures[0].cause}"
            troubles.append(f"{count(len(failures), 'photo')} cannot be cropped. {first}{' …' * (len(failures) > 1)}")
        self.trouble.say("\n".join(troubles))


def _key(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText).replace("Return", "Enter")


def _keyed_button(action: QAction) -> QToolButton:
    action.setIconText(f" {action.iconText()} ({_key(action)}) ")
    return action_button(action)
