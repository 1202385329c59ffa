"""Gets a partner onto a ledge. Whoever is on it gives a hand; if nobody is, one goes first, or else gives a boost."""

from functools import partial
from typing import TYPE_CHECKING

from ..climbing.ledges import approach, ledge_of, stand_on
from ..climbing.up import climb
from ..furniture.faces import Face
from ..orders.order import NOWHERE
from ..partners.choice import partner_of, thing_of
from ..partners.climb import boost, pull_up
from ..partners.hands import claim
from ..play import Failure, Play, Script

if TYPE_CHECKING:
    from ..actor import Actor

ON_IT = 0.1  # reference metres between a floor and a top that count as the same


def act(play: Play) -> Script:
    partner = partner_of(play)
    row = _nearest_ledge(play, partner) if thing_of(play) == NOWHERE else play.target
    yield from play.actor.meetings.ask(play, partner, partial(_help, row), ("help_climb", row))


def _help(row: int, host: Play, guest: Play) -> Script:
    name = host.actor.world.names[row]
    below = [play for play in (host, guest) if not _stands_on(play.actor, row)]
    if not below:
        raise Failure(f'has nobody to help, since both stand on "{name}". Start one of them below it')
    if len(below) == 1:
        helper = guest if below[0] is host else host
        stand_on(helper.actor, row)
    elif first := next((play for play in below if _can_climb(play, row, helped=False)), None):
        helper = first
        ledge_of(guest if first is host else host, row, helped=True)  # nobody goes up in vain
        claim(helper, "R")
        ledge = ledge_of(helper, row)
        yield from approach(helper, ledge)
        yield from climb(helper, ledge)
    else:
        yield from boost(guest, host, ledge_of(guest, row, helped=True))
        return
    climber = guest if helper is host else host
    yield from pull_up(climber, helper, ledge_of(climber, row, helped=True), name)


def _stands_on(actor: "Actor", row: int) -> bool:
    is_over = actor.world.targets[row].kind == "solid" and actor.world.distance(actor.place, row) == 0
    return bool(is_over and abs(actor.floor - Face.nearest(actor, row).top) < ON_IT * actor.size)


def _can_climb(play: Play, row: int, helped: bool) -> bool:
    try:
        ledge_of(play, row, helped)
    except Failure:
        return False
    return True


def _nearest_ledge(play: Play, partner: "Actor") -> int:
    """What the higher of the two stands on, or else the nearest solid that can be climbed."""
    actor, world = play.actor, play.actor.world
    solids = [row for row, target in enumerate(world.targets) if target.kind == "solid"]
    under = [row for row in solids if _stands_on(actor, row) != _stands_on(partner, row)]
    if under:
        return max(under, key=lambda row: Face.nearest(actor, row).top)
    ledges = [row for row in solids if _can_climb(play, row, helped=True)]
    if not ledges:
        raise Failure("finds no ledge to climb. Make one its target, and the other character its partner")
    return min(ledges, key=lambda row: float(world.distance(actor.place, row)))
