"""The line of facts at the foot of the window."""

from PySide6.QtWidgets import QSizePolicy, QStatusBar

from recomposer_app import theme
from recomposer_app.canvas.view import Canvas
from recomposer_app.editor import Editor


class StatusBar(QStatusBar):
    def __init__(self, editor: Editor, canvas: Canvas) -> None:
        super().__init__(sizeGripEnabled=False)
        self._editor, self._canvas = editor, canvas
        self.facts, self.place = theme.label(), theme.label()
        self.facts.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.addWidget(self.facts, 1)
        self.addPermanentWidget(self.place)
        editor.rescored.connect(self._refresh)
        canvas.zoomed.connect(self._refresh)

    def _refresh(self) -> None:
        editor, session = self._editor, self._editor.session
        if not session.path:
            return
        facts, place = [session.path.name], [f"{session.index + 1} of {len(session.paths)}"]
        if editor.study:
            width, height = session.crop.pixel_size(session.size)
            facts += [f"{width} × {height}", f"{width * height / 1e6:.1f} MP", f"score {editor.score:.1f}"]
            facts += [editor.recomposer.device.upper()]
            zoom = self._canvas.camera.zoom
            place = [session.framing.state.capitalize(), f"{zoom:.0%}" if zoom else "Fit", *place]
        self.facts.setText("  ·  ".join(facts))
        self.place.setText("  ·  ".join(place))
