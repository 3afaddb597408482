"""A pattern's population and box, generation by generation."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypedDict

from . import _core
from ._errors import LimitError
from ._resources import check_room
from ._watch import Watch

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

BYTES_PER_SAMPLE = 256
LARGEST_EXACT_FLOAT = 2**53


class Series(TypedDict):
    """A dict of columns, for `pandas.DataFrame` or matplotlib's `data=`. An empty pattern's box is all None."""

    generation: list[int]
    population: list[int]
    x: list[int | None] | NDArray[np.object_]
    y: list[int | None] | NDArray[np.object_]
    width: list[int | None] | NDArray[np.object_]
    height: list[int | None] | NDArray[np.object_]


def _exact(column: list[int | None]) -> list[int | None] | NDArray[np.object_]:
    """pandas makes floats of a list that holds None, and leaves an array of objects as it is."""
    if None not in column or all(abs(value or 0) <= LARGEST_EXACT_FLOAT for value in column):
        return column
    import numpy as np

    return np.array(column, dtype=object)


class _Samples:
    def __init__(self, region: Sequence[int] | None) -> None:
        self._region = region
        self._generations: list[int] = []
        self._populations: list[int] = []
        self._boxes: list[list[int | None]] = [[], [], [], []]

    def add(self, cells: _core.Cells) -> None:
        within = cells if self._region is None else cells.cropped(self._region)
        population, box = within.population(), within.bounding_box()
        self._generations.append(within.generation())
        self._populations.append(population)
        for place, column in enumerate(self._boxes):
            column.append(box[place] if box else None)

    def series(self) -> Series:
        x, y, width, height = map(_exact, self._boxes)
        return Series(generation=self._generations, population=self._populations, x=x, y=y, width=width, height=height)


def sample(cells: _core.Cells, steps: _core.Steps, region: Sequence[int] | None, watch: Watch) -> Series:
    count, universe = steps.remaining(), _core.Universe(cells)
    check_room(count, BYTES_PER_SAMPLE, "samples", "raise `every`")
    samples = _Samples(region)
    try:
        samples.add(cells)
        for done, step in enumerate(steps):
            watch.reach(done / count)
            universe.advance(step, watch.part())
            samples.add(universe.cells())
    except LimitError as error:
        error.partial = samples.series()
        raise
    return samples.series()
