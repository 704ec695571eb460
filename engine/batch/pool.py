"""Keeps every core at work on a photo of its own, as far as their pixels fit in memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TypeVar

from engine.batch.control import Control

MEMORY = 640 * 2**20  # for photos at work; with the program's own, that stays under 1 GB
Job = TypeVar("Job")
Done = TypeVar("Done")


def in_order(
    work: Callable[[Job], Done], jobs: Iterable[Job], memory: Callable[[Job], float], control: Control
) -> Iterator[Done]:
    """Jobs also begin in order, so one may wait for an earlier one. One that needs all the memory runs alone."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = cores + 1  # one is usually waiting, for the disk or for the frame before it in a burst
    begun: deque[Future[Done]] = deque()
    at_work: dict[Future[Done], float] = {}
    with ThreadPoolExecutor(workers, "batch") as threads:
        for job in jobs:
            need = memory(job)
            while at_work and (control.paused or len(at_work) >= workers or sum(at_work.values()) + need > MEMORY):
                for future in wait(at_work, return_when=FIRST_COMPLETED).done:
                    del at_work[future]
                while begun and begun[0].done():
                    yield begun.popleft().result()
            if not control.may_go_on():
                break
            begun.append(threads.submit(work, job))
            at_work[begun[-1]] = need
        while begun:
            yield begun.popleft().result()
