"""The open photos in a row, each with its crop and state."""

import html

from PySide6.QtCore import (
    QEvent,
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
from recomposer_app.edits import State
from recomposer_app.panels.cards import paint_crop, paint_thumbnail
from recomposer_app.session import Session
from recomposer_app.thumbnails import Thumbnails

CELL = QSize(100, 72)
AHEAD = 6  # photos read beyond those in view
Index = QModelIndex | QPersistentModelIndex


class Filmstrip(QListView):
    def __init__(self, session: Session, thumbnails: Thumbnails) -> None:
        self.thumbnails, self._session = thumbnails, session
        super().__init__(flow=QListView.Flow.LeftToRight, uniformItemSizes=True)
        self.setAccessibleName("Filmstrip")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(CELL.height() + 10)
        self._names = QStringListModel(self)  # Qt's own model: laying out thousands of rows never enters Python
        self.setModel(self._names)
        self.setItemDelegate(Cell(self, session, thumbnails))
        self.pressed.connect(lambda index: session.go_to(index.row()))
        self.horizontalScrollBar().valueChanged.connect(self._want_thumbnails)
        session.opened.connect(self._list)
        session.moved.connect(self._follow)
        session.changed.connect(self.viewport().update)
        thumbnails.changed.connect(self.viewport().update)

    def wheelEvent(self, event: QWheelEvent) -> None:
        bar, turned = self.horizontalScrollBar(), event.angleDelta()
        bar.setValue(bar.value() - (turned.x() or turned.y()) * 2)

    def updateGeometries(self) -> None:
        super().updateGeometries()
        bar = self.horizontalScrollBar()
        bar.setEnabled(bar.maximum() > 0)
        self._want_thumbnails()

    def _list(self) -> None:
        self._names.setStringList([path.name for path in self._session.paths])

    def _follow(self) -> None:
        row = self._session.index
        self.setCurrentIndex(self._names.index(row))
        for near in (row - 1, row + 1, row):
            self.scrollTo(self._names.index(near))
        self._want_thumbnails()

    def _want_thumbnails(self) -> None:
        first = self.horizontalScrollBar().value() // CELL.width()
        self.thumbnails.want(self._session.paths[first : first + self.width() // CELL.width() + 2 + AHEAD])


class Cell(QStyledItemDelegate):
    def __init__(self, view: Filmstrip, session: Session, thumbnails: Thumbnails) -> None:
        super().__init__(view)
        self._session, self._thumbnails = session, thumbnails
        self._badges = {
            State.EDITED: theme.icon("pencil", theme.ACCENT),
            State.ACCEPTED: theme.icon("check-bold", theme.GOOD),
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
        painter.setBrush(theme.faded(theme.CONTROL, 0.6))
        painter.drawRoundedRect(cell, 4, 4)
        if isinstance(found, PhotoError):
            self._alert.paint(painter, cell.adjusted(22, 22, -22, -22).toRect())
        elif isinstance(found, QImage):
            place = paint_thumbnail(painter, found, cell.adjusted(4, 4, -4, -4))
            if framing:
                paint_crop(painter, place, framing.crop, (found.width(), found.height()))
            if framing and framing.is_users:
                badge = QRectF(cell.right() - 20, cell.bottom() - 20, 18, 18)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(theme.SURROUND))
                painter.drawEllipse(badge)
                self._badges[framing.state].paint(painter, badge.adjusted(2, 2, -2, -2).toRect())
        painter.restore()

    def helpEvent(self, event: QHelpEvent, view: QAbstractItemView, option: QStyleOptionViewItem, index: Index) -> bool:
        if event.type() != QEvent.Type.ToolTip or not index.isValid():
            return False
        path = self._session.paths[index.row()]
        found, framing = self._thumbnails.found.get(path), self._session.framing_of(path)
        state = f"{self._session.aspect_of(path)}, {framing.state}" if framing else "not cropped yet"
        text = f"{path.name}\n{found.cause if isinstance(found, PhotoError) else state}"
        # Qt guesses whether a tooltip is markup, so it is made to be, and the name is escaped.
        QToolTip.showText(event.globalPos(), f'<p style="white-space: pre">{html.escape(text)}</p>', view)
        return True
