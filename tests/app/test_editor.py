"""Levelling."""

import pytest

from engine import Analysis


def test_level_straightens_a_tilted_horizon(user, picture):
    user.open(picture(tilt=4, ball=None))
    before = user.session.crop
    user.press("L")
    assert user.session.crop.angle == pytest.approx(4, abs=0.5) and "Levelled by" in user.notices
    assert user.session.crop.is_inside(user.session.size)
    user.press("L")
    assert "level already" in user.notices
    user.press("Ctrl+Z")
    assert user.session.crop == before


def test_level_says_when_there_is_no_evidence(editing, monkeypatch):
    monkeypatch.setattr(Analysis, "tilt", None)
    before = editing.session.crop
    editing.press("L")
    assert "No clear horizon" in editing.notices and editing.session.crop == before
