"""What the command prints."""

import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager

from ..addon.progress import Result, Work


def follow(label: str, work: Work[Result]) -> Result:
    """Does the work, and shows its progress: in place on a terminal, and by tenths in a log."""
    step, end = (1, "\r") if sys.stderr.isatty() else (10, "\n")
    shown = -1
    with closing(work):
        while True:
            try:
                percent = min(int(next(work) * 100), 99) // step * step
            except StopIteration as stop:
                say(f"{label} 100%")
                return stop.value
            if percent != shown:
                say(f"{label} {percent}%", end)
                shown = percent


@contextmanager
def blender_silenced(verbose: bool) -> Iterator[None]:
    """Blender writes to the descriptor, past `sys.stdout`."""
    if verbose:
        yield
        return
    kept = os.dup(1)
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(kept, 1)
        os.close(kept)


def warn(text: str) -> None:
    say(f"personae: warning: {text}")


def say(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.stderr, flush=True)
