"""Everything that the window can do, with its key."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from engine import PATTERNS, REGIONS
from engine.explain import LAYER_CAPTIONS
from recomposer_app.actions import Actions
from recomposer_app.canvas.view import ZOOM_STEP
from recomposer_app.crop_menus import CropMenus
from recomposer_app.devices import CAPTIONS
from recomposer_app.display import Explain, Guide
from recomposer_app.panels.about import show_about

if TYPE_CHECKING:
    from recomposer_app.window import Window


class Menus:
    def __init__(self, window: Window) -> None:
        self.actions = Actions()
        self._window, self._add = window, self.actions.add
        self._editor, self._session, self._display = window.editor, window.session, window.display
        bar = window.menuBar()
        self._fill_file(bar.addMenu("&File"))
        self._fill_edit(bar.addMenu("&Edit"))
        self._fill_photo(bar.addMenu("&Photo"))
        self.crop = CropMenus(window, self.actions)
        self._fill_view(bar.addMenu("&View"))
        self._fill_explain(bar.addMenu("E&xplain"))
        self._add(bar.addMenu("&Help"), "About Recomposer", "F1", partial(show_about, window))
        # The critique passes on every change of the editor and of the display.
        for signal in (window.critique.changed, window.devices.changed, window.exporter.lane.idle):
            signal.connect(self._refresh)
        self._refresh()

    def _ready(self) -> bool:
        return self._editor.study is not None

    def _on_canvas(self) -> bool:
        return self._window.stage.currentWidget() is self._window.stage.canvas

    def _refresh(self) -> None:
        self.actions.refresh()
        history = self._session.history if self._ready() else None
        for verb, steps in (("Undo", history and history.undo), ("Redo", history and history.redo)):
            self.actions[verb].setEnabled(bool(steps))
            self.actions[verb].setText(f"{verb} {steps[-1].name}" if steps else verb)

    def _fill_file(self, menu: QMenu) -> None:
        opener = self._window.opener
        self._add(menu, "Open…", "Ctrl+O", opener.ask_for_photos)
        self._add(menu, "Open Folder…", "Ctrl+Shift+O", opener.ask_for_folder, short="Folder")
        self.recent = menu.addMenu("Open Recent")
        self.recent.aboutToShow.connect(self._list_recent)
        self._add(menu, "Open the Sample Picture", "", opener.open_sample)
        menu.addSeparator()
        exporter = self._window.exporter
        self._add(menu, "Export…", "Ctrl+E Ctrl+Shift+E", exporter.ask, self._ready)
        self._add(
            menu, "Take Back the Crop for Lightroom", "", exporter.undo_xmp, lambda: exporter.written, short="Undo"
        )
        self._add(menu, "Batch…", "Ctrl+B", self._window.batch)
        menu.addSeparator()
        self._add(menu, "Quit", "Ctrl+Q", self._window.close)

    def _list_recent(self) -> None:
        opener = self._window.opener
        self.recent.clear()
        for path in opener.recent:
            text = str(path).replace("&", "&&").replace("\t", " ")
            self.recent.addAction(text, partial(opener.open, [path]))
        self.recent.addSeparator()
        self.recent.addAction("Clear This List", partial(opener.set_recent, [])).setEnabled(bool(opener.recent))

    def _fill_edit(self, menu: QMenu) -> None:
        self._add(menu, "Undo", "Ctrl+Z", self._session.undo, icon="undo")
        self._add(menu, "Redo", "Ctrl+Shift+Z Ctrl+Y", self._session.redo, icon="redo")
        menu.addSeparator()
        self._add(menu, "Cancel", "Esc", self._cancel)
        menu.addSeparator()
        self._add(menu, "Tastes…", "Ctrl+T", self._window.tastes.open_dialog, short="Learn…")
        self.devices, devices = menu.addMenu("Device"), self._window.devices

        def is_chosen(device: str) -> bool:
            return devices.choice == device

        for device, caption in CAPTIONS.items():
            self._add(self.devices, caption, "", partial(devices.choose, device), checked=partial(is_chosen, device))

    def _cancel(self) -> None:
        stage, look = self._window.stage, self._display.look
        stage.canvas.setFocus()
        if self._session.draft or look.drawing:
            stage.canvas.cancel_gesture()
            self._display.set(drawing=None)
        else:
            self._display.set(comparing=False, explain=Explain.NONE, pattern=None, hint_pinned=False)
            stage.notices.clear()

    def _fill_photo(self, menu: QMenu) -> None:
        session = self._session

        def has_next() -> bool:
            return session.index + 1 < len(session.paths)

        self._add(menu, "Previous Photo", "Left", lambda: session.go_to(session.index - 1), lambda: session.index)
        self._add(menu, "Next Photo", "Right", lambda: session.go_to(session.index + 1), has_next)
        self._add(menu, "First Photo", "Home", lambda: session.go_to(0), lambda: session.index)
        self._add(menu, "Last Photo", "End", lambda: session.go_to(len(session.paths) - 1), has_next)
        menu.addSeparator()
        strip = self._window.filmstrip
        self._add(menu, "Select All", "Ctrl+A", strip.selectAll, lambda: session.paths)
        self._add(menu, "Select Only This Photo", "Ctrl+D", strip.select_only_current, lambda: session.paths)
        self._add(
            menu, "Select the Previous Too", "Shift+Left", partial(strip.extend_selection, -1), lambda: session.index
        )
        self._add(menu, "Select the Next Too", "Shift+Right", partial(strip.extend_selection, 1), has_next)
        menu.addSeparator()
        accept = self._add(menu, "Accept and Move On", "Return Enter", self._accept, lambda: self._editor.settled)
        accept.setAutoRepeat(False)  # a key held a moment too long must not accept photos unseen

    def _accept(self) -> None:
        self._session.accept()
        if self._session.index + 1 == len(self._session.paths):
            self._window.stage.notices.say("Accepted. This is the last photo.")
        self._session.go_to(self._session.index + 1)

    def _fill_view(self, menu: QMenu) -> None:
        canvas, display = self._window.stage.canvas, self._display

        def shows(guide: Guide) -> bool:
            return display.look.guide is guide

        self._add(menu, "Zoom In", "Ctrl+= Ctrl++", partial(canvas.zoom_by, ZOOM_STEP), self._on_canvas)
        self._add(menu, "Zoom Out", "Ctrl+-", partial(canvas.zoom_by, 1 / ZOOM_STEP), self._on_canvas)
        self._add(menu, "Fit in Window", "Ctrl+0", canvas.zoom_to_fit, self._on_canvas)
        self._add(menu, "Actual Pixels", "Z", canvas.toggle_actual_pixels, self._on_canvas)
        menu.addSeparator()
        self._add(
            menu,
            "Before and After",
            "\\",
            display.toggle_comparison,
            self._ready,
            checked=lambda: display.look.comparing,
            icon="compare",
        )
        self.guides = menu.addMenu("Guides")
        self._add(self.guides, "Next Guide", "O", display.cycle_guides, self._ready)
        self.guides.addSeparator()
        for guide in Guide:
            self._add(
                self.guides,
                guide.value,
                "",
                partial(display.set, guide=guide, pattern=None),
                checked=partial(shows, guide),
            )

    def _fill_explain(self, menu: QMenu) -> None:
        self.explain, display = menu, self._display

        def add(to: QMenu, text: str, key: str, what: Explain, layer: int = 0, short: str = "") -> None:
            show, checked = partial(display.explain, what, layer), partial(display.explains, what, layer)
            self._add(to, text, key, show, self._ready, checked=checked, short=short)

        for what, key, short in (
            (Explain.HEATMAP, "H", "Heatmap"),
            (Explain.SALIENCY, "S", "Draws the eye"),
            (Explain.PEOPLE, "P", "Faces and people"),
            (Explain.GRID, "G", "All ten layers"),
        ):
            add(menu, what.value, key, what, short=short)
        layers = menu.addMenu(Explain.LAYER.value)
        for layer, (caption, region) in enumerate(zip(LAYER_CAPTIONS, REGIONS, strict=True)):
            key = f"Ctrl+Alt+{(layer + 1) % 10}"
            add(layers, caption, key, Explain.LAYER, layer, region.capitalize())
        menu.addSeparator()
        add(menu, Explain.NONE.value, "", Explain.NONE)
        menu.addSeparator()
        self._fill_critique(menu)

    def _fill_critique(self, menu: QMenu) -> None:
        window, display = self._window, self._display

        def is_laid_over(pattern: str) -> bool:
            return display.look.pattern == pattern

        self._add(
            menu,
            "Critique",
            "C",
            lambda: window.side_panel.toggle_critique(),
            self._ready,
            checked=lambda: display.look.critiquing,
        )
        self._add(
            menu,
            "Always Show the Hint",
            "N",
            display.toggle_hint,
            self._ready,
            checked=lambda: display.look.hint_pinned,
        )
        patterns = menu.addMenu("Composition Pattern")
        for pattern in PATTERNS:
            lay_over, checked = partial(display.lay_over, pattern), partial(is_laid_over, pattern)
            self._add(patterns, pattern.capitalize(), "", lay_over, self._ready, checked=checked)
