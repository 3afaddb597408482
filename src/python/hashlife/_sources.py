"""Patterns from files and from seeds."""

from __future__ import annotations

from pathlib import Path

from . import _core
from ._errors import FilePath, InvalidError, about, warn
from ._pattern import Pattern
from ._reading import choose_rule
from ._watch import Watch

SOUP_SIZE = (16, 16)
SOUP_DENSITY = 0.5


def load(
    path: FilePath, rule: FilePath | None = None, *, keep_states: bool = False, timeout: float | None = None
) -> Pattern:
    """Read a file in any format, gzipped or not. The other arguments are those of `Pattern`.

    A rule file that it names is sought beside it first. `loops.zip/large.rle` chooses one pattern of a zip file.
    """
    file = Path(path)
    with about(path):
        if file.exists() and not file.is_file():
            raise InvalidError("this is a folder, not a pattern" if file.is_dir() else "this is not an ordinary file")
        cells = _core.load(file, choose_rule(rule, keep_states, file.parent), Watch(timeout).whole())
    warn(cells.notes(), path)
    return Pattern._of(cells)


def read_all(text: str | bytes, rule: FilePath | None = None, *, timeout: float | None = None) -> list[Pattern]:
    """Every pattern in some text, such as a search program's output. Messages between them are passed over.

    >>> [pattern.apgcode for pattern in read_all("Found:\\nbo$2bo$3o!\\nxp2_7")]
    ['xq4_153', 'xp2_7']
    """
    data = text.encode(errors="surrogateescape") if isinstance(text, str) else text
    found = _core.read_all(data, choose_rule(rule), Watch(timeout).whole())
    warn(note for cells in found for note in cells.notes())
    return [Pattern._of(cells) for cells in found]


def soup(
    seed: str,
    symmetry: str = "C1",
    *,
    rule: FilePath | None = None,
    size: tuple[int, int] = SOUP_SIZE,
    density: float = SOUP_DENSITY,
) -> Pattern:
    """The random soup of a seed, as `census` runs it, in one of Catagolue's symmetries.

    A soup in C1 may have another `size`, as (width, height), and another `density`.

    >>> soup("k_0").population == soup("k_0", "C2_2").population // 2
    True
    """
    width, height = size
    if ((width, height), density) == (SOUP_SIZE, SOUP_DENSITY):
        cells = _core.symmetric_soup(seed, symmetry, choose_rule(rule))
    elif symmetry.upper() == "C1":
        cells = _core.soup(seed, (width, height), density, choose_rule(rule))
    else:
        raise InvalidError("a soup with a symmetry has a fixed size and density")
    warn(cells.notes())
    return Pattern._of(cells)


def patterns() -> list[str]:
    """The names of the built-in patterns."""
    return _core.builtins()
