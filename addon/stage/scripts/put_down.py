"""Stands what the character holds on a table, at an empty, or on the floor."""

import cmath

import numpy as np

from ...body import rotation
from ...body.plane import raised
from ...world.props.prop import Placement
from ..orders.order import NOWHERE
from ..play import Failure, Play, Script
from ..props.grips import grips, is_flat, resting, upright
from ..props.handling import hands_on, held, raise_load, shape, start_from_carrying, use_holding_hand
from ..props.props import Thing
from ..reaching.reaching import Reach, arms_cue
from ..reaching.room import surface_under

# Reference metres.
FROM_EDGE = 0.07
FROM_FEET = 0.5
TURNS = (0, -0.8, 0.8, -1.6, 1.6, -2.4, 2.4, 3.1)  # radians from straight ahead at which to look for free floor


def act(play: Play) -> Script:
    actor, named = play.actor, play.actor.props.get(play.step.target)
    thing = named if named and named.holder is actor else held(play)
    if thing is None:
        raise Failure("has nothing to put down. Add Pick Up before it")
    use_holding_hand(play, thing)
    with actor.legs_borrowed():
        yield from _put(play, thing, NOWHERE if thing is named else play.target)


def _put(play: Play, thing: Thing, target: int) -> Script:
    actor, sides = play.actor, hands_on(play, thing)
    middle = _spot(play, thing, target) + rotation.Z * thing.prop.extent(resting(thing), rotation.Z)
    reach = Reach(play, sides, "the floor" if target == NOWHERE else f'the place on "{play.step.target}"')
    empty_homes = reach.homes - np.pad(reach.chest, (0, 7))
    start_from_carrying(play, thing, reach)

    rough = Placement(middle, resting(thing))
    held_high, began = raise_load(play, thing, reach, middle[2]), actor.now
    yield from reach.approach(lambda: grips(actor, thing, rough, sides, cmath.phase(rough.place - actor.place)))
    yield from play.until(began + (held_high.recovery if held_high else 0))
    # It is set down turned as it lies in the hands.
    hand = grips(actor, thing, rough, thing.side, actor.heading)[0]
    onto = Placement(middle, upright(thing, thing.placed_by(hand).turn))
    goals = grips(actor, thing, onto, sides, actor.heading)

    fingers, slowness = arms_cue(play, sides), reach.slowness(goals)
    lower = "lower flat" if is_flat(thing, actor.size) else "lower"
    seconds = shape(play, fingers, "put_down", lower, sides) * slowness
    if len(sides) == 1:
        thing.regrip(goals[0], onto, seconds, level=True)
    yield from reach.to(lambda: goals, seconds)
    yield from reach.follow(lambda: goals, 0.1 * actor.tempo)
    thing.release(actor, onto)
    if held_high:
        held_high.end = actor.now
    yield from reach.follow(lambda: goals, shape(play, fingers, "put_down", "let go", sides))
    reach.homes = empty_homes + np.pad(reach.chest, (0, 7))
    yield from reach.back(shape(play, fingers, "put_down", "return", sides) * slowness)


def _spot(play: Play, thing: Thing, target: int) -> np.ndarray:
    """The point of a surface that it is to stand on."""
    actor, world = play.actor, play.actor.world
    radius = max(thing.prop.extent(resting(thing), axis) for axis in (rotation.X, rotation.Y))
    if target == NOWHERE:
        ahead = FROM_FEET * actor.size
        places = [actor.place + cmath.rect(ahead, actor.heading + turn) for turn in TURNS]
        spot = _first_free(play, thing, places, radius, actor.floor - 0.2 * actor.size, actor.floor + 0.2 * actor.size)
        if spot is None:
            raise Failure(f'finds no free floor for "{thing.name}". Give it a target to put it on')
        return spot
    solid, centre = world.targets[target], complex(world.place[target])
    if solid.kind == "person":
        raise Failure(f'can\'t put "{thing.name}" down on a character. Use Give')
    if solid.kind == "point":
        return raised(centre, surface_under(actor, centre, world.height[target] + 0.1 * actor.size))

    room = [max(half - radius - FROM_EDGE * actor.size, 0) for half in (solid.half.real, solid.half.imag)]
    turn, top = cmath.rect(1, world.yaw[target]), world.height[target] + solid.half_height
    near = (actor.place - centre) / turn
    xs, ys = (np.clip(np.clip(at, -most, most) + np.arange(-8, 9) * 0.08 * actor.size, -most, most)
              for at, most in zip((near.real, near.imag), room, strict=True))
    places = sorted((centre + np.unique(xs[:, None] + 1j * ys) * turn).tolist(), key=lambda at: abs(at - actor.place))
    spot = _first_free(play, thing, places, min(radius, solid.half.real, solid.half.imag) * 0.9,
                       top - 1.9 * solid.half_height, top + 0.01 * actor.size)
    if spot is not None:
        return spot
    if surface_under(actor, centre, top + 0.01 * actor.size) > top - 1.9 * solid.half_height:
        raise Failure(f'finds no room for "{thing.name}" on "{play.step.target}". Put an empty where it should stand')
    return raised(places[0], top)  # what is portable or animated is no scenery


def _first_free(
    play: Play, thing: Thing, places: list[complex], radius: float, lowest: float, highest: float
) -> np.ndarray | None:
    """Where the scenery is level between two heights, and no other prop stands."""
    actor = play.actor
    others = [
        other
        for other in actor.props.things.values()
        if other.prop.kind == "portable" and other.name not in (thing.name, play.step.target) and not other.holder
    ]
    above = highest + (actor.size if play.target == NOWHERE else 0.3 * actor.size)
    for place in places:
        tops = [surface_under(actor, place + radius * way, above) for way in (0, 1, 1j, -1, -1j)]
        taken = any(actor.world.distance(place, other.row) < radius + 0.05 * actor.size
                    and abs(other.placement.position[2] - tops[0]) < 0.4 * actor.size for other in others)
        if lowest < min(tops) and max(tops) < highest and np.ptp(tops) < 0.5 * radius and not taken:
            return raised(place, tops[0])
    return None
