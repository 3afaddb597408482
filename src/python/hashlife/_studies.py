"""What `objects`, `collide` and `circuit` return."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from ._report import Displacement, Json, Report, Worded, Words, read_values

if TYPE_CHECKING:
    from ._pattern import Pattern


class PlacedObject(NamedTuple):
    """The pattern of `apgcode`, advanced by `phase` and turned, with its box's corner at (x, y)."""

    apgcode: str
    x: int
    y: int
    phase: int
    period: int
    displacement: Displacement
    orientation: str | None = None
    name: str | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class ObjectList(Worded):
    """A pattern's objects in reading order, their numbers by apgcode, and the cells that are in none."""

    count: int
    census: dict[str, int]
    objects: list[PlacedObject]
    left_over: Pattern


class Collision(NamedTuple):
    """One way in which some objects can meet, and what `identify` says of it.

    They first act on each other after `contact` generations, and settle `duration` later.
    """

    pattern: Pattern
    ships: int
    contact: int
    duration: int | None
    report: Report


class Signal(NamedTuple):
    """What goes into a circuit or comes out: a ship on a `lane`, or any other cells in a `bounding_box`."""

    timing: int
    apgcode: str | None = None
    name: str | None = None
    period: int | None = None
    displacement: Displacement | None = None
    lane: int | None = None
    changes_colour: bool | None = None
    bounding_box: list[int] | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class Datasheet(Worded):
    """What a circuit does. The attributes are the keys of `hashlife circuit --json`."""

    schema: int
    pattern: str
    rule: str
    restored: bool
    inputs: list[Signal]
    outputs: list[Signal]
    lost: list[PlacedObject] = field(default_factory=list)
    gained: list[PlacedObject] = field(default_factory=list)
    period: int | None = None
    repeat_time: int | None = None
    overclocks: list[int] = field(default_factory=list)
    no_repeat_time: str | None = None


def _placed(objects: list[Json]) -> list[PlacedObject]:
    return [PlacedObject(**read_values(keys)) for keys in objects]


def read_objects(text: str, words: Words, left_over: Pattern) -> ObjectList:
    keys = read_values(json.loads(text))
    objects = _placed(keys["objects"])
    return ObjectList(count=keys["count"], census=keys["census"], objects=objects, left_over=left_over, _words=words)


def read_datasheet(text: str, words: Words) -> Datasheet:
    keys = read_values(json.loads(text))
    keys |= {key: [Signal(**read_values(signal)) for signal in keys[key]] for key in ("inputs", "outputs")}
    keys |= {key: _placed(keys.get(key, [])) for key in ("lost", "gained")}
    keys["overclocks"] = list(map(int, keys.get("overclocks", [])))
    return Datasheet(**keys, _words=words)
