"""What `identify` and `find` return."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from ._tables import Summary

Json = dict[str, Any]
Words = tuple[str, str, list[tuple[str, str]]]


class Displacement(NamedTuple):
    """How far something moves in one period: right and down."""

    dx: int
    dy: int


class Emitted(NamedTuple):
    """Objects of one sort that a gun, a rake or a puffer makes in each period."""

    apgcode: str
    count: int  # type: ignore[assignment]
    displacement: Displacement | None


class Engine(NamedTuple):
    """One of several parts of a pattern that make something for ever. `kind` is "gun", "rake" or "puffer"."""

    kind: str
    period: int
    displacement: Displacement
    emits: list[Emitted] | None = None
    fed: bool = False
    stretches_wick: bool = False
    wick_period: int | None = None


class GrowthLaw(NamedTuple):
    """The population over the time to the power of `degree` tends to `coefficient`.

    If the population beats, `by_phase` has the limit for each remainder of the time, and `coefficient` is the first.
    """

    degree: int
    coefficient: Fraction
    by_phase: tuple[Fraction, ...] = ()


class PopulationFormula(NamedTuple):
    """The exact population from the time `start` on: a polynomial for each listed remainder of the time by `period`.

    Each has its constant first. `formula(t)` is the population, or None where that is not covered.

    >>> Pattern("gun").identify().population_formula(2**40)
    183251938004
    """

    start: int
    period: int
    by_remainder: dict[int, tuple[Fraction, ...]]

    def __call__(self, time: int) -> int | None:
        """The population at a time."""
        coefficients = self.by_remainder.get(time % self.period)
        if coefficients is None or time < self.start:
            return None
        return int(sum(coefficient * time**power for power, coefficient in enumerate(coefficients)))


class Velocity(NamedTuple):
    """`dx` cells right and `dy` down in `period` generations."""

    dx: int
    dy: int
    period: int


class Trend(NamedTuple):
    """What exact populations up to `checked_to` suggest: "linear", "quadratic", "logarithmic", "sawtooth" or
    "replicator".
    """

    kind: str
    checked_to: int


class Searched(NamedTuple):
    """The whole pattern does not recur with any period up to `max_period`, through `generation`."""

    generation: int
    max_period: int


class GrowthEstimate(NamedTuple):
    """How the population seems to grow: as the generation to the power of `exponent`."""

    kind: str
    exponent: float


class Synthesis(NamedTuple):
    """The cost of a pattern of ships that can come from any distance. `gliders` is None unless all are gliders."""

    ships: int
    gliders: int | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class Worded:
    """A report that prints in the command's words, and shows as a table in a notebook."""

    _words: Words = field(compare=False)

    def __repr__(self) -> str:
        return Summary(*self._words).text

    def _repr_html_(self) -> str:
        return Summary(*self._words).html()


@dataclass(frozen=True, repr=False, kw_only=True)
class Report(Worded):
    """What a pattern is. The attributes are the keys of `hashlife period --json`, and None where they do not apply.

    `kind` is "still_life", "oscillator", "spaceship", "dies", "stabilizes", "gun", "rake", "puffer", "quadratic" or
    "unknown". It prints in the command's words, and shows as a table in a notebook.
    """

    schema: int
    pattern: str
    rule: str
    kind: str
    proved: bool
    period: int | None = None
    displacement: Displacement | None = None
    speed: str | None = None
    pre_period: int | None = None
    evidence: str | None = None
    apgcode: str | None = None
    name: str | None = None
    mod: int | None = None
    heat: float | None = None
    volatility: float | None = None
    strict_volatility: float | None = None
    stator: int | None = None
    rotor: int | None = None
    temperature: float | None = None
    cell_periods: dict[int, int] | None = None
    symmetry: str | None = None
    min_rule: str | None = None
    max_rule: str | None = None
    min_population: int | None = None
    max_population: int | None = None
    envelope: list[int] | None = None
    lifespan: int | None = None
    final_population: int | None = None
    census: dict[str, int] | None = None
    debris: dict[str, int] | None = None
    synthesis: Synthesis | None = None
    not_rewindable: str | None = None
    growth: Fraction | None = None
    emits: list[Emitted] | None = None
    stretches_wick: bool = False
    wick_period: int | None = None
    engines: list[Engine] | None = None
    growth_law: GrowthLaw | None = None
    population_formula: PopulationFormula | None = None
    corners: list[Velocity] | None = None
    filling: str | None = None
    trend: Trend | None = None
    searched: Searched | None = None
    growth_estimate: GrowthEstimate | None = None
    omitted: list[str] = field(default_factory=list)
    expected: bool | None = None


class Position(NamedTuple):
    """A copy that `find` found: the object, advanced by `phase` and turned, with its box's corner at (x, y)."""

    x: int
    y: int
    orientation: str
    phase: int


@dataclass(frozen=True)
class Found:
    """How many copies of an object `find` found, and where the first are. It is true if there are any.

    `object_period` is None if only one phase was sought.
    """

    count: int
    positions: list[Position]
    object_period: int | None

    def __bool__(self) -> bool:
        return self.count > 0


def _integer(digits: str) -> int:
    """`int` alone may refuse 640 digits or more."""
    return int(digits if len(digits) < 640 else Decimal(digits))


def _fraction(text: str) -> Fraction:
    numerator, _, denominator = text.partition("/")
    return Fraction(_integer(numerator), _integer(denominator or "1"))


def read_displacement(shift: Json) -> Displacement:
    return Displacement(_integer(shift["dx"]), _integer(shift["dy"]))


def _emitted(objects: Json) -> Emitted:
    shift = objects["displacement"]
    return Emitted(objects["apgcode"], _integer(objects["count"]), shift and read_displacement(shift))


def _growth_law(law: Json) -> GrowthLaw:
    by_phase = tuple(map(_fraction, law.get("by_phase", ())))
    return GrowthLaw(_integer(law["degree"]), _fraction(law["coefficient"]), by_phase)


def _formula(formula: Json) -> PopulationFormula:
    polynomials = {_integer(key): tuple(map(_fraction, terms)) for key, terms in formula["by_remainder"].items()}
    return PopulationFormula(_integer(formula["from"]), _integer(formula["period"]), polynomials)


def _box(box: Json) -> list[int]:
    return [_integer(box[key]) for key in ("x", "y", "width", "height")]


def _counts(counts: Json) -> dict[str, int]:
    return {apgcode: _integer(count) for apgcode, count in counts.items()}


INTEGERS = ["period", "pre_period", "mod", "min_population", "max_population", "lifespan", "final_population"]
READERS: dict[str, Callable[[Any], object]] = {
    **dict.fromkeys(INTEGERS, _integer),
    **dict.fromkeys(["wick_period", "stator", "rotor", "generation", "count", "x", "y", "phase"], _integer),
    **dict.fromkeys(["lane", "timing", "repeat_time"], _integer),
    "cell_periods": lambda counts: {int(period): int(cells) for period, cells in counts.items()},
    "synthesis": lambda cost: Synthesis(**_counts(cost)),
    "engines": lambda engines: [Engine(**read_values(engine)) for engine in engines],
    "growth_law": _growth_law,
    "population_formula": _formula,
    "corners": lambda corners: [Velocity(**_counts(corner)) for corner in corners],
    "trend": lambda trend: Trend(trend["kind"], _integer(trend["checked_to"])),
    "displacement": read_displacement,
    "envelope": _box,
    "bounding_box": _box,
    "census": _counts,
    "debris": _counts,
    "growth": _fraction,
    "emits": lambda emits: [_emitted(objects) for objects in emits],
    "searched": lambda searched: Searched(_integer(searched["generation"]), _integer(searched["max_period"])),
    "growth_estimate": lambda estimate: GrowthEstimate(**estimate),
}


def read_values(keys: Json) -> Json:
    return {key: READERS[key](value) if key in READERS else value for key, value in keys.items()}


def read_report(text: str, words: Words) -> Report:
    return Report(**read_values(json.loads(text)), _words=words)
