import threading

from recomposer_app.workers import Job, Workers


def test_work_that_is_no_longer_wanted_never_runs(qtbot):
    workers, gate, results = Workers(), threading.Event(), []
    lane = workers.lane()

    def job(name):
        return Job(name, name, lambda: gate.wait() and name, results.append, results.append)

    lane.want([job("first"), job("stale")])
    lane.want([job("first"), job("fresh")])
    with qtbot.waitSignal(lane.idle, timeout=60_000):
        gate.set()
    workers.close()
    assert results == ["first", "fresh"]


def test_an_unforeseen_error_names_its_file(qtbot):
    workers, errors = Workers(), []
    workers.lane().add(Job(1, "a.jpg", lambda: 1 / 0, print, errors.append))
    qtbot.waitUntil(lambda: bool(errors), timeout=60_000)
    workers.close()
    assert str(errors[0]) == "a.jpg: division by zero"
