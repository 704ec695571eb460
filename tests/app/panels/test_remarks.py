from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QEnterEvent
from PySide6.QtWidgets import QApplication

from engine import WHOLE, Analysis, Crop


def suggest_with(monkeypatch, **fields):
    """The real suggestions, but for fields that a drawn picture cannot be relied on to bring about."""
    real = Analysis.suggest
    monkeypatch.setattr(
        Analysis,
        "suggest",
        lambda *args, **options: [replace(one, **fields) for one in real(*args, **options)],
    )


def test_a_well_framed_photo_is_said_to_be(user, picture, monkeypatch):
    suggest_with(monkeypatch, crop=WHOLE)
    user.open(picture())
    assert "best left alone" in user.remarks[0]


def test_pointing_at_a_lost_face_lights_it_up(user, picture, monkeypatch):
    face = Crop(0.8, 0.2, 0.9, 0.35)
    suggest_with(monkeypatch, crop=Crop(0, 0, 0.7, 0.7), lost=(face,))
    user.open(picture())
    assert user.remarks[0] == "No room to keep the face on the right whole."
    before = user.canvas.grab().toImage()
    QApplication.sendEvent(user.panel.remarks.shown[0], QEnterEvent(QPointF(), QPointF(), QPointF()))
    assert user.window.display.look.spotlight == face and user.canvas.grab().toImage() != before
    QApplication.sendEvent(user.panel.remarks.shown[0], QEvent(QEvent.Type.Leave))
    assert user.window.display.look.spotlight is None


def test_a_crop_of_one_s_own_has_reasons_with_places(editing):
    reasons = editing.editor.study.analysis.reasons(editing.session.crop)
    assert reasons
    assert [(one.text(), one.sentence.place) for one in editing.panel.remarks.shown] == [
        (one, one.place) for one in reasons
    ]
