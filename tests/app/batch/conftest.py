import random
from contextlib import closing

import pytest
from PySide6.QtWidgets import QApplication

from engine import Crop, aspect_ratio, largest_crop, read_photo
from engine.batch import Origin, Pick, Proposal, Scored
from engine.edits import Identity, SavedEdits, data_folder, shape
from recomposer_app.batch import open_batch


def made_up(path, aspects=("1:1",), doubts=(), size=(600, 400), **changes):
    """Three suggestions side by side. A path that is no file gets a made-up identity too."""
    identity = (
        Identity.of(path, read_photo(path)) if path.exists() else Identity(path, size, random.Random(0).randbytes(528))
    )
    picks = {}
    for aspect in aspects:
        largest = largest_crop(aspect_ratio(aspect, identity.size), identity.size)
        dx, dy = largest.width * 0.3, largest.height * 0.3
        crops = [Crop(x - dx, 0.5 - dy, x + dx, 0.5 + dy).fitted(identity.size) for x in (0.5, 0.3, 0.7)]
        scored = tuple(Scored(crop, 4 - rank / 2) for rank, crop in enumerate(crops))
        picks[aspect.replace(":", "x")] = Pick(aspect, crops[0], 4.0, Origin.SUGGESTED, scored, doubts)
    return Proposal(path, identity, picks, **changes)


class Photographer:
    """Works the batch window of a running editor."""

    made_up = staticmethod(made_up)

    def __init__(self, user, monkeypatch):
        self.user, self.monkeypatch = user, monkeypatch
        self.press, self.click, self.until = user.press, user.click, user.until

    def open(self, *sources):
        self.window = open_batch(self.user.window, list(sources))
        self.setup, self.form, self.run = self.window.setup, self.window.setup.form, self.window.run
        self.come_back()
        self.look()

    def come_back(self):
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)

    def look(self):
        self.until(lambda: "…" not in self.setup.found.text())
        self.user.wait()

    def choose(self, *aspects):
        for aspect, button in self.form.targets.buttons.items():
            if button.isChecked() != (aspect in aspects):
                self.click(button)

    def review(self, folder, *aspects, doubtful=()):
        """The proposals are made up, so that no story depends on the model's opinion."""

        def propose(recomposer, plan, control):
            for item in plan.items:
                yield made_up(item.path, aspects, ("Cuts a face.",) if item.path.name in doubtful else ())

        self.monkeypatch.setattr("recomposer_app.batch.window.propose", propose)
        self.open(folder)
        self.choose(*aspects)
        self.click(self.setup.review_button)

    def saved(self, path, aspect):
        """The framing and the wish to leave it uncropped, as another program finds them on disk."""
        identity = Identity.of(path, read_photo(path))
        with closing(SavedEdits()) as saved:
            edits, key = saved.load(identity), shape(aspect, identity.size)
        return edits.framings.get(key), edits.uncropped.get(key)

    @property
    def page(self):
        return self.window.review

    @property
    def grid(self):
        return self.page.grid

    @property
    def cells(self):
        """As a screen reader hears them."""
        self.grid.viewport().repaint()
        return self.grid.model().stringList()

    @property
    def remarks(self):
        return [self.run.remarks.item(row).text() for row in range(self.run.remarks.count())]


@pytest.fixture
def photographer(user, monkeypatch):
    assert user.window.close()
    user.folder = data_folder()  # where the engine looks for the editor's crops
    user.start()
    photographer = Photographer(user, monkeypatch)
    yield photographer
    if window := getattr(photographer, "window", None):
        window.run.feed.drop()
        window.close()
    QApplication.processEvents()


@pytest.fixture
def shoot(picture):
    photos = [picture(f"{name}.jpg", ball=(0.3 + place / 10, 0.6)) for place, name in enumerate("abcd")]
    return photos[0].parent
