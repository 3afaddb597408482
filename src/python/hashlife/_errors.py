"""Exceptions and warnings."""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._census import Census
    from ._pattern import Pattern
    from ._series import Series

FilePath = str | os.PathLike[str]


class HashlifeError(Exception):
    """The base of the package's exceptions. A file that cannot be opened raises `OSError` instead.

    `cause` says what is wrong. `file` and `line` say where, or are None.
    """

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line
        self.file: str | None = None

    def __str__(self) -> str:
        if self.file is None:
            return self.cause if self.line is None else f"line {self.line}: {self.cause}"
        return f"{self.file}: {self.cause}" if self.line is None else f"{self.file}:{self.line}: {self.cause}"


class InvalidError(HashlifeError, ValueError):
    """The input is malformed, or asks for something unsupported."""


class LimitError(HashlifeError):
    """A limit stood in the way. From `advance`, `series` and `census`, `partial` has the work that was done."""

    partial: Pattern | Series | Census | None = None


class TooLargeError(LimitError, OverflowError):
    """The request is past a stated limit, and was refused before any work."""


class MemoryLimitError(LimitError, MemoryError):
    """The work does not fit in the limit of `set_memory_limit`."""


class TimeLimitError(LimitError, TimeoutError):
    """The timeout passed."""


class HashlifeWarning(UserWarning):
    """Something to know about how a file was read, or about what a format loses."""


@contextmanager
def about(path: FilePath) -> Iterator[None]:
    """Name a file in any error."""
    try:
        yield
    except HashlifeError as error:
        error.file = error.file or os.fspath(path)
        raise
    except OSError as error:
        error.filename = error.filename or os.fspath(path)
        raise


def warn(notes: Iterable[str], path: FilePath | None = None) -> None:
    """Give each note as a warning, at the user's line."""
    for note in notes:
        frame, level = sys._getframe(), 1
        while frame.f_back and Path(frame.f_code.co_filename).parent == Path(__file__).parent:
            frame, level = frame.f_back, level + 1
        warnings.warn(note if path is None else f"{os.fspath(path)}: {note}", HashlifeWarning, stacklevel=level)
