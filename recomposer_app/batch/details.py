"""All about the current photo of a review: its picture, its doubts and the other suggestions."""

from PySide6.QtCore import QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from engine import Crop, Size, size_at
from recomposer_app import reframing, theme
from recomposer_app.batch.borders import paint_cut
from recomposer_app.batch.choice import Choice
from recomposer_app.batch.grid import Grid
from recomposer_app.batch.loupe import Loupe
from recomposer_app.batch.previews import Previews
from recomposer_app.batch.scores import Scores
from recomposer_app.editor import SUGGESTIONS
from recomposer_app.images import THUMBNAIL_EDGE
from recomposer_app.panels.cards import Card
from recomposer_app.pictures import SETTLE_MS


class Details(QWidget):
    def __init__(self, pictures: Previews, scores: Scores) -> None:
        super().__init__()
        self._pictures, self._scores = pictures, scores
        self._grid: Grid | None = None
        self._cuts: dict[tuple[int, Crop], QImage] = {}  # of the cards on show
        self.loupe = Loupe()
        self.name, self.facts = theme.label(), theme.label(role="muted")
        self.name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.words, self.doubts = theme.label(role="muted"), theme.label(role="warning", wrap=True)
        for label in (self.words, self.doubts):  # the photo above must keep its size from one to the next
            label.setFixedHeight(2 * label.fontMetrics().lineSpacing())
            label.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.cards = [Card(str(rank + 1), f"Suggestion {rank + 1}") for rank in range(SUGGESTIONS)]

        caption, column = QHBoxLayout(), QVBoxLayout()
        self._cards, self._whole = QHBoxLayout(), QVBoxLayout(self)
        caption.addWidget(self.name, 1)
        caption.addWidget(self.facts)
        for card in self.cards:
            self._cards.addWidget(card)
        self._whole.setContentsMargins(0, 2, 0, 0)
        self._whole.setSpacing(4)
        column.addWidget(self.loupe, 1)
        column.addLayout(caption)
        column.addWidget(self.words)
        column.addWidget(self.doubts)
        self._whole.addLayout(column, 1)
        self._whole.addLayout(self._cards)

        settle = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self.loupe.resized.connect(settle.start)
        settle.timeout.connect(self._want_pictures)
        pictures.changed.connect(self._refresh)
        scores.changed.connect(self._refresh)

    def present(self, grid: Grid) -> None:
        self._grid = grid
        self._want_pictures()
        self._refresh()

    def widen(self, wide: bool) -> None:
        """With width to spare, the suggestions stand beside the photo and leave it their height."""
        across, down = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom
        self._whole.setDirection(across if wide else down)
        self._cards.setDirection(down if wide else across)
        for card in self.cards:
            card.setMinimumWidth(130 if wide else 0)

    def _want_pictures(self) -> None:
        if grid := self._grid:
            row = grid.currentIndex().row()
            self._pictures.want(grid.paths[row : row + 2], self.loupe.pixels)

    def _refresh(self) -> None:
        if not (self._grid and (choice := self._grid.current)):
            return
        image = self._pictures.get(choice.path) or self._grid.thumbnails.get(choice.path)
        self.loupe.present(choice, image)
        self.name.setText(choice.path.name)
        self.facts.setText("" if choice.ruling.uncropped else _facts(choice, self._scores.of(choice)))
        for label in (self.words, self.doubts):
            label.setText(choice.words)
        self.words.setHidden(bool(choice.doubts))
        self.doubts.setVisible(bool(choice.doubts))
        known, self._cuts = self._cuts, {}
        for rank, card in enumerate(self.cards):
            if not image or rank >= len(choice.pick.suggestions):
                card.present(None)
                continue
            suggestion = choice.pick.suggestions[rank]
            key = image.cacheKey(), suggestion.crop
            self._cuts[key] = known.get(key) or _cut(image, suggestion.crop, choice.size)
            is_current = not choice.ruling.uncropped and reframing.same(suggestion.crop, choice.crop)
            card.present(self._cuts[key], suggestion.score, current=is_current)


def _facts(choice: Choice, score: float | None) -> str:
    crop = choice.crop
    width, height = crop.pixel_size(choice.size)
    turn = [f"{crop.angle:+.1f}°"] if crop.angle else []
    scored = f"crop score {score:.1f}" if score else "crop score –.–"
    return "  ·  ".join([choice.pick.aspect, f"{width} × {height} px", *turn, scored])


def _cut(image: QImage, crop: Crop, size: Size) -> QImage:
    cut = QImage(QSize(*size_at(crop.ratio(size), THUMBNAIL_EDGE)), QImage.Format.Format_RGB32)
    cut.fill(theme.SURROUND)
    with QPainter(cut) as painter:
        paint_cut(painter, image, crop, size, QRectF(cut.rect()))
    return cut
