"""Text as a pattern, and the rule that a caller names."""

from __future__ import annotations

import difflib
import os
import re
from pathlib import Path

from . import _core
from ._errors import FilePath, InvalidError, warn

RuleChoice = tuple[str | _core.Cells | None, list[Path], bool]

WORDS = re.compile(r"[\w .:~/\\-]+")
CELLS = re.compile(r"[0-9bo -]+|[.oO ]+")


def choose_rule(rule: FilePath | None, keep_states: bool = False, folder: Path = Path()) -> RuleChoice:
    """A rule file that is named by the rule or by the pattern is first sought in `folder`."""
    return None if rule is None else os.fsdecode(rule), [folder], keep_states


def read(text: str | bytes, choice: RuleChoice) -> _core.Cells:
    if isinstance(text, bytes):
        cells = _core.read(text, choice)
    elif not isinstance(text, str):
        advice = "; hashlife.load reads a file" if isinstance(text, os.PathLike) else ""
        raise TypeError(f"a pattern is made from a str or bytes, not from {type(text).__name__}{advice}")
    elif _is_name(text.strip()):
        cells = _named(text.strip(), choice)
    else:
        cells = _core.read(text.encode(errors="surrogateescape") if text.strip() else b"b!", choice)
    warn(cells.notes())
    return cells


def _is_name(text: str) -> bool:
    """Whether it is words or a path. Read as cells, a misspelt name would be some other pattern."""
    return bool(WORDS.fullmatch(text)) and not CELLS.fullmatch(text)


def _named(name: str, choice: RuleChoice) -> _core.Cells:
    cells = _core.from_name(name, choice)
    if cells is not None:
        return cells
    near = difflib.get_close_matches(name.lower(), _core.builtins())
    if re.search(r"\.\w|[/\\]", name):
        advice = "hashlife.load reads a file"
    elif near:
        advice = f"did you mean {' or '.join(near)}?"
    else:
        advice = "hashlife.patterns() lists them, and RLE ends with `!`"
    raise InvalidError(f"{name}: no such built-in pattern; {advice}")
