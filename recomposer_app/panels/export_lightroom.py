"""The page of the export dialog that writes the crop for Lightroom, and no new pixels."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from engine import Crop, PhotoError, check_destination
from engine.lightroom import STEPS_AFTER, STEPS_BEFORE, Settings, xmp_destination
from recomposer_app import reframing, theme
from recomposer_app.panels.controls import Caution
from recomposer_app.panels.folders import FolderField
from recomposer_app.panels.questions import confirm
from recomposer_app.panels.steps import Steps
from recomposer_app.preferences import Preferences


class LightroomPage(QWidget):
    confirmed = Signal(object, bool, bool)
    """The destination, whether to replace the photographer's crop, and whether to replace an earlier copy."""

    def __init__(self, preferences: Preferences, source: Path, beside: Path, crop: Crop, settings: Settings) -> None:
        super().__init__()
        self._preferences, self._source, self._beside = preferences, source, beside
        self._replaces = bool(settings.bounds and not reframing.same(settings.bounds, crop))
        self.folder = FolderField("Folder for the copy")
        self.folder.text.setText(str(beside / preferences.get("export/lightroom_folder", "Lightroom")))
        self.meaning, self.caution = theme.label(wrap=True), Caution()
        self.is_possible = True

        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.meaning)
        try:
            destination = self.destination
        except PhotoError as error:
            self.is_possible = False
            self.meaning.setText(f"{source.name}: {error.cause}.")
            return
        if self._is_sidecar:
            self.meaning.setText(
                f"The crop goes into {destination.name} beside the RAW, and stays editable in Lightroom. "
                "All else in an existing sidecar is kept, and so is a backup of it."
            )
        else:
            self.meaning.setText(
                "Lightroom reads this file’s crop from the file itself, so a copy is written to this folder: "
                "the same pixels, with a crop that stays editable."
            )
            column.addWidget(self.folder)
        for heading, steps in (("In Lightroom, before", STEPS_BEFORE), ("In Lightroom, after", STEPS_AFTER)):
            column.addWidget(Steps(heading, steps))
        column.addWidget(self.caution)

    @property
    def destination(self) -> Path:
        folder = self.folder.path(self._beside) or self._beside
        return xmp_destination(self._source, folder)

    def check(self) -> None:
        destination, losses = self.destination, []
        if self._is_sidecar:
            if self._replaces:
                losses.append(f"{destination.name} holds a crop of yours. Replace it? A backup is kept.")
        else:
            try:
                check_destination(destination, overwrite=True, source=self._source)
            except PhotoError as error:
                if destination.parent.exists():
                    self.caution.say(f"{destination.name}: {error.cause}.")
                    return
            if self._replaces:
                losses.append(f"{self._source.name} holds a crop of yours. Replace it in the copy?")
        overwrite = not self._is_sidecar and destination.exists()
        if overwrite:
            losses.append(f"{destination} already exists. Replace it, with any edits that Lightroom saved in it?")
        go = partial(self._go, destination, overwrite)
        if losses:
            confirm(self, "\n\n".join(losses), "Replace", go)
        else:
            go()

    @property
    def _is_sidecar(self) -> bool:
        return self.destination.suffix.lower() == ".xmp"

    def _go(self, destination: Path, overwrite: bool) -> None:
        if not self._is_sidecar:  # a folder under the photo's own is remembered as such, to serve the next shoot
            folder = destination.parent
            relative = folder.relative_to(self._beside) if folder.is_relative_to(self._beside) else folder
            self._preferences.set("export/lightroom_folder", str(relative))
        self.confirmed.emit(destination, self._replaces, overwrite)
