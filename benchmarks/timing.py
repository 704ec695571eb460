"""How everything is timed: contenders take turns, so that a busy moment of the machine falls on all alike."""

import os
import re
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

from benchmarks.inputs import Inputs

T = TypeVar("T")
Case = TypeVar("Case")
Figures = dict[str, float]
CORES = len(os.sched_getaffinity(0))
_REST_S = 0.01  # thread pools spin for a while after their work, which would slow the next contender


@dataclass(frozen=True)
class Bench:
    inputs: Inputs
    quick: bool

    def medians(self, rounds: int, one_round: Callable[[], Mapping[T, float]]) -> dict[T, float]:
        """A round measures each contender once. The median also drops the first round's warming up."""
        return self.compare(rounds, lambda _: one_round(), [None])[0]

    def compare(
        self, rounds: int, measure: Callable[[Case], Mapping[T, float]], cases: Iterable[Case]
    ) -> list[dict[T, float]]:
        """The same for cases that give several figures each."""
        cases = list(cases)
        turns = [[measure(case) for case in cases] for _ in range(1 if self.quick else rounds)]
        return [
            {name: statistics.median(result[name] for result in results) for name in results[0]}
            for results in zip(*turns, strict=True)
        ]

    def count(self, photos: int) -> int:
        """How many photos stand for this many."""
        return min(max(2, photos // 10), 20) if self.quick else photos


def milliseconds(work: Callable[..., object], *arguments: Any, **options: Any) -> float:
    time.sleep(_REST_S)
    started = time.perf_counter()
    work(*arguments, **options)
    return 1000 * (time.perf_counter() - started)


def peak_megabytes() -> float:
    """Of this process. `getrusage` would count the peak of the one that started it too."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6


def in_new_process(work: Callable[..., T], *arguments: Any) -> T:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def scratch() -> Path:
    """An empty folder, which goes when the run ends."""
    return Path(tempfile.mkdtemp())
