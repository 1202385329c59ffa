"""Every kind of Addition, in the order in which they read the scene and their systems run."""

from .addition import Addition
from .shapes.face_bake import FaceBake

ADDITIONS: tuple[type[Addition], ...] = (
    FaceBake,
)
