"""The viewer in the browser. A process has one at a time."""

from __future__ import annotations

import contextlib
import html
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from . import _core
from ._errors import InvalidError

if TYPE_CHECKING:
    from ._pattern import Pattern

GLANCE_SECONDS = 0.1


class Viewer:
    """The page of `Pattern.view`. It shows as a link in a notebook."""

    def __init__(self, server: _core.Viewer, wrap: Callable[[_core.Cells], Pattern]) -> None:
        self._url, self._wrap = server.url(), wrap
        # Once it is closed, what was last on the page.
        self._source: _core.Viewer | _core.Cells = server

    @property
    def url(self) -> str:
        """The page's address. Whoever has it can see and change the pattern."""
        return self._url

    @property
    def pattern(self) -> Pattern:
        """What is on the page now, with all that has been drawn there."""
        return self._wrap(self._source.cells() if isinstance(self._source, _core.Viewer) else self._source)

    def close(self) -> None:
        """Stop serving the page, and give back its memory. `pattern` stays as it was."""
        self._source = self.pattern._cells

    def __repr__(self) -> str:
        return f"<Viewer: {self.url if isinstance(self._source, _core.Viewer) else 'closed'}>"

    def _repr_html_(self) -> str:
        return f'<a href="{html.escape(self.url)}" target="_blank">Open the viewer</a>'


_latest: Viewer | None = None


def _is_interactive() -> bool:
    return hasattr(sys, "ps1") or bool(sys.flags.interactive) or "ipykernel" in sys.modules


def view(pattern: Pattern, port: int | None, open_browser: bool, block: bool | None) -> Viewer:
    global _latest
    if _latest and isinstance(_latest._source, _core.Viewer):
        if port and f":{port}/" not in _latest.url:
            raise InvalidError("the viewer is open on another port; close it first")
        _latest._source.show(pattern._cells)
    else:
        _latest = Viewer(_core.Viewer(pattern._cells, port or 0), pattern._of)
    viewer, block = _latest, not _is_interactive() if block is None else block
    with contextlib.suppress(KeyboardInterrupt):
        print(viewer.url + ("\nCtrl-C goes on with the program." if block else ""), flush=True)
        if open_browser and isinstance(viewer._source, _core.Viewer):
            import webbrowser

            # Other users can read a browser's command line, so it is given a private file and not the token.
            webbrowser.open(viewer._source.launch_page().as_uri())
        while block and isinstance(viewer._source, _core.Viewer):
            time.sleep(GLANCE_SECONDS)
    return viewer
