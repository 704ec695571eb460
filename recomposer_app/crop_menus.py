"""The menus that change the crop: Aspect, Crop and Steer."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, get_args

from PySide6.QtWidgets import QMenu

from engine import Crop, Size, Steering, aspect_ratio
from engine.edits import aspects
from recomposer_app import reframing
from recomposer_app.actions import Actions, Condition
from recomposer_app.display import Region
from recomposer_app.editor import SUGGESTIONS
from recomposer_app.panels.steering import SCALE_STEP, stepped_scale
from recomposer_app.panels.wishes import TEXT_SIDES

if TYPE_CHECKING:
    from recomposer_app.window import Window

NUDGE = 0.002  # of the photo's long side
BIG_NUDGE = 0.02
ASPECT_KEYS = dict(zip(aspects.COMMON, (f"Alt+{number}" for number in range(1, 8)), strict=True))


class CropMenus:
    def __init__(self, window: Window, actions: Actions) -> None:
        self._window, self._actions, self._add = window, actions, actions.add
        self._editor, self._session, self._display = window.editor, window.session, window.display
        self._ready = lambda: window.editor.study is not None
        self._fill_aspect(window.menuBar().addMenu("&Aspect"))
        self._fill_crop(window.menuBar().addMenu("&Crop"))
        self._fill_steer(window.menuBar().addMenu("&Steer"))

    def _fill_aspect(self, menu: QMenu) -> None:
        session = self._session

        def is_current(aspect: str) -> bool:
            return session.aspect == aspect and self._ready()

        for aspect, key in ASPECT_KEYS.items():
            choose = partial(self._choose, aspect)
            self._add(menu, aspect.capitalize(), key, choose, self._ready, checked=partial(is_current, aspect))
        menu.addSeparator()
        self.presets = QMenu("More Aspects", menu)
        for title, presets in (
            ("Social", aspects.SOCIAL),
            ("Print", aspects.PRINT),
            ("Screen", aspects.SCREEN),
        ):
            group = menu.addMenu(title)
            self.presets.addMenu(group)
            for preset in presets:
                is_paper = isinstance(preset, aspects.PrintPreset)
                text = preset.name if is_paper else f"{preset.name} · {preset.aspect}"
                self._add(group, text, "", partial(self._choose, preset.aspect, preset), self._ready)
        self._add(menu, "Type an Aspect", "T", lambda: self._window.toolbar.type_aspect(), self._ready)
        menu.addSeparator()
        swap = session.swap_orientation
        self._add(menu, "Swap Orientation", "X", swap, self._ready, icon="swap-horizontal")
        self._add(
            menu,
            "Lock Aspect",
            "A",
            session.toggle_lock,
            self._ready,
            checked=lambda: session.locked and self._ready(),
            icon="lock-outline",
        )

    def _choose(self, aspect: str, preset: aspects.Preset | None = None) -> None:
        session = self._session
        is_wide = session.crop.ratio(session.size) > 1.001
        if isinstance(preset, aspects.PrintPreset) and is_wide != ((aspect_ratio(aspect, session.size) or 1) > 1):
            aspect = ":".join(reversed(aspect.split(":")))  # paper turns to suit the crop
        self._window.exporter.preset = preset
        session.choose_aspect(aspect)

    def _fill_crop(self, menu: QMenu) -> None:
        editor, session, critique = self._editor, self._session, self._window.critique

        def has(rank: int) -> bool:
            return bool(editor.ranking and rank < len(editor.ranking.suggestions))

        def turns() -> bool:
            return self._ready() and not session.limit

        def holds_crop() -> bool:
            return self._ready() and bool(session.enclosure or session.history.edits.released)

        def is_uncropped() -> bool:
            return bool(self._ready() and session.path and session.photos.uncropped_of(session.path))

        for rank in range(SUGGESTIONS):
            self._add(
                menu,
                f"Take Suggestion {rank + 1}",
                str(rank + 1),
                partial(editor.take, rank),
                partial(has, rank),
            )
        self._add(menu, "Leave as Shot", "0", session.leave_as_shot, self._ready)
        self._add(menu, "Reset the Crop", "Ctrl+Alt+R", session.reset, self._ready)
        self._add(menu, "Apply the Hint", "Shift+N", critique.apply, lambda: critique.can_apply, short="Apply")
        self._add(
            menu,
            "Release the Lightroom Crop",
            "R",
            session.toggle_release,
            holds_crop,
            checked=lambda: self._ready() and session.history.edits.released,
            short="Release",
        )
        self._add(menu, "Crop It in Batches", "", session.crop_in_batches, is_uncropped, short="Crop it")
        menu.addSeparator()
        self._add(menu, "Level", "L", editor.level, self._ready)
        self._add(
            menu,
            "Remove Turn",
            "Shift+L",
            partial(session.level, 0.0),
            lambda: turns() and session.crop.angle,
        )
        add_adjustments(self._actions, menu, session.reframe, self._ready, turns)

    def _fill_steer(self, menu: QMenu) -> None:
        session, display = self._session, self._display

        def is_drawing(region: Region) -> bool:
            return display.look.drawing == region

        def has_text_space(side: str | None) -> bool:
            return self._ready() and session.steering.text_space == side

        def rescale(step: float) -> None:
            session.wish(scale=stepped_scale(self._editor, step))

        tools = (
            ("Draw a Region to Keep", "K", "Keep…"),
            ("Draw a Region to Leave Out", "Shift+K", "Leave out…"),
        )
        for region, (text, key, short) in zip(get_args(Region), tools, strict=True):
            draw, checked = partial(display.draw, region), partial(is_drawing, region)
            self._add(menu, text, key, draw, self._ready, checked=checked, short=short)
        menu.addSeparator()
        self._add(menu, "Looser", ",", partial(rescale, SCALE_STEP), self._ready)
        self._add(menu, "Tighter", ".", partial(rescale, -SCALE_STEP), self._ready)
        self._add(menu, "Minimum Megapixels", "M", lambda: self._window.side_panel.type_megapixels(), self._ready)
        sides = menu.addMenu("Space for Text")
        for side, text in TEXT_SIDES.items():
            self._add(
                sides,
                text,
                "",
                partial(session.wish, text_space=side),
                self._ready,
                checked=partial(has_text_space, side),
            )
        menu.addSeparator()
        self._add(
            menu,
            "Clear Steering",
            "Ctrl+K",
            partial(session.steer, Steering()),
            lambda: self._ready() and session.steering != Steering(),
            short="Clear",
        )


def add_adjustments(
    actions: Actions,
    menu: QMenu,
    reframe: Callable[[Callable[[Crop, Size], Crop], str], None],
    ready: Condition,
    turns: Condition,
) -> None:
    """The keys that turn, nudge and resize a crop. `reframe` is given each change, and its name."""

    def turn(by: float) -> None:
        reframe(lambda crop, size: reframing.turned(crop, crop.angle + by, size), "Turn")

    def nudge(x: float, y: float) -> None:
        reframe(lambda crop, size: reframing.moved(crop, (x * max(size), y * max(size)), size), "Nudge")

    def scale(factor: float) -> None:
        reframe(lambda crop, size: reframing.scaled(crop, factor, size), "Resize")

    actions.add(menu, "Turn Photo Anticlockwise", "[", partial(turn, 0.1), turns)
    actions.add(menu, "Turn Photo Clockwise", "]", partial(turn, -0.1), turns)
    menu.addSeparator()
    nudges = menu.addMenu("Nudge")
    for suffix, modifiers, step in (("", "Alt", NUDGE), (" Further", "Alt+Shift", BIG_NUDGE)):
        for key, (x, y) in {"Left": (-1, 0), "Right": (1, 0), "Up": (0, -1), "Down": (0, 1)}.items():
            actions.add(nudges, f"Nudge {key}{suffix}", f"{modifiers}+{key}", partial(nudge, x * step, y * step), ready)
    actions.add(menu, "Enlarge Crop", "Alt+= Alt++", partial(scale, 1.02), ready)
    actions.add(menu, "Shrink Crop", "Alt+-", partial(scale, 1 / 1.02), ready)
