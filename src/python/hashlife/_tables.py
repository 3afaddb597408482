"""Reports as a notebook shows them."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

# Dollar signs would otherwise be typeset as mathematics.
OPENING = '<div class="tex2jax_ignore mathjax_ignore">'
STYLE = "text-align: {}; vertical-align: top; white-space: pre-wrap"


class Summary(NamedTuple):
    """A report in the command's words."""

    text: str
    headline: str
    rows: Sequence[tuple[str, str]]

    def html(self, table: Sequence[Sequence[str]] = ()) -> str:
        """`table` has headings and then rows, whose first column is a count."""
        rows = "".join(f"<tr>{_cell('th', label)}{_cell('td', value)}</tr>" for label, value in self.rows)
        lines = "".join(_row("td" if number else "th", row) for number, row in enumerate(table))
        below = f"<table>{lines}</table>" if lines else ""
        return f"{OPENING}<p>{escape(self.headline)}</p><table>{rows}</table>{below}</div>"


def _cell(tag: str, text: str, side: str = "left") -> str:
    return f'<{tag} style="{STYLE.format(side)}">{escape(text)}</{tag}>'


def _row(tag: str, texts: Sequence[str]) -> str:
    return f"<tr>{_cell(tag, texts[0], 'right')}{''.join(_cell(tag, text) for text in texts[1:])}</tr>"
