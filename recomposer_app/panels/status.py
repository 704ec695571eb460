"""The line of facts at the foot of the window."""

from PySide6.QtWidgets import QMenu, QSizePolicy, QStatusBar

from recomposer_app import theme
from recomposer_app.canvas.view import Canvas
from recomposer_app.devices import Devices
from recomposer_app.editor import Editor
from recomposer_app.panels.controls import menu_button
from recomposer_app.sentences import state_of


class StatusBar(QStatusBar):
    def __init__(self, editor: Editor, canvas: Canvas, devices: Devices, device_menu: QMenu) -> None:
        super().__init__(sizeGripEnabled=False)
        self._editor, self._canvas, self._devices = editor, canvas, devices
        self.facts, self.place = theme.label(), theme.label()
        self.facts.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.addWidget(self.facts, 1)
        self.addPermanentWidget(self.place)
        self.device = menu_button(devices.caption, device_menu)
        self.device.setToolTip("Where the model runs")
        self.addPermanentWidget(self.device)
        for signal in (editor.rescored, canvas.zoomed, devices.changed):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        editor, session = self._editor, self._editor.session
        self.device.setText(self._devices.caption)
        if not session.path:
            return
        facts, place = [session.path.name], [f"{session.index + 1} of {len(session.paths)}"]
        if editor.study:
            width, height = session.crop.pixel_size(session.size)
            facts += [f"{width} × {height}", f"{width * height / 1e6:.1f} MP", f"crop score {editor.score:.1f}"]
            zoom = self._canvas.camera.zoom
            place = [state_of(session, session.path), f"{zoom:.0%}" if zoom else "Fit", *place]
        self.facts.setText("  ·  ".join(facts))
        self.place.setText("  ·  ".join(place))
