"""The saved tastes: what each one is, and using, renaming, deleting and learning them."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from engine import Recomposer, TasteError
from engine.taste import FEWEST, Learned, delete_taste, list_tastes, load_taste, rename_taste
from recomposer_app import theme
from recomposer_app.panels.controls import named
from recomposer_app.panels.questions import confirm
from recomposer_app.taste.chooser import DEFAULT
from recomposer_app.taste.lesson import Lesson
from recomposer_app.taste.pairs import Pairs, Pictured
from recomposer_app.wording import capitalised
from recomposer_app.workers import Workers

_NAME = Qt.ItemDataRole.UserRole
_ABOUT_THE_DEFAULT = (
    "The default crops as most people would.\n"
    f"To teach Recomposer your own way, choose a folder with at least {FEWEST} photos that you cropped; 50 are better. "
    "Nothing leaves this computer."
)


class TasteDialog(QDialog):
    chosen = Signal(object)
    """The name of the taste to use from now on, or None. Also when the one in use is renamed, replaced or deleted."""

    def __init__(self, parent: QWidget, recomposer: Recomposer, workers: Workers) -> None:
        super().__init__(parent)
        self.setWindowTitle("Tastes")
        self._recomposer = recomposer
        self._lessons: dict[str | None, tuple[Learned, list[Pictured]]] = {}
        self.tastes = named(QListWidget(), "Saved tastes")
        self.tastes.setEditTriggers(QListWidget.EditTrigger.EditKeyPressed)
        self.tastes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.tastes.setStyleSheet(f"QListView {{ background: {theme.SURROUND} }} QListView::item {{ padding: 4px }}")
        self.rename, self.delete = (QPushButton(text, autoDefault=False) for text in ("Rename", "Delete"))
        self.account = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "What was learned")
        self.account.setStyleSheet("background: transparent; border: none")
        self.pairs, self.lesson = Pairs(), Lesson(recomposer, workers)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.use = buttons.addButton("Use This Taste", QDialogButtonBox.ButtonRole.AcceptRole)
        self._lay_out(buttons)

        self.tastes.currentRowChanged.connect(self._describe)
        # Queued, since the list is filled anew, and the item must outlive its own signal.
        self.tastes.itemChanged.connect(self._rename, Qt.ConnectionType.QueuedConnection)
        self.rename.clicked.connect(lambda: self.tastes.editItem(self.tastes.currentItem()))
        self.delete.clicked.connect(self._ask_to_delete)
        self.lesson.learned.connect(self._show_learned)
        self.lesson.failed.connect(self._say)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: self.chosen.emit(self._selected))
        self.finished.connect(self.lesson.stop)

    def begin(self, folder: Path | None) -> None:
        field = self.lesson.folder.text
        if folder and not field.isModified():
            field.setText(str(folder))
        self._list(self._in_use)
        self.open()
        self.lesson.button.setDefault(True)
        (self.lesson.name if field.text() else field).setFocus()

    @property
    def _selected(self) -> str | None:
        return self.tastes.currentItem().data(_NAME) if self.tastes.currentRow() > 0 else None

    @property
    def _in_use(self) -> str | None:
        return self._recomposer.taste.name if self._recomposer.taste else None

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        actions = QHBoxLayout()
        actions.addWidget(self.rename)
        actions.addWidget(self.delete)
        self.tastes.setFixedWidth(190)
        grid = QGridLayout(self)
        grid.setContentsMargins(20, 18, 20, 14)
        grid.setSpacing(10)
        grid.addWidget(theme.label("Learn a taste", "heading"), 0, 0, 1, 2)
        grid.addWidget(self.lesson, 1, 0, 1, 2)
        grid.addWidget(theme.label("Your tastes", "heading"), 2, 0, 1, 2)
        grid.addWidget(self.tastes, 3, 0, 2, 1)
        grid.addWidget(self.account, 3, 1)
        grid.addWidget(self.pairs, 4, 1)
        grid.addLayout(actions, 5, 0)
        grid.addWidget(buttons, 5, 1)
        grid.setRowStretch(3, 1)
        grid.setRowStretch(4, 3)
        grid.setColumnStretch(1, 1)
        self.resize(880, 640)

    def _list(self, selected: str | None) -> None:
        names = [None, *list_tastes()]
        self.tastes.clear()
        for name in names:
            item = QListWidgetItem(name or DEFAULT)
            item.setData(_NAME, name)
            if name:
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            self.tastes.addItem(item)
        self.tastes.setCurrentRow(names.index(selected) if selected in names else 0)

    def _describe(self) -> None:
        name = self._selected
        self.rename.setEnabled(bool(name))
        self.delete.setEnabled(bool(name))
        try:
            lines = [load_taste(name).summary if name else _ABOUT_THE_DEFAULT]
        except TasteError as error:
            self.use.setEnabled(False)
            return self._say(str(error))
        self.use.setEnabled(True)
        learned, pictured = self._lessons.get(name, (None, []))
        if learned:
            lines += [*learned.passed_over, *(f"Not read: {problem}" for problem in learned.problems)]
        self.account.setPlainText("\n".join(lines))
        return self.pairs.present(pictured)

    def _say(self, message: str) -> None:
        self.account.setPlainText(capitalised(message))
        self.pairs.present(())

    def _show_learned(self, learned: Learned, pictured: list[Pictured]) -> None:
        name = learned.taste.name
        self._lessons[name] = learned, pictured
        self._list(name)
        self.lesson.name.clear()
        self.use.setFocus()
        if name == self._in_use:
            self.chosen.emit(name)

    def _rename(self) -> None:
        for item in map(self.tastes.item, range(1, self.tastes.count())):
            if (old := item.data(_NAME)) != item.text():
                return self._rename_to(old, item.text())
        return None

    def _rename_to(self, old: str, text: str) -> None:
        try:
            new = rename_taste(old, text)
        except TasteError as error:
            self._list(old)
            return self._say(str(error))
        if old in self._lessons:
            self._lessons[new] = self._lessons.pop(old)
        if old == self._in_use:
            self.chosen.emit(new)
        return self._list(new)

    def _ask_to_delete(self) -> None:
        if name := self._selected:
            confirm(
                self, f"Delete the taste “{name}”? Your photos and crops stay.", "Delete", partial(self._delete, name)
            )

    def _delete(self, name: str) -> None:
        try:
            delete_taste(name)
        except TasteError as error:
            return self._say(str(error))
        self._lessons.pop(name, None)
        if name == self._in_use:
            self.chosen.emit(None)
        return self._list(self._in_use)


def open_taste_dialog(parent: QWidget, recomposer: Recomposer, workers: Workers, folder: Path | None) -> TasteDialog:
    """Shows the parent's one dialog, with `folder` offered to learn from. The caller applies what is `chosen`."""
    dialog = parent.findChild(TasteDialog, options=Qt.FindChildOption.FindDirectChildrenOnly)
    dialog = dialog or TasteDialog(parent, recomposer, workers)
    dialog.begin(folder)
    return dialog
