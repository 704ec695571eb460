"""The ways on for RAWs at several aspects, which no XMP can hold."""

from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton

from recomposer_app import theme
from recomposer_app.batch.counting import count
from recomposer_app.batch.form import COPIES, Form
from recomposer_app.batch.survey import Survey


class RawAspects(QFrame):
    def __init__(self, form: Form) -> None:
        super().__init__()
        self._form, self._edited = form, 0
        self.developing, self._one = theme.label(wrap=True), theme.label(wrap=True)
        exporting = theme.label(
            "For Lightroom's colours at every aspect, export full-size JPEGs from it, and crop those.", wrap=True
        )
        self.develop, self.keep_one = QPushButton("Develop Copies"), QPushButton()
        browse = QPushButton("Choose Their Folder…")
        self.develop.setProperty("role", "primary")
        self.develop.clicked.connect(self._develop)
        self.keep_one.clicked.connect(lambda: form.targets.present(form.targets.value[:1]))
        browse.clicked.connect(form.source.browse)

        grid = QGridLayout(self)
        grid.setContentsMargins(12, 9, 12, 10)
        grid.setHorizontalSpacing(14)
        grid.setColumnStretch(0, 1)
        heading = theme.label("XMP holds one crop. How are the RAWs to get several aspects?", "warning", wrap=True)
        grid.addWidget(heading, 0, 0, 1, 2)
        ways = ((self.developing, self.develop), (exporting, browse), (self._one, self.keep_one))
        for place, (words, button) in enumerate(ways, 1):
            grid.addWidget(words, place, 0)
            grid.addWidget(button, place, 1)
        self.hide()

    def present(self, survey: Survey) -> None:
        self._edited = sum(item.has_colour_edits for item in survey.as_xmp)
        loss = f" There are such edits for {count(self._edited, 'RAW')}." if self._edited else ""
        self.developing.setText(f"Develop them here, without any colour edits from Lightroom.{loss}")
        aspect = self._form.targets.value[0].aspect
        self._one.setText(f"Write only {aspect}, as a crop that stays editable in Lightroom.")
        self.keep_one.setText(f"Only {aspect}")
        self.setVisible(survey.clashes)

    def _develop(self) -> None:
        self._form.render_edited.setChecked(bool(self._edited))
        self._form.output.setCurrentText(COPIES)
