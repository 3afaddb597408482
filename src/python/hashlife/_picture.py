"""Pictures and animations."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ._errors import FilePath, InvalidError, about

MEDIA = {"png": "image/png", "gif": "image/gif", "svg": "image/svg+xml"}


class Label(NamedTuple):
    """Some text that is centred on a cell."""

    x: int
    y: int
    text: str


@dataclass(frozen=True, kw_only=True)
class Shot:
    """What the core is to draw."""

    format: str
    size: tuple[int, int] | None
    viewport: Sequence[int] | None
    ash: bool
    theme: str | None
    title: str | None
    changes: bool
    scale_bar: bool = False
    counter: bool = False
    frames: int = 1
    step: int = 1
    delay: float = 0.0
    follow: bool = False
    cell_size: int | None = None
    strip: Sequence[int] = ()
    labels: Sequence[Label] = ()
    period_map: bool = False


@dataclass(frozen=True, repr=False)
class Picture:
    """An image that shows in a notebook. `data` is a whole file in `format`: "png", "svg" or "gif"."""

    format: str
    data: bytes

    def save(self, path: FilePath) -> None:
        """Write it to a file, whose name must end in its format."""
        with about(path):
            if Path(path).suffix.lower() != f".{self.format}":
                raise InvalidError(f"this picture is a {self.format.upper()}; end the name in .{self.format}")
            Path(path).write_bytes(self.data)

    def __repr__(self) -> str:
        return f"<Picture: {self.format.upper()}, {len(self.data):,} bytes>"

    def _repr_png_(self) -> bytes | None:
        return self.data if self.format == "png" else None

    def _repr_html_(self) -> str | None:
        """Not every notebook shows the other formats directly."""
        source = f"data:{MEDIA[self.format]};base64,{base64.b64encode(self.data).decode()}"
        return None if self.format == "png" else f'<img alt="A pattern" src="{source}">'
