"""Runs a command on a thread of its own, so that this one can show progress and take Ctrl-C."""

import sys
import warnings
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

from . import _core
from ._inputs import is_text, to_graph, to_matrix, to_options

_POLL_SECONDS = 0.1
# Work that has not stopped by then, such as a large matrix product, ends in the background.
_PATIENCE_SECONDS = 0.7


class _Display:
    def __init__(self, call: _core.Call, progress: bool | None) -> None:
        is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._shows_progress = is_watched if progress is None else progress
        self._call = call
        self._width = 0

    def _show(self, line: str) -> None:
        if self._shows_progress and (line or self._width):
            print(f"\r{line:{self._width}}", end="" if line else "\r", file=sys.stderr, flush=True)
            self._width = len(line)

    def update(self, is_over: bool) -> None:
        line, notices = self._call.news()
        self._show("" if is_over or notices else line)
        for notice in notices:
            warnings.warn(notice, stacklevel=4)


def perform(
    command: str, chain: str, keywords: dict[str, Any], over: list[str], progress: bool | None
) -> _core.Document:
    def take_object(name: str) -> Any:
        return None if is_text(keywords.get(name)) else keywords.pop(name, None)

    graph, matrix = take_object("graph"), take_object("matrix")
    inputs = (
        None if graph is None else to_graph(graph),
        None if matrix is None else to_matrix(matrix),
    )
    call = _core.Call()
    display = _Display(call, progress)
    pool = ThreadPoolExecutor(1)
    future = pool.submit(call.perform, command, chain, to_options(keywords), over, *inputs)
    pool.shutdown(wait=False)
    try:
        while not wait([future], _POLL_SECONDS).done:
            display.update(is_over=False)
        return future.result()
    finally:
        call.stop()
        wait([future], _PATIENCE_SECONDS)
        display.update(is_over=True)
