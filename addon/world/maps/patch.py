"""What is laid on the ground, before it is known what covers what."""

from dataclasses import dataclass

import numpy as np

# Each point of the ground has at most one patch of each coat: that of the highest rank.
LAND, BUILT, DRIVEN, WALKED, SPOT = COATS = range(5)


@dataclass(frozen=True, eq=False)
class Group:
    """A street, a park or a building: one object, and the place that its parts lie in."""

    name: str
    kind: str = ""
    labels: tuple[str, ...] = ()


@dataclass(eq=False)
class Patch:
    coat: int
    kind: str  # a type of place, or none for plain ground
    group: Group
    rings: list[np.ndarray]  # anticlockwise, but for holes. They may overlap
    look: str = ""  # by default, that of its kind
    rank: float = 0.0
    name: str = ""
    labels: tuple[str, ...] = ()
    direction: complex = 0j
    is_raised: bool = False  # on a bridge or its ramps
    # Walked: over a road it is a crosswalk, it "covers" the road, or it "ends" at the kerb unless the road is minor.
    at_road: str = "crosses"
    yields: bool = False  # to a building, where other ways cut it back
    is_minor: bool = False  # a driveway or an aisle
    is_barrier: bool = False  # no path is made up across it
    is_passage: bool = False  # a building stays whole above it
    bottom: float = 0.0  # of a building
    top: float = 0.0
