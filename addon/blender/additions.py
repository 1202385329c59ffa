"""Every kind of Addition, in the order in which they read the scene and their systems run."""

from .addition import Addition
from .avoidance import Avoiding
from .checks.inputs import InputsNote
from .crowds.addition import CrowdBake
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
    Avoiding,  # after the other systems of the cast, to see the orders that they give
    InputsNote,
    CrowdBake,  # crowds walk on the set as the others leave it
)
