"""Places, and those who move through them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Mover:
    plural: str
    radius: float  # metres to keep from walls
    speed: float  # m/s
    kerb: float  # the highest step within a place. Between two places that it may use, any kerb counts as dropped
    slope: float  # the steepest rise over run


MOST_STEPS = 500  # of one flight of stairs
MOVERS = {
    "pedestrian": Mover("pedestrians", 0.25, 1.34, 1.0, 2.0),
    "wheelchair": Mover("wheelchairs", 0.35, 1.0, 0.06, 0.2),
    "bicycle": Mover("bicycles", 0.4, 4.5, 0.1, 0.35),
    "car": Mover("cars", 0.9, 11.0, 0.1, 0.35),
    "bus": Mover("buses", 1.25, 9.0, 0.1, 0.25),
}


@dataclass(frozen=True)
class Place:
    name: str
    kind: str
    parent: int | None = None  # an index into the same list of places
    labels: tuple[str, ...] = ()
    users: frozenset[str] = frozenset({"pedestrian", "wheelchair"})
    speed: float = 1.0  # as a share of the mover's
    direction: complex = 0j  # the way that it is passed; 0 for any
    activities: tuple[str, ...] = ()  # motions that belong here


def plain(word: str) -> str:
    """As names, types and labels are compared."""
    return " ".join(word.casefold().replace("_", " ").split())
