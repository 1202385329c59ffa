"""Every kind of Addition, in the order in which they read the scene and their systems run."""

from .addition import Addition
from .avoidance import Avoiding
from .checks.inputs import InputsNote
from .feelings.bake import FeelingsBake
from .learning.addition import GoalsAddition
from .muscles.addition import MuscleBake
from .places.addition import PlacesAddition
from .shapes.face_bake import FaceBake
from .show_bake import ShowBake

ADDITIONS: tuple[type[Addition], ...] = (
    PlacesAddition,
    FeelingsBake,
    FaceBake,
    ShowBake,
    MuscleBake,
    GoalsAddition,
    Avoiding,  # the last system, to see the orders that the others give
    InputsNote,
)
