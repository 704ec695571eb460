import time

from engine.batch import Control
from engine.batch.pool import MEMORY, in_order


def test_results_come_in_order_and_jobs_at_work_fit_in_memory():
    shares, at_work, loads = [0.1, 0.6, 0.6, 0.1, 3, 0.1, 0.1], set(), []

    def work(job):
        at_work.add(job)
        time.sleep(0.01 * (job % 3))
        loads.append([shares[each] for each in tuple(at_work)])
        at_work.remove(job)
        return job

    assert list(in_order(work, range(7), lambda job: shares[job] * MEMORY, Control())) == list(range(7))
    assert all(sum(load) <= 1 or load == [3] for load in loads)
