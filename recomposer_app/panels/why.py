"""The choice of explanations, and how to read the one on show."""

from PySide6.QtWidgets import QGridLayout, QSizePolicy, QVBoxLayout, QWidget

from engine.explain import LAYER_CAPTIONS
from recomposer_app import theme
from recomposer_app.actions import Actions
from recomposer_app.display import Display, Explain
from recomposer_app.panels.controls import action_button

HOW_TO_READ = {
    Explain.NONE: "Each thing that draws the eye is scored in each of ten places: the nine thirds of a crop, "
    "and outside it. Pick a view to see that on the photo.",
    Explain.HEATMAP: "Orange and yellow sit well where this crop puts them, inside or out; violet would be better "
    "elsewhere. Drag the crop and watch it change.",
    Explain.SALIENCY: "The brighter the blue, the more a thing draws the eye. "
    "It may be a subject or a distraction: the layers tell which.",
    Explain.PEOPLE: "Suggestions keep the main faces whole wherever the aspect allows. "
    "A face with a dashed outline counts as a passer-by.",
    Explain.GRID: "A subject is brightest in the thirds that suit it. A distraction is brightest in the "
    "tenth layer: it is better left out. Click a layer to enlarge it.",
    Explain.LAYER: "Orange and yellow things would sit well here, and blue and violet things badly. "
    "Grey does not draw the eye. All ten layers share one scale.",
}


class Why(QWidget):
    def __init__(self, display: Display, actions: Actions) -> None:
        super().__init__()
        views, layers = QGridLayout(), QGridLayout()
        for place, what in enumerate((Explain.HEATMAP, Explain.SALIENCY, Explain.PEOPLE, Explain.GRID)):
            views.addWidget(action_button(actions[what.value]), *divmod(place, 2))
        *thirds, outside = (action_button(actions[caption]) for caption in LAYER_CAPTIONS)
        for place, button in enumerate(thirds):
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            layers.addWidget(button, *divmod(place, 3))
        layers.addWidget(outside, 3, 0, 1, 3)
        reading = theme.label(HOW_TO_READ[Explain.NONE], "muted", wrap=True)
        display.changed.connect(lambda: reading.setText(HOW_TO_READ[display.look.explain]))

        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(views)
        column.addWidget(theme.label("How well would things sit here?", "heading"))
        column.addLayout(layers)
        column.addWidget(reading)
        views.setSpacing(4)
        layers.setSpacing(4)
