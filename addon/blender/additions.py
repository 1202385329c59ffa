"""Every kind of Addition, in the order in which they read the scene and their systems run."""

from .addition import Addition

ADDITIONS: tuple[type[Addition], ...] = (
)
