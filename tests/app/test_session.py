from pathlib import Path

import pytest

from engine import WHOLE, Crop, Steering
from engine.edits import Framing, Identity, State
from recomposer_app.session import Session
from recomposer_app.store import EditStore

A, B = Path("/a.jpg"), Path("/b.jpg")
SUGGESTED, MINE = Crop(0, 0, 0.8, 0.8), Crop(0.2, 0.2, 0.7, 0.7)


@pytest.fixture
def session(qapp, tmp_path):
    store = EditStore(tmp_path / "edits.sqlite")
    session = Session(store)
    session.open([A, B])
    for path in (A, B):
        session.photos.identify(Identity(path, (600, 400), b""))
    session.photos.offer(A, SUGGESTED)
    yield session
    store.close()


@pytest.mark.parametrize(
    "change",
    [
        lambda session: session.set_crop(MINE, "Move"),
        lambda session: session.choose_aspect("1:1"),
        lambda session: session.level(3),
        lambda session: session.steer(Steering(scale=0.5)),
        Session.swap_orientation,
        Session.leave_as_shot,
        Session.accept,
        Session.reset,
    ],
)
def test_every_change_is_undone_and_redone(session, change):
    def state():
        return session.aspect, session.framing, session.steering, session.photos.working_aspect

    before = state()
    change(session)
    after = state()
    assert after != before
    session.undo()
    assert state() == before
    session.redo()
    assert state() == after


def test_a_suggestion_replaces_only_a_suggestion(session):
    session.photos.offer(A, WHOLE)
    assert session.crop == WHOLE
    session.set_crop(MINE, "Move")
    session.photos.offer(A, SUGGESTED)
    assert session.framing == Framing(MINE, State.EDITED)


def test_each_aspect_keeps_its_own_crop(session):
    session.set_crop(MINE, "Move")
    session.choose_aspect("1:1")
    assert session.crop.ratio(session.size) == pytest.approx(1)
    session.choose_aspect("6:4")
    assert session.crop == MINE


def test_only_untouched_photos_follow_the_working_aspect(session):
    session.choose_aspect("4:5")
    assert session.photos.aspect_of(B) == "4:5"
    session.go_to(1)
    session.choose_aspect("1:1")
    assert session.photos.aspect_of(A) == "4:5"


def test_a_turn_carries_over_to_a_new_aspect(session):
    session.level(2.5)
    session.choose_aspect("1:1")
    assert session.photos.request_for(A).angle == 2.5


def test_a_run_of_nudges_is_one_step(session):
    session.set_crop(MINE, "Nudge", merge=True)
    session.set_crop(WHOLE, "Nudge", merge=True)
    session.undo()
    assert session.framing == Framing(SUGGESTED)


def test_a_crop_that_did_not_move_is_still_a_suggestion(session):
    session.adjust(SUGGESTED, "Move")
    assert not session.framing.is_users and not session.history.undo
