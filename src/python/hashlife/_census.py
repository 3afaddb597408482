"""What some soups left."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from . import _core
from ._errors import FilePath, about
from ._report import Displacement, Json, read_displacement
from ._tables import Summary


class LongLivedSoup(NamedTuple):
    """A soup, and the generation at which it settled."""

    seed: str
    lifespan: int


class LargeSoup(NamedTuple):
    """A soup, and the cells of the objects that it settled into."""

    seed: str
    population: int


class GrowingSoup(NamedTuple):
    """A soup that is proved to grow for ever, and the motion of its gun, rake or puffer."""

    seed: str
    kind: str
    period: int
    displacement: Displacement


@dataclass(frozen=True, repr=False, kw_only=True)
class Census:
    """What some soups left. The attributes are the keys of `hashlife census --json`.

    `census` has the count of each object by apgcode, the commonest first, and `samples` the first seeds that left
    it. `+` merges parts of one search. It prints in the command's words, and shows as a table in a notebook.
    """

    rule: str
    seed: str
    symmetry: str
    max_gens: int
    complete: bool
    soups: int
    ranges: list[range]
    gaps: list[range]
    census: dict[str, int]
    samples: dict[str, list[str]]
    longest_lived: list[LongLivedSoup]
    largest: list[LargeSoup]
    growing_soups: int
    growing: list[GrowingSoup]
    unresolved: list[str]
    uncounted: list[str]
    patterns: dict[str, str]
    _tally: _core.Tally = field(compare=False)

    def columns(self) -> dict[str, list[Any]]:
        """The objects as a dict of columns for `pandas.DataFrame`: apgcode, name, count and samples."""
        return {
            "apgcode": list(self.census),
            "name": self._tally.names(),
            "count": list(self.census.values()),
            "samples": [self.samples[apgcode] for apgcode in self.census],
        }

    def haul(self) -> str:
        """The text of a Catagolue haul, to compare with apgsearch's. Nothing is uploaded."""
        return self._tally.haul().decode()

    def save(self, path: FilePath) -> None:
        """Write the file that `load_census` and `hashlife census --merge` read."""
        with about(path):
            self._tally.save(Path(path))

    def __add__(self, other: Census) -> Census:
        if not isinstance(other, Census):
            return NotImplemented
        whole = self._tally.blank()
        whole.merge(self._tally)
        whole.merge(other._tally)
        return finished(whole)

    def __radd__(self, other: int) -> Census:
        """For `sum`, which starts from 0."""
        return self if other == 0 else NotImplemented

    def __getstate__(self) -> bytes:
        return bytes(self._tally.report())

    def __setstate__(self, report: bytes) -> None:
        vars(self).update(vars(finished(_core.Tally.read(report))))

    def __repr__(self) -> str:
        words, table, _ = self._tally.describe()
        text = Summary(*words).text
        return f"{text}\n\n{table}" if self.census else text

    def _repr_html_(self) -> str:
        words, _, rows = self._tally.describe()
        return Summary(*words).html(rows if self.census else ())


def _ranges(ranges: list[Json]) -> list[range]:
    return [range(int(part["first"]), int(part["first"]) + int(part["soups"])) for part in ranges]


def _growing(soup: Json) -> GrowingSoup:
    return GrowingSoup(soup["seed"], soup["kind"], int(soup["period"]), read_displacement(soup["displacement"]))


def finished(tally: _core.Tally) -> Census:
    """The census of a tally that will change no more."""
    report = json.loads(tally.report())
    return Census(
        **{key: report[key] for key in ("rule", "seed", "symmetry", "complete", "samples", "unresolved")},
        max_gens=int(report["max_gens"]),
        soups=int(report["soups"]),
        ranges=_ranges(report["ranges"]),
        gaps=_ranges(report["gaps"]),
        census={apgcode: int(count) for apgcode, count in report["census"].items()},
        longest_lived=[LongLivedSoup(soup["seed"], int(soup["lifespan"])) for soup in report["longest_lived"]],
        largest=[LargeSoup(soup["seed"], int(soup["population"])) for soup in report["largest"]],
        growing_soups=int(report["growing_soups"]),
        uncounted=report.get("uncounted", []),
        patterns=report.get("patterns", {}),
        growing=[_growing(soup) for soup in report["growing"]],
        _tally=tally,
    )


def load_census(path: FilePath) -> Census:
    """Read a file that `Census.save` or `hashlife census -o` wrote."""
    with about(path):
        return finished(_core.Tally.read(Path(path).read_bytes()))
