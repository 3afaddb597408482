"""A census spread over a Dask cluster.

Each task runs one range of soups on one thread. Dask runs a lost task again, and a range is merged only once, so
the total does not depend on what befalls the workers.
"""

from __future__ import annotations

import time
from collections import deque
from typing import TYPE_CHECKING, NamedTuple

from . import _core
from ._watch import Watch

if TYPE_CHECKING:
    from distributed import Client, Future

Soups = tuple[int, int]
"""The number of the first soup, and of the one after the last."""

# Long enough to repay a task's start, and short enough that a lost or cancelled one costs little.
TASK_SECONDS = 5.0
FIRST_TASK_SOUPS = 64
# So that a thread never waits for its next task.
TASKS_PER_THREAD = 2
GLANCE_SECONDS = 0.2


class Part(NamedTuple):
    report: bytes
    soups: int
    seconds: float


def run_part(blank: bytes, soups: Soups) -> Part:
    """What a worker does. `blank` is the report of no soups, which has all the options and needs no rule file."""
    started, tally = time.monotonic(), _core.Tally.read(blank)
    tally.search(soups, 1, Watch().whole())
    return Part(bytes(tally.report()), soups[1] - soups[0], time.monotonic() - started)


class Backlog:
    """The soups that no task has yet."""

    def __init__(self, ranges: list[Soups]) -> None:
        self.ranges = deque(ranges)
        self.count = sum(end - first for first, end in ranges)
        self.task_soups = FIRST_TASK_SOUPS

    def learn_from(self, part: Part) -> None:
        self.task_soups = max(1, int(part.soups * TASK_SECONDS / max(part.seconds, 1e-3)))

    def take(self, threads: int) -> Soups:
        """The next task's soups. Tasks shrink toward the end, so that all threads finish together."""
        fair_share = max(FIRST_TASK_SOUPS, self.count // (TASKS_PER_THREAD * threads))
        first, end = self.ranges.popleft()
        cut = min(end, first + min(self.task_soups, fair_share))
        if cut < end:
            self.ranges.appendleft((cut, end))
        self.count -= cut - first
        return first, cut


def _first_done(running: set[Future]) -> set[Future]:
    from distributed import TimeoutError, wait

    try:
        return set(wait(running, timeout=GLANCE_SECONDS, return_when="FIRST_COMPLETED").done)
    except TimeoutError:
        return set()


def search(client: Client, tally: _core.Tally, missing: list[Soups], watch: Watch) -> None:
    blank, backlog = bytes(tally.blank().report()), Backlog(missing)
    total, done = backlog.count, 0
    running: set[Future] = set()
    try:
        while done < total:
            watch.check()
            threads = max(1, sum(client.nthreads().values()))
            while backlog.count and len(running) < TASKS_PER_THREAD * threads:
                running.add(client.submit(run_part, blank, backlog.take(threads), pure=False))
            # A task that failed raises, so those that did not are counted first.
            for future in sorted(_first_done(running), key=lambda future: future.status != "finished"):
                part: Part = future.result()
                running.remove(future)
                tally.merge(_core.Tally.read(part.report))
                backlog.learn_from(part)
                done += part.soups
            watch.reach(done / total)
    finally:
        if running:
            client.cancel(list(running))
