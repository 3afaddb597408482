"""A pattern's population and box, generation by generation."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypedDict

from . import _core
from ._errors import LimitError
from ._resources import check_room
from ._watch import Watch

BYTES_PER_SAMPLE = 256


class Series(TypedDict):
    """A dict of columns, for `pandas.DataFrame` or matplotlib's `data=`. An empty pattern's box is all None."""

    generation: list[int]
    population: list[int]
    x: list[int | None]
    y: list[int | None]
    width: list[int | None]
    height: list[int | None]


def _add(series: Series, cells: _core.Cells, region: Sequence[int] | None) -> None:
    within = cells if region is None else cells.cropped(region)
    population, box = within.population(), within.bounding_box()
    series["generation"].append(within.generation())
    series["population"].append(population)
    for place, column in enumerate([series["x"], series["y"], series["width"], series["height"]]):
        column.append(box[place] if box else None)


def sample(cells: _core.Cells, steps: _core.Steps, region: Sequence[int] | None, watch: Watch) -> Series:
    count, universe = steps.remaining(), _core.Universe(cells)
    check_room(count, BYTES_PER_SAMPLE, "samples", "raise `every`")
    series = Series(generation=[], population=[], x=[], y=[], width=[], height=[])
    try:
        _add(series, cells, region)
        for done, step in enumerate(steps):
            watch.reach(done / count)
            universe.advance(step, watch.part())
            _add(series, universe.cells(), region)
    except LimitError as error:
        error.partial = series
        raise
    return series
