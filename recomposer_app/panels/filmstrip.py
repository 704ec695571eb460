"""The open photos in a row, each with its crop and state."""

import html
from pathlib import Path

from PySide6.QtCore import (
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSize,
    QStringListModel,
    Qt,
)
from PySide6.QtGui import (
    QColor,
    QHelpEvent,
    QImage,
    QMouseEvent,
    QPainter,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
)

from engine import PhotoError
from recomposer_app import theme
from recomposer_app.panels.cards import paint_crop, paint_thumbnail
from recomposer_app.sentences import state_of
from recomposer_app.session import Session
from recomposer_app.thumbnails import Thumbnails

CELL = QSize(100, 72)
AHEAD = 6  # photos read beyond those in view
Index = QModelIndex | QPersistentModelIndex
Select = QItemSelectionModel.SelectionFlag


class Filmstrip(QListView):
    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        self.thumbnails, self._session, self._is_selecting = thumbnails, session, False
        super().__init__(flow=QListView.Flow.LeftToRight, uniformItemSizes=True)
        self.setAccessibleName("Filmstrip")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(CELL.height() + 10)
        self._names = QStringListModel(self)  # Qt's own model: laying out thousands of rows never enters Python
        self.setModel(self._names)
        self.setItemDelegate(Cell(self, session, thumbnails))
        self.pressed.connect(self._press)
        self.horizontalScrollBar().valueChanged.connect(self._want_thumbnails)
        session.opened.connect(self._list)
        session.moved.connect(self._follow)
        session.changed.connect(self.viewport().update)
        thumbnails.changed.connect(self.viewport().update)

    @property
    def selected(self) -> list[Path]:
        return [self._session.paths[row] for row in sorted(index.row() for index in self.selectedIndexes())]

    def select_only_current(self) -> None:
        self.selectionModel().setCurrentIndex(self._names.index(self._session.index), Select.ClearAndSelect)

    def extend_selection(self, step: int) -> None:
        """Go to a neighbour, and add it to the selection."""
        row = self._session.index + step
        self.selectionModel().select(self._names.index(row), Select.Select)
        self._session.go_to(row)

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar, turned = self.horizontalScrollBar(), event.angleDelta()
        bar.setValue(bar.value() - (turned.x() or turned.y()) * 2)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """With Shift or Ctrl a click only selects, and the photo in view stays."""
        self._is_selecting = bool(event.modifiers())
        super().mousePressEvent(event)

    def updateGeometries(self) -> None:
        super().updateGeometries()
        bar = self.horizontalScrollBar()
        bar.setEnabled(bar.maximum() > 0)
        self._want_thumbnails()

    def _press(self, index: QModelIndex) -> None:
        if not self._is_selecting:
            self._session.go_to(index.row())

    def _list(self) -> None:
        self._names.setStringList([path.name for path in self._session.paths])

    def _follow(self) -> None:
        row = self._session.index
        if not self.selectionModel().isSelected(self._names.index(row)):
            self.select_only_current()
        for near in (row - 1, row + 1, row):
            self.scrollTo(self._names.index(near))
        self._want_thumbnails()

    def _want_thumbnails(self) -> None:
        first = self.horizontalScrollBar().value() // CELL.width()
        self.thumbnails.want(self._session.paths[first : first + self.width() // CELL.width() + 2 + AHEAD])


class Cell(QStyledItemDelegate):
    def __init__(self, view: Filmstrip, session: Session, thumbnails: Thumbnails) -> None:
        super().__init__(view)
        self._view, self._session, self._thumbnails = view, session, thumbnails
        self._badges = {
            "Edited": theme.icon("pencil", theme.ACCENT),
            "Accepted": theme.icon("check-bold", theme.GOOD),
            "From XMP": theme.icon("crop", theme.TEXT),
        }
        self._alert = theme.icon("alert-outline", theme.WARNING)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return CELL

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        path, cell = self._session.paths[index.row()], QRectF(option.rect).adjusted(3, 5, -1, -1)
        found, framing = self._thumbnails.found.get(path), self._session.framing_of(path)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        is_current = index.row() == self._session.index
        painter.setPen(QPen(QColor(theme.ACCENT), 1.5) if is_current else QPen(Qt.PenStyle.NoPen))
        is_selected = self._view.selectionModel().isSelected(index)
        painter.setBrush(QColor(theme.DISABLED) if is_selected else theme.faded(theme.CONTROL, 0.6))
        painter.drawRoundedRect(cell, 4, 4)
        if isinstance(found, PhotoError):
            self._alert.paint(painter, cell.adjusted(22, 22, -22, -22).toRect())
        elif isinstance(found, QImage):
            place = paint_thumbnail(painter, found, cell.adjusted(4, 4, -4, -4))
            if framing:
                paint_crop(painter, place, framing.crop, (found.width(), found.height()))
            if icon := self._badges.get(state_of(self._session, path)):
                badge = QRectF(cell.right() - 20, cell.bottom() - 20, 18, 18)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(theme.SURROUND))
                painter.drawEllipse(badge)
                icon.paint(painter, badge.adjusted(2, 2, -2, -2).toRect())
        painter.restore()

    def helpEvent(self, event: QHelpEvent, view: QAbstractItemView, option: QStyleOptionViewItem, index: Index) -> bool:
        if event.type() != QEvent.Type.ToolTip or not index.isValid():
            return False
        path = self._session.paths[index.row()]
        found, framing = self._thumbnails.found.get(path), self._session.framing_of(path)
        state = f"{self._session.aspect_of(path)} · {state_of(self._session, path)}" if framing else "not cropped yet"
        text = f"{path.name}\n{found.cause if isinstance(found, PhotoError) else state}"
        # Qt guesses whether a tooltip is markup, so it is made to be, and the name is escaped.
        QToolTip.showText(event.globalPos(), f'<p style="white-space: pre">{html.escape(text)}</p>', view)
        return True
