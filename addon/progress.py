"""Long work is a generator that yields the share of it that is done, and returns its result."""

from collections.abc import Generator
from contextlib import closing
from typing import TypeVar

Result = TypeVar("Result")
Work = Generator[float, None, Result]


def portion(work: Work[Result], start: float, end: float) -> Work[Result]:
    """`work` as the part of a longer one that lies between two shares."""
    with closing(work):
        while True:
            try:
                share = next(work)
            except StopIteration as stop:
                return stop.value
            yield start + share * (end - start)


def finish(work: Work[Result]) -> Result:
    while True:
        try:
            next(work)
        except StopIteration as stop:
            return stop.value
