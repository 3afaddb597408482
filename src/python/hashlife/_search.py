"""Running a census."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from . import _cluster, _core
from ._census import Census, finished
from ._errors import FilePath, InvalidError, about
from ._pattern import Pattern
from ._reading import choose_rule
from ._resources import threads
from ._watch import Progress, watching

if TYPE_CHECKING:
    from distributed import Client


def census(
    soups: int,
    seed: str = "k_",
    *,
    symmetry: str = "C1",
    rule: FilePath | None = None,
    first: int = 0,
    max_gens: int | None = None,
    client: Client | None = None,
    file: FilePath | None = None,
    timeout: float | None = None,
    progress: Progress = False,
) -> Census:
    """Run numbered soups until each is proved, and add up what they leave.

    Soup n is `soup(f"{seed}{n}", symmetry)`, for n from `first` on. One of which nothing is proved by `max_gens`,
    2**20 by default, is listed as unresolved. The result is the same on this machine's cores as on the cluster of
    `client`, a `dask.distributed.Client`. `file` is saved at intervals and on any stop, and the same call goes on
    from it. Whatever ends the search early, be it a limit, Ctrl-C, a lost cluster or a file that cannot be saved, has
    the census so far in `partial`.

    >>> census(100).soups
    100
    """
    soups, first = operator.index(soups), operator.index(first)
    if soups < 0:
        raise InvalidError("the number of soups cannot be negative")
    tally, wanted = _core.Tally(choose_rule(rule), seed, symmetry, max_gens), (first, first + soups)
    if file is not None:
        with about(file):
            tally.resume(Path(file), wanted)
    try:
        with _saving(tally, file), watching(timeout, progress) as watch:
            missing = tally.ask_for(wanted)
            if client is None:
                tally.search(wanted, threads(), watch.whole())
            else:
                _cluster.search(client, tally, missing, watch)
    except BaseException as error:
        vars(error)["partial"] = finished(tally)
        raise
    return finished(tally)


def census_of(
    patterns: Iterable[Pattern],
    seed: str = "pattern_",
    *,
    rule: FilePath | None = None,
    first: int = 1,
    max_gens: int | None = None,
    timeout: float | None = None,
) -> Census:
    """Run your own patterns in place of soups, as `hashlife census --from` does.

    They are numbered from `first`. All must be in one rule, unless `rule` gives them another.

    >>> census_of([Pattern("r-pentomino"), Pattern("block")]).census["xs4_33"]
    9
    """
    patterns = list(patterns)
    rules = sorted({pattern.rule for pattern in patterns})
    if rule is None and len(rules) > 1:
        raise InvalidError(f"the patterns are in different rules, {rules[0]} and {rules[1]}; `rule` sets one for all")
    tally = _core.Tally(choose_rule(rules[0] if rule is None and rules else rule), seed, None, max_gens)
    text = "\n".join(pattern.rle_string() for pattern in patterns).encode()
    try:
        with watching(timeout, progress=False) as watch:
            tally.add_patterns(text, operator.index(first), threads(), watch.whole())
    except BaseException as error:
        vars(error)["partial"] = finished(tally)
        raise
    return finished(tally)


@contextmanager
def _saving(tally: _core.Tally, file: FilePath | None) -> Iterator[None]:
    try:
        yield
    finally:
        if file is not None:
            with about(file):
                tally.close()
