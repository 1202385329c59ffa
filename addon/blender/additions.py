"""Every kind of Addition, in the order in which they read the scene and their systems run."""

from .addition import Addition
from .feelings.bake import FeelingsBake
from .shapes.face_bake import FaceBake

ADDITIONS: tuple[type[Addition], ...] = (
    FeelingsBake,
    FaceBake,
)
