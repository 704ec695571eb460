"""Messages that float over the photo and never take the keyboard."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QToolButton, QWidget

from recomposer_app import theme

MOST = 4
WIDEST = 640
TOP = 34


class Notice(QFrame):
    def __init__(self, parent: QWidget, text: str, role: str, action: QAction | None) -> None:
        super().__init__(parent)
        self.setProperty("role", role)
        self.label = theme.label(text, wrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.dismiss = QToolButton()
        self.dismiss.setIcon(theme.icon("close", theme.MUTED))
        self.dismiss.setAccessibleName("Dismiss")
        self.timer = QTimer(self, singleShot=True)
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 5, 5, 5)
        row.addWidget(self.label, 1)
        if action:
            row.addWidget(button := QToolButton())
            button.setText(action.iconText())
            button.clicked.connect(action.trigger)
        row.addWidget(self.dismiss)
        self.trimmings = 140 if action else 64


class Notices(QObject):
    """A new message replaces the last one on its topic."""

    def __init__(self, over: QWidget) -> None:
        super().__init__(over)
        self._over = over
        self._shown: dict[str, Notice] = {}
        over.installEventFilter(self)

    @property
    def texts(self) -> list[str]:
        return [notice.label.text() for notice in self._shown.values()]

    def say(self, text: str, topic: str = "remark", action: QAction | None = None) -> None:
        """Stays for about as long as it takes to read."""
        self._show(text, topic, "note", action).timer.start(2500 + 50 * len(text))

    def hold(self, text: str, topic: str) -> None:
        self._show(text, topic, "note")

    def warn(self, text: str, topic: str = "") -> None:
        """Stays until it is dismissed."""
        self._show(text, topic or text, "error")

    def clear(self, topic: str | None = None) -> None:
        for name in [name for name in self._shown if topic in (None, name)]:
            notice = self._shown.pop(name)
            notice.timer.stop()
            notice.hide()
            notice.deleteLater()
        self.arrange()

    def arrange(self) -> None:
        top = TOP
        for notice in self._shown.values():
            needed = notice.label.fontMetrics().size(0, notice.label.text()).width() + notice.trimmings
            width = min(needed, WIDEST, self._over.width() - 24)
            notice.setGeometry((self._over.width() - width) // 2, top, width, notice.heightForWidth(width))
            notice.raise_()
            top += notice.height() + 6

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.arrange()
        return False

    def _show(self, text: str, topic: str, role: str, action: QAction | None = None) -> Notice:
        self.clear(topic)
        if len(self._shown) == MOST:
            self.clear(next(iter(self._shown)))
        notice = self._shown[topic] = Notice(self._over, text, role, action)
        for signal in (notice.dismiss.clicked, notice.timer.timeout):
            signal.connect(lambda: self.clear(topic))
        notice.show()
        self.arrange()
        return notice
