"""The memory and the threads that the whole process may use."""

from __future__ import annotations

import operator
import os

from . import _core
from ._errors import InvalidError, TooLargeError, warn

LEAST_MEMORY = 1 << 20

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_core.note_fork)


def memory_limit() -> int:
    """The bytes that all patterns and searches may use together. At first it is half of what is free."""
    return _core.resources()[0]


def set_memory_limit(size: int | str) -> None:
    """Set that limit, in bytes or with a unit, as in "4GiB".

    If the patterns in use would not fit, it raises `MemoryLimitError` and keeps the old limit.
    """
    limit = _core.parse_size(size) if isinstance(size, str) else operator.index(size)
    if limit < LEAST_MEMORY:
        raise InvalidError("the memory limit is at least 1 MiB; give it in bytes, or with a unit as in '512MiB'")
    most = _core.most_memory()
    if limit > most:
        warn([f"the memory limit was lowered to {most >> 20:,} MiB, which is what this system can give"])
    _core.set_resources(min(limit, most), threads())


def memory_in_use() -> int:
    """The bytes of the limit that are taken, by patterns and by all that the engine remembers."""
    return _core.memory_in_use()


def free_memory() -> None:
    """Give back to the system all that the patterns in use do not need. Without this, it is reused."""
    _core.free_memory()


def threads() -> int:
    """The most threads that a call may use. At first it is one for each core."""
    return _core.resources()[1]


def set_threads(count: int) -> None:
    """Set the most threads that a call may use."""
    if count < 1:
        raise InvalidError("there is at least 1 thread")
    _core.set_resources(memory_limit(), count)


def check_room(count: int, bytes_each: int, items: str, advice: str) -> None:
    """Refuse an answer that would be larger than the memory limit."""
    most = memory_limit() // bytes_each
    if count > most:
        raise TooLargeError(
            f"there are over {most:,} {items}, which is all that the memory limit has room for; {advice}"
        )
