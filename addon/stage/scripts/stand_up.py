"""Gets up from a seat or the ground. It then turns to any target but the seat itself."""

from ..orders.order import NOWHERE
from ..play import Play, Script
from .gesture import square_up

SEAT = 0.7  # reference metres from the feet, within which a target is what it sat on


def act(play: Play) -> Script:
    actor = play.actor
    play.claim()
    yield from play.until(actor.get_up(play.step.pace))
    if play.target != NOWHERE and actor.world.distance(actor.place, play.target) > SEAT * actor.size:
        yield from square_up(play)
