import os

from recomposer_app import thumbnails


def test_only_the_thumbnails_in_view_are_read_and_few_are_kept(user, picture, monkeypatch):
    monkeypatch.setattr(thumbnails, "KEPT", 25)
    first = picture("0.jpg", size=(90, 60))
    for number in range(1, 2000):
        os.link(first, first.with_name(f"{number}.jpg"))
    user.open(first.parent)
    strip, paths = user.window.filmstrip, user.session.paths
    assert strip.model().rowCount() == 2000 and set(paths[:10]) <= set(strip.thumbnails.found) <= set(paths[:25])
    user.press("End")
    assert set(paths[-10:]) <= set(strip.thumbnails.found) and len(strip.thumbnails.found) <= 25
    user.click(strip.viewport(), strip.visualRect(strip.model().index(1995)).center())
    assert user.session.index == 1995


def test_a_thumbnail_follows_its_crop_and_state(editing):
    strip = editing.window.filmstrip
    edited = strip.grab().toImage()
    editing.press("Alt+Shift+Left")
    moved = strip.grab().toImage()
    editing.press("Return")
    assert edited != moved != strip.grab().toImage()
