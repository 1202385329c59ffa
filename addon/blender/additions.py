"""Every kind of Addition, in the order in which they read the scene and their systems run."""

from .addition import Addition
from .avoidance import AvoidanceAddition
from .checks.inputs import InputsAddition
from .crowds.addition import CrowdAddition
from .feelings.addition import FeelingsAddition
from .learning.addition import GoalsAddition
from .muscles.addition import MuscleAddition
from .places.addition import PlacesAddition
from .shapes.addition import FaceAddition
from .showing import ShowAddition

ADDITIONS: tuple[type[Addition], ...] = (
    PlacesAddition,
    FeelingsAddition,
    FaceAddition,
    ShowAddition,
    MuscleAddition,
    GoalsAddition,
    AvoidanceAddition,  # after the other systems of the cast, to see the orders that they give
    InputsAddition,
    CrowdAddition,  # crowds walk on the set as the others leave it
)
