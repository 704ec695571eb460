"""Taking, saving and deleting named recipes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QInputDialog, QPushButton, QWidget

from engine.batch import BUILT_IN, Recipe, delete_preset, has_preset, list_presets, load_preset, save_preset
from recomposer_app import theme
from recomposer_app.batch.form import Form
from recomposer_app.panels.controls import named
from recomposer_app.panels.questions import confirm

_OF_FILES = ("targets", "long_edge", "format", "quality", "web", "ppi")  # all that a built-in preset is about


class Presets(QWidget):
    """The chooser names a preset only until a setting is changed."""

    failed = Signal(str)

    def __init__(self, form: Form) -> None:
        super().__init__()
        self._form = form
        self.chooser = named(QComboBox(placeholderText="None", maxVisibleItems=24, minimumContentsLength=18), "Preset")
        self.chooser.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.save, self.delete = (
            named(QPushButton("Save…"), "Save preset"),
            named(QPushButton("Delete"), "Delete preset"),
        )
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (theme.label("Preset"), self.chooser, self.save, self.delete):
            row.addWidget(widget)
        self.chooser.textActivated.connect(partial(self._attempt, self._take))
        self.save.clicked.connect(self._ask_for_name)
        self.delete.clicked.connect(self._ask_to_delete)
        form.changed.connect(partial(self._name, ""))

    def refresh(self) -> None:
        self._attempt(self._list, self.chooser.currentText())

    def _attempt(self, act: Callable[[str], None], name: str) -> None:
        try:
            act(name)
        except ValueError as error:
            self.failed.emit(str(error))

    def _list(self, chosen: str) -> None:
        self.chooser.clear()
        self.chooser.addItems(list_presets())
        self._name(chosen)

    def _name(self, name: str) -> None:
        self.chooser.setCurrentIndex(self.chooser.findText(name))
        self.delete.setEnabled(self.chooser.currentIndex() >= 0 and name not in BUILT_IN)

    def _take(self, name: str) -> None:
        recipe = load_preset(name)
        if name in BUILT_IN:  # it leaves the choice of photos, the steering and what becomes of RAWs
            self._form.targets.present(Recipe().targets)
            own = self._form.recipe()
            settings = {field: getattr(recipe, field) for field in _OF_FILES}
            recipe = replace(own, xmp=False, raws_as_xmp=own.xmp or own.raws_as_xmp, **settings)
        self._form.present(recipe)
        self._name(name)
        if recipe.steering.keep or recipe.steering.leave_out:
            self.failed.emit("This preset's regions to keep or leave out are used only on the command line.")

    def _ask_for_name(self) -> None:
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Save Preset")
        dialog.setLabelText("Keep these settings, without the folders, as:")
        dialog.textValueSelected.connect(partial(self._attempt, self._offer))
        dialog.open()

    def _offer(self, name: str) -> None:
        name = " ".join(name.split())
        if has_preset(name):
            confirm(self, f"Replace the preset “{name}”?", "Replace", partial(self._attempt, self._save, name))
        else:
            self._save(name)

    def _save(self, name: str) -> None:
        save_preset(name, self._form.recipe())
        self._list(name)

    def _ask_to_delete(self) -> None:
        name = self.chooser.currentText()
        confirm(self, f"Delete the preset “{name}”?", "Delete", partial(self._attempt, self._delete, name))

    def _delete(self, name: str) -> None:
        delete_preset(name)
        self._list("")
