"""The proposed crops at one aspect, the doubtful first, and of those the gravest."""

from bisect import bisect_right
from pathlib import Path

from PySide6.QtCore import QModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from engine.batch import Failure, Proposal
from engine.edits import Uncropped
from recomposer_app import theme
from recomposer_app.batch.borders import paint_borders
from recomposer_app.batch.choice import Choice
from recomposer_app.batch.previews import Previews
from recomposer_app.batch.review import Review
from recomposer_app.panels.cards import paint_crop, paint_thumbnail, paint_tile
from recomposer_app.panels.photo_list import Index, PhotoList

CELL = QSize(200, 186)
Move = QAbstractItemView.CursorAction


class Grid(PhotoList):
    """A photo keeps its place when it is decided on, so nothing moves under the user's hands."""

    def __init__(self, review: Review, target: str, thumbnails: Previews) -> None:
        super().__init__("Proposed crops, the doubtful first")
        self.review, self.target, self.thumbnails = review, target, thumbnails
        self.paths: list[Path] = []
        self._ranks: list[tuple[bool, int]] = []  # of each row when it arrived, ascending
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(CELL.height() // 6)
        self.setItemDelegate(Cell(self))
        review.arrived.connect(self._add)
        review.changed.connect(self._repaint)
        thumbnails.changed.connect(self._repaint)

    @property
    def current(self) -> Choice | None:
        return self.choice_at(self.currentIndex().row()) if self.paths else None

    @property
    def selection(self) -> list[Path]:
        """With nothing selected, the current photo."""
        rows = self.selected_rows or [self.currentIndex().row()]
        return [self.paths[row] for row in rows]

    def choice_at(self, row: int) -> Choice:
        return self.review.choice(self.paths[row], self.target)

    def doubtful_rows(self) -> list[int]:
        """Those that still wait for a decision."""
        waiting = self.review.doubtful[self.target]
        return [row for row, path in enumerate(self.paths) if path in waiting]

    def go_to(self, row: int) -> None:
        if 0 <= row < len(self.paths):
            self.select_only(row)

    def moveCursor(self, move: Move, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Left and right carry on in the next row."""
        if step := {Move.MoveLeft: -1, Move.MoveRight: 1}.get(move):
            return self.rows.index(min(max(self.currentIndex().row() + step, 0), len(self.paths) - 1))
        return super().moveCursor(move, modifiers)

    def keyboardSearch(self, search: str) -> None:
        """A mistyped key must not jump to a file that begins with it."""

    def paintEvent(self, event: QPaintEvent) -> None:
        columns, top = max(1, self.viewport().width() // CELL.width()), self.verticalScrollBar().value()
        first, last = top // CELL.height(), (top + self.height()) // CELL.height()
        self.thumbnails.want(self.paths[first * columns : (last + 2) * columns])
        super().paintEvent(event)

    def _add(self, found: Proposal | Failure) -> None:
        if isinstance(found, Failure):
            return
        choice = self.review.choice(found.path, self.target)
        rank = (False, -choice.pick.gravity) if choice.doubts else (True, 0)
        row = bisect_right(self._ranks, rank)
        current = self.currentIndex()
        has_not_begun = current.row() <= 0 and not self.review.done
        is_pushed = row <= current.row() and self.visualRect(current).intersects(self.viewport().rect())
        self._ranks.insert(row, rank)
        self.paths.insert(row, found.path)
        self.rows.insertRow(row)
        self.rows.setData(self.rows.index(row), _spoken(choice))
        if len(self.paths) == 1 or (row == 0 and has_not_begun):
            self.go_to(0)
        elif is_pushed:
            self.scrollTo(self.currentIndex())

    def _repaint(self) -> None:
        self.viewport().update()


class Cell(QStyledItemDelegate):
    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self._grid = grid
        self._badges = {
            "doubtful": theme.icon("alert-outline", theme.WARNING),
            "skipped": theme.icon("close", theme.MUTED),
            "own": theme.icon("pencil", theme.ACCENT),
            "done": theme.icon("check-bold", theme.GOOD),
        }

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return CELL

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        grid, cell = self._grid, QRectF(option.rect).adjusted(2, 2, -4, -4)
        choice, line = grid.choice_at(index.row()), option.fontMetrics.height()
        if index.data() != (spoken := _spoken(choice)):  # for screen readers
            grid.model().setData(index, spoken)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        is_selected = option.state & QStyle.StateFlag.State_Selected
        fill = theme.faded(theme.ACCENT, 0.22) if is_selected else None
        paint_tile(painter, cell, fill, current=index == grid.currentIndex())
        inside = cell.adjusted(7, 7, -7, -5)
        self._paint_picture(painter, choice, inside.adjusted(0, 0, 0, -3 * line - 4))
        name = QRectF(inside.left(), inside.bottom() - 3 * line, inside.width() - line - 4, line)
        painter.setPen(QColor(theme.TEXT))
        painter.drawText(
            name, option.fontMetrics.elidedText(choice.path.name, Qt.TextElideMode.ElideMiddle, int(name.width()))
        )
        if badge := _badge(choice):
            self._badges[badge].paint(painter, QRectF(name.right() + 4, name.top(), line, line).toRect())
        words, room = choice.words, QRectF(name.bottomLeft(), inside.bottomRight())
        while " " in words and painter.boundingRect(room, Qt.TextFlag.TextWordWrap, words).height() > 2.5 * line:
            words = words.rpartition(" ")[0] + "…"
        painter.setPen(QColor(theme.WARNING if choice.doubts else theme.MUTED))
        painter.drawText(room, Qt.TextFlag.TextWordWrap, words)
        painter.restore()

    def _paint_picture(self, painter: QPainter, choice: Choice, room: QRectF) -> None:
        if not (image := self._grid.thumbnails.get(choice.path)):
            return
        match choice.ruling.uncropped:
            case Uncropped.BORDERS:
                paint_borders(painter, choice, image, room)
            case Uncropped.SKIP:
                painter.fillRect(paint_thumbnail(painter, image, room), theme.faded(theme.SURROUND, 0.8))
            case None:
                paint_crop(painter, paint_thumbnail(painter, image, room), choice.crop, choice.size)


def _spoken(choice: Choice) -> str:
    return f"{choice.path.name}: {choice.words}"


def _badge(choice: Choice) -> str | None:
    ruling = choice.ruling
    if ruling.uncropped:
        return "skipped" if ruling.uncropped is Uncropped.SKIP else "done"
    if ruling.framing:
        return "done" if ruling.framing.done else "own"
    return "doubtful" if choice.doubts else None
