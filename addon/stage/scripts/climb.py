"""Goes to a box or a ledge, and climbs onto it."""

from ..climbing.ledges import approach, ledge_of
from ..climbing.up import climb
from ..play import Play, Script


def act(play: Play) -> Script:
    play.claim()
    ledge = ledge_of(play, play.target)
    yield from approach(play, ledge)
    yield from climb(play, ledge)
