"""What the filmstrip and the review's grid have in common."""

from PySide6.QtCore import QItemSelectionModel, QModelIndex, QPersistentModelIndex, QStringListModel
from PySide6.QtWidgets import QListView

Index = QModelIndex | QPersistentModelIndex
Select = QItemSelectionModel.SelectionFlag


class PhotoList(QListView):
    """Cells of one size. `rows` holds what a screen reader says of each."""

    def __init__(self, name: str) -> None:
        super().__init__(flow=QListView.Flow.LeftToRight, uniformItemSizes=True)
        self.setAccessibleName(name)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.rows = QStringListModel(self)  # Qt's own model: laying out thousands of rows never enters Python
        self.setModel(self.rows)

    @property
    def selected_rows(self) -> list[int]:
        return sorted(index.row() for index in self.selectedIndexes())

    def select_only(self, row: int) -> None:
        self.selectionModel().setCurrentIndex(self.rows.index(row), Select.ClearAndSelect)
