"""What can be climbed, and where a climb begins and ends."""

import cmath
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ...world.steering import TICK
from ..furniture.approach import take_place
from ..furniture.faces import Face
from ..play import Failure, Play, Script
from ..reaching.room import surface_under

if TYPE_CHECKING:
    from ..actor import Actor

# Reference metres.
LOWEST, HIGHEST_STEP, HIGHEST, HIGHEST_HELPED = 0.08, 0.58, 1.36, 1.75
NARROWEST = 0.38
FOOT_OF_IT, ON_TOP = -0.36, 0.4  # where it stands before and after


@dataclass(frozen=True)
class Ledge:
    row: int
    edge: complex  # on the rim
    face: Face

    @property
    def inward(self) -> complex:
        return self.face.inward

    @property
    def top(self) -> float:
        return self.face.top


def ledge_of(play: Play, row: int, helped: bool = False) -> Ledge:
    actor = play.actor
    face = Face.nearest(actor, row)
    edge = face.abreast(actor.place, 0.5 * actor.size)
    floor = surface_under(actor, edge + FOOT_OF_IT * actor.size * face.inward, face.top)
    height = (face.top - floor) / actor.size
    is_on_top = abs(face.top - actor.floor) < 0.02 * actor.size and not actor.world.distance(actor.place, row)
    faults = {
        "is not a solid. Choose a mesh": actor.world.targets[row].kind == "person" or not face.depth,
        "it is standing on": is_on_top,
        "is too low. Walk onto it": height < LOWEST,
        "is too high. Lower it" + (", or use Help Climb", "")[helped]: height > (HIGHEST, HIGHEST_HELPED)[helped],
        "is too narrow to stand on. Widen it": min(face.depth, 2 * face.half_width) < NARROWEST * actor.size,
    }
    for fault, holds in faults.items():
        if holds:
            raise Failure(f'can\'t climb "{actor.world.names[row]}", which {fault}')
    return Ledge(row, edge, face)


def approach(play: Play, ledge: Ledge) -> Script:
    place = ledge.edge + FOOT_OF_IT * play.actor.size * ledge.inward
    yield from take_place(play, place, cmath.phase(ledge.inward), ledge.row)


def stand_on(actor: "Actor", row: int, until: float = 0.0) -> None:
    """Makes the top of a box this character's floor."""
    face, slopes = Face.nearest(actor, row), actor.orders.slopes
    slopes.ground.add(face.corners, face.top)
    slopes.lift(actor.row, face.top, math.ceil(until / TICK))
