"""A fast, exact HashLife engine for Conway's Game of Life and other cellular automata.

>>> from hashlife import Pattern
>>> gun = Pattern("gun")
>>> gun[2**40].population
183251938004
>>> gun.identify().growth
Fraction(1, 6)

`Pattern`, `load` and `soup` make patterns, and `census` adds up what random soups leave.
"""

from . import _core
from ._census import Census, GrowingSoup, LargeSoup, LongLivedSoup, load_census
from ._errors import (
    HashlifeError,
    HashlifeWarning,
    InvalidError,
    LimitError,
    MemoryLimitError,
    TimeLimitError,
    TooLargeError,
)
from ._pattern import Pattern
from ._picture import Label, Picture
from ._report import (
    Displacement,
    Emitted,
    Engine,
    Found,
    GrowthEstimate,
    GrowthLaw,
    PopulationFormula,
    Position,
    Report,
    Searched,
    Synthesis,
    Trend,
    Velocity,
)
from ._resources import free_memory, memory_in_use, memory_limit, set_memory_limit, set_threads, threads
from ._search import census, census_of
from ._series import Series
from ._sources import load, patterns, read_all, soup
from ._studies import Collision, Datasheet, ObjectList, PlacedObject, Signal
from ._viewer import Viewer

__version__: str = _core.version

__all__ = [
    "Census",
    "Collision",
    "Datasheet",
    "Displacement",
    "Emitted",
    "Engine",
    "Found",
    "GrowingSoup",
    "GrowthEstimate",
    "GrowthLaw",
    "HashlifeError",
    "HashlifeWarning",
    "InvalidError",
    "Label",
    "LargeSoup",
    "LimitError",
    "LongLivedSoup",
    "MemoryLimitError",
    "ObjectList",
    "Pattern",
    "Picture",
    "PlacedObject",
    "PopulationFormula",
    "Position",
    "Report",
    "Searched",
    "Series",
    "Signal",
    "Synthesis",
    "TimeLimitError",
    "TooLargeError",
    "Trend",
    "Velocity",
    "Viewer",
    "census",
    "census_of",
    "free_memory",
    "load",
    "load_census",
    "memory_in_use",
    "memory_limit",
    "patterns",
    "read_all",
    "set_memory_limit",
    "set_threads",
    "soup",
    "threads",
]

# Pickles name their classes, and must outlast the private modules.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__
