"""Goes to a box or a ledge, and climbs onto it."""

from .. import climbing
from ..play import Play, Script


def act(play: Play) -> Script:
    play.claim()
    ledge = climbing.ledge_of(play, play.target)
    yield from climbing.approach(play, ledge)
    yield from climbing.climb(play, ledge)
