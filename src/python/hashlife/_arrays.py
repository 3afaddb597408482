"""Cells to and from numpy, which is imported only when it is needed."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from collections.abc import Set as AbstractSet
from typing import TYPE_CHECKING, Any

from . import _core
from ._errors import InvalidError, TooLargeError
from ._reading import RuleChoice
from ._resources import check_room

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

HIGHEST_STATE = 255
FARTHEST = 2**60 - 2
TOO_FAR = "an array holds coordinates up to 2^60 - 2; move the pattern nearer to the origin"
# Each is held twice on its way.
BYTES_PER_LISTED_CELL = 48
BYTES_PER_STATE = 2


def _whole_numbers(values: ArrayLike, what: str) -> NDArray[Any]:
    """Floats count if they are whole, since that is what numpy makes by default."""
    import numpy as np

    if np.ma.is_masked(values):
        raise InvalidError(f"some of the {what} are masked; fill them or leave them out")
    try:
        array = np.asarray(list(values) if isinstance(values, AbstractSet | Iterator) else values)
    except ValueError as error:
        raise InvalidError(f"the {what} are not in rows of one length") from error
    check_room(array.size, array.itemsize, what, "give fewer at a time")
    if array.dtype.kind == "O" and all(isinstance(value, int | np.integer) for value in array.flat):
        return array
    if array.dtype.kind not in "biuf" or (array.dtype.kind == "f" and not np.array_equal(array, np.floor(array))):
        raise InvalidError(f"the {what} must be whole numbers")
    return array


def _reach(array: NDArray[Any]) -> float:
    """The greatest magnitude, as one of Python's own numbers, which cannot overflow."""
    ends: list[float] = array.take([array.argmin(), array.argmax()]).tolist()
    return max(map(abs, ends))


def _first_rounded(floats: NDArray[Any]) -> int:
    import numpy as np

    return 2 << np.finfo(floats.dtype).nmant


def _states(array: NDArray[Any]) -> bytes:
    if array.size and not 0 <= array.min() <= array.max() <= HIGHEST_STATE:
        raise InvalidError(f"a state is from 0 to {HIGHEST_STATE}")
    return array.astype("uint8", copy=False).tobytes()


def _rows(coords: ArrayLike, widths: tuple[int, ...], needed: str) -> NDArray[Any]:
    array = _whole_numbers(coords, "coordinates")
    if array.shape == (0,):
        array = array.reshape(0, 2)
    if array.ndim != 2 or array.shape[1] not in widths:
        raise InvalidError(f"the coordinates need a row {needed} for each cell, not the shape {array.shape}")
    if array.size and not _reach(array) <= FARTHEST:
        raise TooLargeError(TOO_FAR)
    if array.size and array.dtype.kind == "f" and _reach(array) >= _first_rounded(array):
        raise InvalidError("a float that large may have been rounded; give the coordinates as ints")
    return array


def from_coords(coords: ArrayLike, choice: RuleChoice) -> _core.Cells:
    array = _rows(coords, (2, 3), "(x, y) or (x, y, state)")
    states = _states(array[:, 2]) if array.shape[1] == 3 else None
    return _core.from_coords(array[:, :2].astype("int64", copy=False).tobytes(), states, choice)


def states_at(cells: _core.Cells, coords: ArrayLike) -> NDArray[np.uint8]:
    import numpy as np

    return np.frombuffer(cells.states_at(_rows(coords, (2,), "(x, y)").astype("int64", copy=False).tobytes()), np.uint8)


def from_array(rows: ArrayLike, choice: RuleChoice) -> _core.Cells:
    array = _whole_numbers(rows, "states")
    if array.ndim != 2 and array.shape != (0,):
        raise InvalidError(f"the states need two dimensions, rows and columns, not the shape {array.shape}")
    return _core.from_rows(array.shape[-1], _states(array), choice)


def coords(cells: _core.Cells, with_states: bool) -> NDArray[np.int64]:
    import numpy as np

    population = cells.population()
    check_room(population, BYTES_PER_LISTED_CELL, "cells", "crop the pattern first")
    listed = cells.coords(population, with_states)
    if listed is None:
        raise TooLargeError(TOO_FAR)
    return np.frombuffer(listed, np.int64).reshape(population, 3 if with_states else 2)


def to_array(cells: _core.Cells, box: Sequence[int]) -> NDArray[np.uint8]:
    import numpy as np

    if len(box) != 4:
        raise InvalidError("a box is four numbers: x, y, width and height")
    width, height = map(operator.index, box[2:])
    check_room(max(width * height, width, height), BYTES_PER_STATE, "cells in the box", "give a smaller box")
    return np.frombuffer(cells.states_in(box), np.uint8).reshape(height, width)
