"""Timeouts and progress."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from numbers import Real

from ._errors import InvalidError, TimeLimitError

Show = Callable[[float], object]
Progress = bool | Show
"""True for a bar, or a function to call with the share of the work that is done."""

BAR = "{percentage:3.0f}%|{bar}| {elapsed}"


class Watch:
    """The deadline of one call, and who hears of its progress."""

    def __init__(self, timeout: float | None = None, show: Show | None = None) -> None:
        if timeout is not None and not (isinstance(timeout, Real) and timeout >= 0):
            raise InvalidError(f"a timeout is a number of seconds or None, not {timeout!r}")
        self._deadline = None if timeout is None else time.monotonic() + min(timeout, sys.float_info.max)
        self._show = show

    def seconds_left(self) -> float | None:
        return None if self._deadline is None else self._deadline - time.monotonic()

    def whole(self) -> tuple[float | None, Show | None]:
        """For a job of the core that is all of the work."""
        return self.seconds_left(), self._show

    def part(self) -> tuple[float | None, None]:
        """For one of many, whose own progress is of no interest."""
        return self.seconds_left(), None

    def reach(self, share: float) -> None:
        if self._show:
            self._show(share)

    def check(self) -> None:
        left = self.seconds_left()
        if left is not None and left <= 0:
            raise TimeLimitError("the time limit was reached; raise the timeout")


@contextmanager
def watching(timeout: float | None, progress: Progress) -> Iterator[Watch]:
    """A watch whose progress ends at 1 if the work does."""
    with _showing(progress) as show:
        watch = Watch(timeout, show)
        yield watch
        watch.reach(1.0)


@contextmanager
def _showing(progress: Progress) -> Iterator[Show | None]:
    if callable(progress):
        yield progress
    elif progress:
        from tqdm import tqdm

        with tqdm(total=1.0, bar_format=BAR, miniters=0) as bar:
            yield lambda share: bar.update(max(share - bar.n, 0))
    else:
        yield None
