"""What stands in the photo's place when there is none to show."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFrame, QHBoxLayout, QPushButton, QVBoxLayout

from recomposer_app import theme
from recomposer_app.opening import Opener

CENTRE = Qt.AlignmentFlag.AlignCenter


class Welcome(QFrame):
    def __init__(self, opener: Opener) -> None:
        super().__init__()
        emblem = theme.label()
        emblem.setPixmap(QApplication.windowIcon().pixmap(72))
        buttons = QHBoxLayout()
        buttons.addStretch()
        for text, role, run in (
            ("Open Photos…", "primary", opener.ask_for_photos),
            ("Open a Folder…", "", opener.ask_for_folder),
            ("Try the Sample", "", opener.open_sample),
        ):
            buttons.addWidget(button := QPushButton(text))
            button.setProperty("role", role)
            button.clicked.connect(run)
        buttons.addStretch()

        column = QVBoxLayout(self)
        column.setSpacing(10)
        column.addStretch(4)
        column.addWidget(emblem, alignment=CENTRE)
        column.addWidget(theme.label("Drop photos or a folder here", "title"), alignment=CENTRE)
        promise = "Get ranked crops at any aspect, and see why each one works."
        column.addWidget(theme.label(promise, "muted"), alignment=CENTRE)
        column.addSpacing(14)
        column.addLayout(buttons)
        column.addStretch(5)
        column.addWidget(theme.label("RAW, JPEG, HEIC, AVIF, JPEG XL, PNG, TIFF and WebP.", "muted"), alignment=CENTRE)
        small_print = "Originals are never changed, and nothing leaves this computer."
        column.addWidget(theme.label(small_print, "muted"), alignment=CENTRE)


class MessagePage(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.text = theme.label(role="title", wrap=True), theme.label(role="muted", wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        column = QVBoxLayout(self)
        column.setContentsMargins(40, 0, 40, 0)
        column.addStretch()
        for label in (self.title, self.text):
            label.setAlignment(CENTRE)
            label.setMinimumWidth(1)  # a long file name must not widen the window
            column.addWidget(label)
        column.addStretch()

    def tell(self, title: str, text: str) -> None:
        self.title.setText(title)
        self.text.setText(text)
