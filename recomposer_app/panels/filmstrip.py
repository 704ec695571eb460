"""The open photos in a row, each with its crop and state."""

import html
from pathlib import Path

from PySide6.QtCore import QEvent, QModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QHelpEvent, QImage, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QAbstractItemView, QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from engine import PhotoError
from engine.edits import Uncropped
from recomposer_app import theme
from recomposer_app.panels.cards import paint_crop, paint_thumbnail, paint_tile
from recomposer_app.panels.photo_list import Index, PhotoList, Select
from recomposer_app.sentences import state_of
from recomposer_app.session import Session
from recomposer_app.thumbnails import Thumbnails

CELL = QSize(100, 72)
AHEAD = 6  # photos read beyond those in view


class Filmstrip(PhotoList):
    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        self.thumbnails, self._session, self._is_selecting = thumbnails, session, False
        super().__init__("Filmstrip")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(CELL.height() + 10)
        self.setItemDelegate(Cell(self, session, thumbnails))
        self.pressed.connect(self._press)
        self.horizontalScrollBar().valueChanged.connect(self._want_thumbnails)
        session.opened.connect(self._list)
        session.moved.connect(self._follow)
        session.changed.connect(self.viewport().update)
        thumbnails.changed.connect(self.viewport().update)

    @property
    def selected(self) -> list[Path]:
        return [self._session.paths[row] for row in self.selected_rows]

    def select_only_current(self) -> None:
        self.select_only(self._session.index)

    def extend_selection(self, step: int) -> None:
        """Go to a neighbour, and add it to the selection."""
        row = self._session.index + step
        self.selectionModel().select(self.rows.index(row), Select.Select)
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
        self.rows.setStringList([path.name for path in self._session.paths])

    def _follow(self) -> None:
        row = self._session.index
        if not self.selectionModel().isSelected(self.rows.index(row)):
            self.select_only_current()
        for near in (row - 1, row + 1, row):
            self.scrollTo(self.rows.index(near))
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
            "Skipped": theme.icon("close", theme.TEXT),
            "With borders": theme.icon("borders", theme.TEXT),
        }
        self._alert = theme.icon("alert-outline", theme.WARNING)

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return CELL

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        path, cell = self._session.paths[index.row()], QRectF(option.rect).adjusted(3, 5, -1, -1)
        found, framing = self._thumbnails.found.get(path), self._session.photos.framing_of(path)
        painter.save()
        fill = QColor(theme.DISABLED) if self._view.selectionModel().isSelected(index) else None
        paint_tile(painter, cell, fill, current=index.row() == self._session.index)
        if isinstance(found, PhotoError):
            self._alert.paint(painter, cell.adjusted(22, 22, -22, -22).toRect())
        elif isinstance(found, QImage):
            place = paint_thumbnail(painter, found, cell.adjusted(4, 4, -4, -4))
            uncropped = self._session.photos.uncropped_of(path)
            if uncropped is Uncropped.SKIP:
                painter.fillRect(place, theme.faded(theme.SURROUND, 0.8))
            elif framing and not uncropped:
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
        found, framing = self._thumbnails.found.get(path), self._session.photos.framing_of(path)
        is_begun = framing or self._session.photos.uncropped_of(path)
        state = (
            f"{self._session.photos.aspect_of(path)} · {state_of(self._session, path)}"
            if is_begun
            else "not cropped yet"
        )
        text = f"{path.name}\n{found.cause if isinstance(found, PhotoError) else state}"
        # Qt guesses whether a tooltip is markup, so it is made to be, and the name is escaped.
        QToolTip.showText(event.globalPos(), f'<p style="white-space: pre">{html.escape(text)}</p>', view)
        return True
