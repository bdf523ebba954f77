"""Progress of long commands, on standard error."""

import sys
import time


class Ticker:
    """One line that rewrites itself on a terminal; in a log, a line every few seconds."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._shown_at = time.monotonic()

    def __call__(self, stage: str, done: int, total: int) -> None:
        if done == total or time.monotonic() - self._shown_at > (0.2 if self._live else 5):
            end = "\r" if self._live and done < total else "\n"
            print(f"{stage}: {done:,} of {total:,}", end=end, file=sys.stderr, flush=True)
            self._shown_at = time.monotonic()
