"""Two take a thing by its ends, lift it, walk with it, one of them backward, and set it down."""

import cmath
import math
from collections.abc import Callable
from functools import partial

import numpy as np

from ...body import rotation
from ...body.easing import smoothstep
from ...body.rotation import Z
from ...motion.legs.beat import Beat
from ...world.props.prop import Placement
from ...world.steering import TICK
from ..furniture.approach import take_place
from ..orders.order import NOWHERE, shuffle
from ..partners.choice import named_thing, nearest_portable, partner_of
from ..partners.hands import Pair, claim
from ..partners.load import Load
from ..play import Failure, Play, Script, both, during
from ..props.props import Thing
from ..reaching.reaching import Reach

# Reference metres and seconds.
DISTANCE = 2.0
SPEED, SIDEWAYS, GAIN = 0.55, 0.26, 0.6  # of the slower carrier, and how fast that changes
STEP_TIME = 0.56
SHORTEST = 0.24  # a thing any shorter has no room for four hands
NO_STEP = 0.02
TICKS_BETWEEN_CHECKS = 6
CATCHING_UP = 3.0  # of a carrier with its place in the formation, per second


def act(play: Play) -> Script:
    partner = partner_of(play)
    thing = named_thing(play) or nearest_portable(play, (play.actor.place + partner.place) / 2, "carry")
    yield from play.actor.meetings.ask(play, partner, partial(_carry, thing), ("carry_together", thing.row))


def _carry(thing: Thing, host: Play, guest: Play) -> Script:
    if user := thing.holder:
        raise Failure(f'can\'t take "{thing.name}", which "{user.role.name}" is holding. Put it down first')
    if thing.user:
        raise Failure(f'can\'t take "{thing.name}", which someone else is using. Ask at another time')
    for play in (host, guest):
        claim(play, "R")
    pair = Pair(host, guest)
    load = Load(thing, pair.actors)
    if 2 * load.half[0] < SHORTEST * max(actor.size for actor in pair.actors):
        raise Failure(f'has no room for four hands on "{thing.name}". Use Carry for so small a thing')
    reaches = tuple(Reach(play, "LR", f'"{thing.name}"') for play in pair.plays)
    thing.user, is_lifted = pair, False
    try:
        yield from both(*(take_place(play, *load.stand(index, load.rest.place, load.heading), thing.row)
                          for index, play in enumerate(pair.plays)))
        if np.linalg.norm(thing.placement.position - load.rest.position) > 0.02 * host.actor.size:
            raise Failure(f'can\'t take "{thing.name}", which has moved. Start when it lies still')
        slowness = max(reach.slowness(load.grips(index)) for index, reach in enumerate(reaches))
        seconds = pair.key("reach", slowness=slowness)
        yield from both(*(reach.to(partial(load.grips, index), seconds) for index, reach in enumerate(reaches)))
        for reach in reaches:
            reach.look_away(seconds / 2)
        is_lifted = True
        yield from during(_bear(pair, load, slowness), partial(_hold, pair, load, reaches))
        is_lifted = False
    finally:
        thing.user = None
        if is_lifted:
            thing.fly(host.actor, (0, 0, 0))
    seconds = pair.key("rise", slowness=slowness)
    yield from both(*(reach.back(seconds) for reach in reaches))


def _hold(pair: Pair, load: Load, reaches: tuple[Reach, ...]) -> None:
    load.thing.follow(pair.actors[0], load.placement)
    pair.meet_eyes(reaches)
    for index, reach in enumerate(reaches):
        reach.hold(load.grips(index))
        if reach.actor.tick % TICKS_BETWEEN_CHECKS == 0:
            reach.check(reach.goals)


def _bear(pair: Pair, load: Load, slowness: float) -> Script:
    """Moves the load's frame, from the grip to letting go."""
    host, actor = pair.plays[0], pair.actors[0]

    def move(to: Placement, seconds: float) -> Script:
        start, began = load.frame, actor.now
        while actor.now < began + seconds:
            share = float(smoothstep(actor.now + TICK - began, 0, seconds))
            load.frame = Placement(start.position + share * (to.position - start.position),
                                   rotation.mix(start.turn, to.turn, np.array(share)))
            yield None

    # Off a table it goes no lower than it was.
    lowest = load.rest.position[2] + load.grip_height + 0.04 * actor.size - min(each.floor for each in pair.actors)

    def wanted() -> np.ndarray:
        return np.maximum(load.carried_heights(), lowest + min(each.floor for each in pair.actors))

    heights = wanted()

    def ride() -> None:
        heights[:] += (wanted() - heights) * 0.12
        load.frame = load.between_carriers(heights)

    def make_room(frame: Placement) -> Script:
        """They step up to a small load once it is lifted, and back from it before they stoop."""
        stands = load.stands_for(frame)
        if np.abs(np.subtract(stands, load.stands)).max() > NO_STEP * actor.size:
            load.stands, heading = stands, cmath.phase(pair.actors[1].place - actor.place)
            yield from both(*(play.obey(shuffle(*load.stand(index, load.frame.place, heading)))
                              for index, play in enumerate(pair.plays)))

    yield from move(load.frame, pair.key("grip"))
    yield from move(load.between_carriers(heights), pair.key("lift", slowness=slowness))
    pair.key("carry")
    yield from make_room(load.frame)
    yield from _travel(pair, load, ride)
    yield from make_room(_resting(host, load))
    yield from move(_resting(host, load), pair.key("lower", slowness=slowness))
    yield from move(load.frame, pair.key("let go"))


def _travel(pair: Pair, load: Load, each_tick: Callable[[], None]) -> Script:
    """Sideways off any table, and then to the destination, or else the way that the one who asked faces."""
    host, guest = pair.plays
    step = host.step if host.step.destination or host.step.distance else guest.step
    world, start, size = host.actor.world, load.rest.place, host.actor.size
    row = world.rows[step.destination] if step.destination else NOWHERE
    toward = complex(world.place[row]) if step.destination else start
    if ways := load.ways_off_table():
        start = min(ways, key=lambda place: abs(place - toward))
        yield from _walk(pair, load, load.rest.place, start, each_tick, turns=False)
    if not step.destination:
        goal = start + cmath.rect(step.distance or DISTANCE * size, load.heading)
    elif world.targets[row].kind == "point":
        goal = toward
    else:
        room = world.distance(start, row) - world.natural_gap(row, size) - max(map(abs, load.stands))
        goal = start + cmath.rect(max(float(room), 0), cmath.phase(toward - start))
    yield from _walk(pair, load, start, goal, each_tick, turns=abs(goal - start) > max(map(abs, load.stands)))


def _walk(pair: Pair, load: Load, centre: complex, goal: complex, each_tick: Callable[[], None], turns: bool) -> Script:
    """The formation swings into line with its way and goes along it, and each carrier keeps to its place in it."""
    unit = min(actor.size / actor.tempo for actor in pair.actors)
    gain = GAIN * min(actor.size / actor.tempo**2 for actor in pair.actors)
    heading, radius = load.heading, max(map(abs, load.stands))
    way = cmath.rect(1, cmath.phase(goal - centre))
    room = abs(goal - centre)
    to_turn = math.remainder(cmath.phase(way) - heading, math.pi) if turns else 0.0
    speed = swing = 0.0
    step = STEP_TIME * sum(actor.tempo for actor in pair.actors) / 2
    cues = [play.cue() for play in pair.plays]
    # Face to face, one's left foot goes with the other's right.
    beats = [Beat(actor.now / actor.tempo, step / actor.tempo, side) for side, actor in enumerate(pair.actors)]
    while room > 0 or to_turn:
        for actor, cue, beat in zip(pair.actors, cues, beats, strict=True):
            cue.beat, beat.end = beat, (actor.now + step) / actor.tempo
        astray = abs(math.sin(cmath.phase(way) - heading))
        cruise = unit * min(SPEED, SIDEWAYS / max(astray, 1e-6)) * (1 - min(abs(to_turn) / 0.6, 1))
        speed = min(cruise, speed + gain * TICK, math.sqrt(2 * gain * room))
        swing = min(SIDEWAYS * unit, swing + gain * TICK, math.sqrt(2 * gain * abs(to_turn) * radius))
        advance, turn = min(speed * TICK, room), math.copysign(min(swing * TICK / radius, abs(to_turn)), to_turn)
        for index, play in enumerate(pair.plays):
            place, _ = load.stand(index, centre, heading)
            onward, facing = load.stand(index, centre + advance * way, heading + turn)
            velocity = (onward - place) / TICK + CATCHING_UP * (place - play.actor.place)
            play.actor.take_legs(play, shuffle(play.actor.place + 2 * velocity, facing, abs(velocity)))
        centre, room, heading, to_turn = centre + advance * way, room - advance, heading + turn, to_turn - turn
        each_tick()
        yield None
    stops = (play.obey(shuffle(*load.stand(index, centre, heading))) for index, play in enumerate(pair.plays))
    yield from during(both(*stops), each_tick)


def _resting(host: Play, load: Load) -> Placement:
    """Level, on whatever is under it."""
    frame, actor = load.frame, host.actor
    below = actor.props.cast(frame.position, -Z, frame.position[2] - actor.floor + actor.size)
    floor = frame.position[2] - below[0] if below else actor.floor
    level = load.between_carriers(np.zeros(2))
    return Placement(np.array([*level.position[:2], floor + load.half[2]]), level.turn)
