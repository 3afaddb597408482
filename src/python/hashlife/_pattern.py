"""Patterns, as immutable values."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, SupportsIndex, overload

from . import _arrays, _core, _idioms, _reading, _series, _viewer
from ._errors import FilePath, InvalidError, LimitError, TimeLimitError, about, warn
from ._picture import Label, Picture, Shot
from ._reading import choose_rule
from ._report import Displacement, Found, Position, Report, Words, read_report
from ._resources import check_room
from ._series import Series
from ._studies import Collision, Datasheet, ObjectList, read_datasheet, read_objects
from ._viewer import Viewer
from ._watch import Progress, Watch, watching

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

IDENTIFY_SECONDS = 10.0
NO_BOX = (0, 0, 0, 0)
# A part takes about a kilobyte, and most have four cells or more.
BYTES_PER_CELL_OF_PARTS = 256
# The least that a small, busy picture takes.
BYTES_PER_FRAME = 1024

Crop = tuple[slice, slice] | tuple[slice, int] | tuple[int, slice]


class Pattern:
    """Cells with their rule and generation, however many and however far apart. x runs right, and y down.

    `text` is a built-in name, an apgcode, a pattern's text in any format, or another pattern. With none, it is
    empty. `rule` overrides its own, and may be the path of a `.rule` file. A History pattern keeps its marks, and is
    identified and searched by its live cells. With `keep_states`, the marks count there too.

    A pattern never changes. `p[n]` is n generations later, `p[-n]` as many earlier, `p[x, y]` a cell's state and
    `p[0:10, 0:5]` a crop.
    `p(dx, dy)` is moved, and `p("rcw")` turned. `+` and `|` unite two, `&` intersects, `-` subtracts and `^` keeps
    the cells that differ. `a <= b` if `b` has all the cells of `a`.
    Patterns are equal if their cells and rules are, whatever their generations.

    >>> glider = Pattern("bo$2bo$3o!")
    >>> glider[4] == glider(1, 1)
    True
    """

    __slots__ = ("__weakref__", "_cells", "_report")
    # Indexing would otherwise make a pattern an endless sequence of its generations.
    __iter__: ClassVar[None] = None

    _cells: _core.Cells
    _report: Report | None

    def __init__(
        self, text: str | bytes | Pattern = "", rule: FilePath | None = None, *, keep_states: bool = False
    ) -> None:
        self._report = None
        if not isinstance(text, Pattern):
            self._cells = _reading.read(text, choose_rule(rule, keep_states))
        elif rule is None:
            self._cells = text._cells.with_all_states() if keep_states else text._cells
        else:
            self._cells = _reading.read(bytes(text._cells.macrocell()), choose_rule(rule, keep_states))

    @classmethod
    def _of(cls, cells: _core.Cells) -> Pattern:
        pattern = object.__new__(cls)
        pattern._cells, pattern._report = cells, None
        return pattern

    @classmethod
    def from_coords(cls, xy: ArrayLike, rule: FilePath | None = None) -> Pattern:
        """The pattern with a cell at each row (x, y) or (x, y, state)."""
        return cls._of(_arrays.from_coords(xy, choose_rule(rule)))

    @classmethod
    def from_array(cls, rows: ArrayLike, rule: FilePath | None = None) -> Pattern:
        """The pattern in which the cell (x, y) has the state `rows[y][x]`. On a bounded grid it is centred."""
        return cls._of(_arrays.from_array(rows, choose_rule(rule)))

    # Measures

    @property
    def rule(self) -> str:
        """The rule in Golly's spelling, with any grid."""
        return self._cells.rule()

    @property
    def generation(self) -> int:
        """The text's generation, plus all that the pattern has been advanced."""
        return self._cells.generation()

    @property
    def population(self) -> int:
        """The number of cells that differ from the background."""
        return self._cells.population()

    @property
    def populations(self) -> dict[int, int]:
        """The number of cells in each state that occurs, from 1 up."""
        return dict(self._cells.populations())

    @property
    def bounding_box(self) -> list[int] | None:
        """[x, y, width, height], or None if there are no cells."""
        return self._cells.bounding_box()

    @property
    def background(self) -> int:
        """1 while a rule with B0 has brought empty space to life, so that the cells are the dead ones. Else 0."""
        return self._cells.background()

    @property
    def name(self) -> str | None:
        """The name that the text gave."""
        return self._cells.description()[0]

    @property
    def author(self) -> str | None:
        """The discoverer that the text gave."""
        return self._cells.description()[1]

    @property
    def comments(self) -> list[str]:
        """The text's other comments, a line each."""
        return self._cells.description()[2]

    @property
    def labels(self) -> list[Label]:
        """Those that the comments give LifeViewer. They move with the pattern."""
        return [Label(*label) for label in self._cells.labels()]

    @property
    def wechsler(self) -> str:
        """The code of its present cells, as in an apgcode after the prefix. It is the same in every orientation."""
        return self._cells.wechsler()

    def digest(self) -> int:
        """A 64-bit hash that is the same wherever the pattern lies. It may differ between releases."""
        left, top, *_ = self.bounding_box or NO_BOX
        return self(-left, -top)._cells.hash_of_cells()

    def octodigest(self) -> int:
        """One that is also the same in every orientation."""
        return min(self(transform).digest() for transform in _idioms.TRANSFORMS)

    def nonempty(self) -> bool:
        """Whether it has any cells."""
        return not self._cells.is_empty()

    __bool__ = nonempty

    def empty(self) -> bool:
        """Whether it has none."""
        return self._cells.is_empty()

    def __le__(self, other: Pattern) -> bool:
        return (other & self) == self if isinstance(other, Pattern) else NotImplemented

    def __lt__(self, other: Pattern) -> bool:
        return self != other and self <= other if isinstance(other, Pattern) else NotImplemented

    def __eq__(self, other: object) -> bool:
        return self._cells.has_same_cells(other._cells) if isinstance(other, Pattern) else NotImplemented

    def __hash__(self) -> int:
        return self._cells.hash_of_cells()

    # Time

    @overload
    def __getitem__(self, key: NDArray[Any] | list[Any]) -> NDArray[np.uint8]: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, key: SupportsIndex | Crop) -> Pattern: ...
    @overload
    def __getitem__(self, key: tuple[int, int]) -> int: ...
    def __getitem__(self, key: Any) -> Pattern | int | NDArray[np.uint8]:
        """`p[n]` is n generations later, `p[x, y]` a cell's state, and `p[left:right, top:bottom]` a crop.

        `p[coords]` has the state of each row (x, y) of an array. A negative number in a crop is a coordinate like any
        other.
        """
        if isinstance(key, list) or getattr(key, "ndim", 0) > 0:
            return _arrays.states_at(self._cells, key)
        if not isinstance(key, tuple | slice):
            if operator.index(key) < 0:
                return self.advance(key)
            universe = _core.Universe(self._cells)
            universe.advance(key, None)
            return self._of(universe.cells())
        if isinstance(key, slice) or len(key) != 2:
            raise TypeError("index a pattern as p[generations], p[x, y] or p[left:right, top:bottom]")
        across, down = key
        if not isinstance(across, slice) and not isinstance(down, slice):
            return self._cells.state(across, down)
        left, top, width, height = self.bounding_box or NO_BOX
        (left, width), (top, height) = _span(across, left, width), _span(down, top, height)
        return self._of(self._cells.cropped((left, top, width, height)))

    def advance(self, generations: int, *, timeout: float | None = None, progress: Progress = False) -> Pattern:
        """The same as `self[generations]`. If a limit stops it, the error's `partial` is as far as it got.

        A negative number runs each object backwards, and raises if some would have met or are not periodic.
        """
        if operator.index(generations) < 0:
            with watching(timeout, progress) as watch:
                return self._of(self._cells.rewound(-operator.index(generations), watch.whole()))
        universe = _core.Universe(self._cells)
        try:
            with watching(timeout, progress) as watch:
                universe.advance(generations, watch.whole())
        except LimitError as error:
            error.partial = self._of(universe.cells())
            raise
        return self._of(universe.cells())

    def series(
        self,
        generations: int,
        every: int | None = None,
        *,
        log: bool = False,
        region: Sequence[int] | None = None,
        timeout: float | None = None,
        progress: Progress = False,
    ) -> Series:
        """The population and the box through a run, from its first generation to its last.

        Samples are `every` generations apart, by default a thousandth of the run, or with `log` at each power of
        two. `region`, as [x, y, width, height], measures only those cells.

        >>> Pattern("beacon").series(3)["population"]
        [6, 8, 6, 8]
        """
        if log and every is not None:
            raise InvalidError("give `every` or `log`, and not both")
        with watching(timeout, progress) as watch:
            return _series.sample(self._cells, _core.Steps(generations, every, log), region, watch)

    # Editing

    @overload
    def __call__(self, dx: int, dy: int, /) -> Pattern: ...
    @overload
    def __call__(self, transform: str, /) -> Pattern: ...
    @overload
    def __call__(self, transform: str, dx: int, dy: int, /) -> Pattern: ...
    def __call__(self, *how: Any) -> Pattern:
        """`p(dx, dy)` is moved, `p("rcw")` is turned about (0, 0), and `p("rcw", dx, dy)` is turned and then moved.

        The transforms are identity, rcw, flip, rccw, flip_x, flip_y, swap_xy and swap_xy_flip. lifelib's other
        names for them will do too.
        """
        match how:
            case (str(transform),):
                return self._of(self._cells.placed(transform, 0, 0))
            case (str(transform), dx, dy):
                return self._of(self._cells.placed(transform, dx, dy))
            case (dx, dy) if not isinstance(dx, str):
                return self._of(self._cells.placed("identity", dx, dy))
        raise TypeError('call a pattern as p(dx, dy), p("rcw") or p("rcw", dx, dy)')

    def __or__(self, other: Pattern) -> Pattern:
        return self._of(self._cells.union(other._cells)) if isinstance(other, Pattern) else NotImplemented

    __add__ = __or__

    def __radd__(self, other: int) -> Pattern:
        """For `sum`, which starts from 0."""
        return self if other == 0 else NotImplemented

    def __and__(self, other: Pattern) -> Pattern:
        return self._of(self._cells.intersection(other._cells)) if isinstance(other, Pattern) else NotImplemented

    def __sub__(self, other: Pattern) -> Pattern:
        return self._of(self._cells.difference(other._cells)) if isinstance(other, Pattern) else NotImplemented

    def __xor__(self, other: Pattern) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._of(self._cells.symmetric_difference(other._cells))

    def __mul__(self, other: Pattern) -> Pattern:
        """A copy of `other` for each cell, in the middle of a square whose side is a power of two from 32 up."""
        return _idioms.kronecker_product(self, other) if isinstance(other, Pattern) else NotImplemented

    def centre(self) -> Pattern:
        """Moved so that the middle of its box is at (0, 0)."""
        left, top, width, height = self.bounding_box or NO_BOX
        return self(-left - width // 2, -top - height // 2)

    def stream(self, gaps: Iterable[int]) -> Pattern:
        """Copies of this ship, each so many generations behind the one before. The last gap has no ship after it.

        >>> glider = Pattern("glider")
        >>> glider.destream(glider.stream([0, 30, 45, 0]))
        [0, 30, 45, 0]
        """
        return _idioms.stream(self, gaps)

    def destream(self, ships: Pattern) -> list[int]:
        """The gaps between the copies of this ship in a stream, with a 0 at each end."""
        return _idioms.destream(self, ships)

    def halo(self) -> Pattern:
        """The dead cells that are next to a live one, at an edge or a corner."""
        return self._of(self._cells.halo())

    def convolve(self, other: Pattern | str, *, timeout: float | None = None) -> Pattern:
        """The union of a copy of `other` moved by each cell of this pattern."""
        return self._of(self._cells.convolved(self._operand(other), Watch(timeout).whole()))

    def match(
        self,
        live: Pattern | str,
        dead: Pattern | str | None = None,
        *,
        halo: Pattern | str | None = None,
        timeout: float | None = None,
    ) -> Pattern:
        """A cell (dx, dy) for each move that puts `live` on live cells, and the rest of `dead` on dead ones.

        `halo`, in place of `dead`, is the cells that count as near each live one. Given as text, it is centred.
        """
        if halo is not None:
            dead = self._of(self._operand(live)).convolve(self._centred(halo), timeout=timeout)
        absent = None if dead is None else self._operand(dead)
        return self._of(self._cells.matches(self._operand(live), absent, Watch(timeout).whole()))

    def replace(
        self, old: Pattern | str, new: Pattern | str, dead: Pattern | str | None = None, *, timeout: float | None = None
    ) -> Pattern:
        """With `new` in place of `old` at each `match`. `dead=old.halo()` spares the copies that touch other cells."""
        absent = None if dead is None else self._operand(dead)
        return self._of(self._cells.replaced(self._operand(old), absent, self._operand(new), Watch(timeout).whole()))

    def metafy(
        self,
        off: Pattern,
        on: Pattern,
        size: int,
        *,
        region: Sequence[int] | None = None,
        timeout: float | None = None,
    ) -> Pattern:
        """Make each cell (x, y) a unit cell, `on` or `off`, moved by (size * x, size * y).

        The cells are those of `region`, as [x, y, width, height], or else of the bounding box.
        """
        box = (self.bounding_box or NO_BOX) if region is None else region
        return self._of(self._cells.metafied(box, self._operand(off), self._operand(on), size, Watch(timeout).whole()))

    def live_cells(self) -> Pattern:
        """The cells of a History pattern that are in odd states, under their two-state rule. Any other is itself."""
        return self._of(self._cells.live_cells())

    def _operand(self, other: Pattern | str) -> _core.Cells:
        """Text is read in this pattern's rule."""
        if isinstance(other, str):
            return _reading.read(other, (self._cells, [], False))
        if not isinstance(other, Pattern):
            raise TypeError(f"a Pattern is needed here, not {type(other).__name__}")
        return other._cells

    def _centred(self, halo: Pattern | str) -> Pattern:
        pattern = self._of(self._operand(halo))
        return pattern.centre() if isinstance(halo, str) else pattern

    # Understanding

    def components(self, halo: Pattern | str | None = None, *, timeout: float | None = None) -> list[Pattern]:
        """The connected parts, in which cells touch at an edge or a corner, or are within a `halo` as for `match`."""
        check_room(self.population, BYTES_PER_CELL_OF_PARTS, "cells", "iter_components takes any number")
        watch = Watch(timeout)
        return list(
            self._parts(lambda: watch) if halo is None else _idioms.components(self, self._centred(halo), watch)
        )

    def iter_components(self, *, timeout: float | None = None) -> Iterator[Pattern]:
        """The same, each found when it is asked for. The timeout is for each."""
        return self._parts(lambda: Watch(timeout))

    def _parts(self, watch: Callable[[], Watch]) -> Iterator[Pattern]:
        parts = self._cells.components()
        while (part := parts.take(watch().part())) is not None:
            yield self._of(part)

    def find(
        self, sought: Pattern | str, limit: int = 10, *, one_phase: bool = False, timeout: float | None = None
    ) -> Found:
        """Count the copies of an object that stand alone, in any phase and orientation, and list the first `limit`.

        >>> Pattern("gun")[2**40].find(Pattern("glider")).count
        36650387593
        """
        count, period, first = self._cells.find(self._operand(sought), limit, one_phase, Watch(timeout).whole())
        return Found(count, [Position(*position) for position in first], period)

    def identify(
        self, timeout: float | None = IDENTIFY_SECONDS, *, expect: int | None = None, progress: Progress = False
    ) -> Report:
        """Say what the pattern is, as `hashlife period` does. With no proof, the report's kind is "unknown".

        `expect` is a period to try first, which is far quicker for a long one.
        """
        with watching(math.inf if timeout is None else timeout, progress) as watch:
            name = self.name or "The pattern"
            return read_report(*_core.Universe(self._cells).identify(name, expect, watch.whole()))

    def objects(self, *, timeout: float | None = None, progress: Progress = False) -> ObjectList:
        """List its objects, as `hashlife objects` does. Each is periodic alone, and they may be going to collide.

        >>> Pattern("acorn")[5206].objects().census["xq4_153"]
        13
        """
        with watching(timeout, progress) as watch:
            text, words, left_over = _core.objects(self._cells, watch.whole())
        return read_objects(text, words, self._of(left_over))

    def collide(
        self,
        target: Pattern | str,
        makes: Pattern | str | None = None,
        *,
        timeout: float | None = None,
        progress: Progress = False,
    ) -> list[Collision]:
        """Every distinct way in which this ship can hit an object, the quickest to settle first.

        `makes` keeps those that leave exactly that.

        >>> len(Pattern("glider").collide("glider"))
        71
        """
        product = None if makes is None else self._operand(makes)
        with watching(timeout, progress) as watch:
            found = _core.collisions(self._cells, self._operand(target), product, watch.whole())
        return [self._collision(*collision) for collision in found]

    def syntheses(
        self, gliders: int = 3, *, timeout: float | None = None, progress: Progress = False
    ) -> list[Collision]:
        """The collisions of the fewest gliders that leave exactly this, the quickest first. It tries up to 2 or 3."""
        with watching(timeout, progress) as watch:
            found = _core.glider_syntheses(self._cells, gliders, watch.whole())
        return [self._collision(*collision) for collision in found]

    def _collision(
        self, cells: _core.Cells, ships: int, contact: int, duration: int | None, text: str, words: Words
    ) -> Collision:
        return Collision(self._of(cells), ships, contact, duration, read_report(text, words))

    def circuit(
        self, input: Sequence[int] | None = None, *, timeout: float | None = None, progress: Progress = False
    ) -> Datasheet:
        """Prove what a circuit does with its one incoming ship, or with the signal in the box `input`."""
        with watching(timeout, progress) as watch:
            return read_datasheet(*_core.circuit(self._cells, input, watch.whole()))

    def _as_it_is(self) -> Report | None:
        """Its report, unless that is about what it later becomes."""
        report = self._report or self.identify()
        if not report.proved:
            advice = f"its growth seems {report.trend.kind}" if report.trend else "identify takes a longer timeout"
            raise TimeLimitError(f"nothing was proved of the pattern; {advice}")
        self._report = report
        return None if report.pre_period or (report.kind == "stabilizes" and report.lifespan) else report

    @property
    def period(self) -> int | None:
        """That of `identify()`, or None if it has none or has yet to settle. If nothing is proved, it raises."""
        if brief := _core.as_object(self._cells):
            return brief[1]
        return report.period if (report := self._as_it_is()) else None

    @property
    def displacement(self) -> Displacement | None:
        """How far it moves in one `period`, as (dx, dy)."""
        if brief := _core.as_object(self._cells):
            return Displacement(*brief[2:])
        return report.displacement if (report := self._as_it_is()) else None

    @property
    def apgcode(self) -> str | None:
        """Its name on Catagolue, or None if it has none. See `period`."""
        if brief := _core.as_object(self._cells):
            return brief[0]
        return report.apgcode if (report := self._as_it_is()) else None

    # Output

    def coords(self, *, states: bool = False) -> NDArray[np.int64]:
        """An array with a row (x, y) for each cell in reading order, or with `states` a row (x, y, state)."""
        return _arrays.coords(self._cells, states)

    def to_array(self, box: Sequence[int] | None = None) -> NDArray[np.uint8]:
        """The states of a box [x, y, width, height], by default the bounding box, as an array of rows."""
        return _arrays.to_array(self._cells, (self.bounding_box or NO_BOX) if box is None else box)

    def rle_string(self) -> str:
        """The pattern as RLE, with its rule, position and generation."""
        return self._cells.rle().decode()

    def save(self, path: FilePath, *, timeout: float | None = None) -> None:
        """Write a file, whole or not at all. Its name ends in .rle, .mc, .cells or .lif, and perhaps .gz."""
        with about(path):
            losses = self._cells.save(path, Watch(timeout).whole())
        warn(losses, path)

    def picture(
        self,
        format: str = "png",
        *,
        size: tuple[int, int] | None = None,
        viewport: Sequence[int] | None = None,
        ash: bool = False,
        theme: str | None = None,
        title: str | None = None,
        changes: bool = False,
        scale_bar: bool = False,
        cell_size: int | None = None,
        strip: Sequence[int] = (),
        labels: Iterable[tuple[int, int, str]] = (),
        period_map: bool = False,
        timeout: float | None = None,
    ) -> Picture:
        """Draw it, as "png" or "svg", in `size` pixels as (width, height).

        It shows every cell, or the `viewport` [x, y, width, height], or with `ash` all but the ships that have
        left. `theme` is "light" or "dark". `changes` marks the cells that are about to be born and to die.

        `cell_size` is in pixels, in place of `size`. `strip` shows it after each of some generations, side by side.
        `labels` has (x, y, text), as its own `labels` do. `period_map` colours an oscillator's cells by their periods.
        """
        look = Shot(
            format=format,
            size=size,
            viewport=viewport,
            ash=ash,
            theme=theme,
            title=title,
            changes=changes,
            scale_bar=scale_bar,
            cell_size=cell_size,
            strip=list(strip),
            labels=[Label(*label) for label in labels],
            period_map=period_map,
        )
        return Picture(format, bytes(_core.draw(self._cells, look, Watch(timeout).whole())))

    def animate(
        self,
        frames: int = 60,
        step: int = 1,
        *,
        delay: float = 0.1,
        follow: bool = False,
        counter: bool = False,
        size: tuple[int, int] | None = None,
        viewport: Sequence[int] | None = None,
        ash: bool = False,
        theme: str | None = None,
        title: str | None = None,
        changes: bool = False,
        cell_size: int | None = None,
        labels: Iterable[tuple[int, int, str]] = (),
        timeout: float | None = None,
        progress: Progress = False,
    ) -> Picture:
        """Draw a GIF whose frames are `step` generations and `delay` seconds apart. See `picture`.

        `follow` moves the view with a ship, and `counter` shows the generation.
        """
        check_room(frames, BYTES_PER_FRAME, "frames", "raise `step` instead")
        look = Shot(
            format="gif",
            size=size,
            viewport=viewport,
            ash=ash,
            theme=theme,
            title=title,
            changes=changes,
            frames=frames,
            step=step,
            delay=delay,
            follow=follow,
            counter=counter,
            cell_size=cell_size,
            labels=[Label(*label) for label in labels],
        )
        with watching(timeout, progress) as watch:
            return Picture("gif", bytes(_core.draw(self._cells, look, watch.whole())))

    def view(self, *, port: int | None = None, open_browser: bool = True, block: bool | None = None) -> Viewer:
        """Explore and draw on it in the browser, as `hashlife view` does. The result's `pattern` is what is there.

        A viewer that is open already shows this instead. `block` waits for Ctrl-C, and is the default in a script.
        """
        return _viewer.view(self, port, open_browser, block)

    def __repr__(self) -> str:
        return f"<Pattern: {self._cells.outline()}>"

    def _repr_png_(self) -> bytes:
        return self.picture().data

    def __getstate__(self) -> bytes | tuple[bytes, bool]:
        pack = bytes(self._cells.pack())
        return (pack, True) if self._cells.keeps_states() else pack

    def __setstate__(self, state: bytes | tuple[bytes, bool]) -> None:
        pack, keeps_states = state if isinstance(state, tuple) else (state, False)
        cells = _core.unpack(pack)
        self._cells, self._report = cells.with_all_states() if keeps_states else cells, None

    def __copy__(self) -> Pattern:
        return self

    def __deepcopy__(self, memo: object) -> Pattern:
        return self


def _span(key: slice | int, start: int, length: int) -> tuple[int, int]:
    """The start and the length of one side of a crop. An open end is that of the side given."""
    if not isinstance(key, slice):
        return key, 1
    if key.step not in (None, 1):
        raise InvalidError("a crop takes no step")
    first = start if key.start is None else operator.index(key.start)
    end = start + length if key.stop is None else operator.index(key.stop)
    return first, max(end - first, 0)
