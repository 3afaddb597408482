"""lifelib's longer operations, each made of a pattern's own."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from ._errors import InvalidError
from ._report import Displacement
from ._watch import Watch

if TYPE_CHECKING:
    from ._pattern import Pattern

TRANSFORMS = ("identity", "rcw", "flip", "rccw", "flip_x", "flip_y", "swap_xy", "swap_xy_flip")
SMALLEST_UNIT = 32


def kronecker_product(cells: Pattern, unit: Pattern) -> Pattern:
    x, y, width, height = unit.bounding_box or (0, 0, 0, 0)
    half = max(SMALLEST_UNIT // 2, 1 << (max(-x, -y, x + width, y + height, 1) - 1).bit_length())
    return cells.metafy(unit - unit, unit(half, half), 2 * half)


def components(pattern: Pattern, halo: Pattern, watch: Watch) -> Iterator[Pattern]:
    while box := pattern.bounding_box:
        top = box[1]
        left, *_ = pattern[:, top].bounding_box or box
        part = added = pattern[left : left + 1, top]
        while added:
            watch.check()
            pattern -= added
            added = pattern & added.convolve(halo, timeout=watch.seconds_left())
            part += added
        yield part


def _motion(ship: Pattern) -> tuple[int, Displacement]:
    period, displacement = ship.period, ship.displacement
    if period is None or displacement is None or ship.apgcode is None or displacement == (0, 0):
        raise InvalidError(f"a stream is made of a spaceship, and this pattern's kind is {ship.identify().kind}")
    return period, displacement


def stream(ship: Pattern, gaps: Iterable[int]) -> Pattern:
    period, (dx, dy) = _motion(ship)
    phases = [ship[phase] for phase in range(period)]
    ships = ship - ship
    for delay in list(itertools.accumulate(map(operator.index, gaps)))[:-1]:
        laps, phase = divmod(-delay, period)
        ships += phases[phase](laps * dx, laps * dy)
    return ships


def destream(ship: Pattern, ships: Pattern) -> list[int]:
    period, (dx, dy) = _motion(ship)
    times = []
    for phase in range(period):
        shape = ship[phase]
        for x, y in ships.match(shape, shape.halo()).coords().tolist():
            # How far along its path it is, in generations, times the square of the displacement.
            times.append((x * dx + y * dy) * period + phase * (dx * dx + dy * dy))
    gaps = [
        (ahead - behind) // (dx * dx + dy * dy) for ahead, behind in itertools.pairwise(sorted(times, reverse=True))
    ]
    return [0, *gaps, 0]
