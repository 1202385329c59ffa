"""Steps the whole cast through the shot at a fixed tick, and then places each one's feet."""

import math
from collections.abc import Generator, Iterator

import numpy as np

from ..mind.tree import Status
from ..motion.course import MARGIN, Track
from ..motion.dog.plan import plan_dog
from ..motion.footsteps import Footstep
from ..motion.locomotion import plan_locomotion
from ..world.ground import STEP_UP, Ground
from ..world.slopes import Slopes
from ..world.steering import BREAK_INTO_RUN, TICK, Movers
from .actor import Act, Actor
from .history import STATE, History
from .orders import Orders
from .partner import Meetings
from .props import Props
from .stage import Part, Role, Stage
from .whereabouts import Whereabouts

TICKS_BETWEEN_PAUSES = 60
COMMITTED = 0.35  # share of a swing after which a resumed take keeps the step's landing


def direct(stage: Stage) -> Generator[float, None, Iterator[Part]]:
    """Yields the share done. Returns the performance, whose parts are worked out one by one as they are asked for."""
    roles = stage.roles
    movers = Movers(
        np.array([complex(*role.mark.position[:2]) for role in roles]), np.array([role.mark.heading for role in roles]),
        np.array([role.scale.size for role in roles]), np.array([role.scale.tempo for role in roles]))
    ground = Ground(stage.ground)
    slopes = Slopes(ground, movers, [_start_height(role, ground) for role in roles])
    world = Whereabouts(stage, movers, slopes.heights)
    orders = Orders(movers, world, slopes)
    meetings, props = Meetings(), Props(stage, world)
    actors: list[Actor] = []
    actors += [Actor(stage, row, orders, actors, meetings, props) for row in range(len(roles))]
    resumed = [(row, role.history.states) for row, role in enumerate(roles) if role.history]

    ticks = math.ceil((stage.seconds + MARGIN * movers.tempo.max()) / TICK) + 2
    states = np.empty((ticks, len(STATE), len(roles)))
    has_goal, looks = np.zeros((2, len(roles)), bool)
    warnings: list[list[str]] = []
    for tick in range(ticks):
        if tick <= stage.resume_tick:
            for row, earlier in resumed:
                _restore(orders, row, earlier[min(tick, len(earlier) - 1)])
        slopes.update(tick)
        world.update(tick)
        props.update()
        for row in np.flatnonzero(
            (orders.alarm <= tick * TICK) | (orders.arrived & has_goal) | (orders.facing & looks)
        ):
            actor = actors[row]
            actor.act()
            looks[row] = actor.eyes is not None
            has_goal[row] = isinstance(actor.legs, Act) and actor.legs.has_goal
            if actor.status is not Status.RUNNING:
                world.rests_from[row] = min(world.rests_from[row], tick)
        meetings.advance()
        if tick == 0:
            _enter_moving(orders, [row for row, role in enumerate(roles) if role.enter_moving and not role.history])
        if not warnings and tick * TICK >= stage.seconds:  # what happens after the last frame is no concern
            warnings = [list(actor.warnings) for actor in actors]
        states[tick] = (movers.place.real, movers.place.imag, movers.heading, movers.speed, movers.turn, movers.run,
                        orders.gaze, orders.attention)
        movers.advance(orders.wish(tick))
        if tick % TICKS_BETWEEN_PAUSES == 0:
            yield tick / ticks
    return _parts(stage, ground, actors, states, warnings)


def _restore(orders: Orders, row: int, state: np.ndarray) -> None:
    movers = orders.movers
    movers.place[row] = complex(state[0], state[1])
    columns = movers.heading, movers.speed, movers.turn, movers.run, orders.gaze, orders.attention
    for column, value in zip(columns, state[2:], strict=True):
        column[row] = value


def _enter_moving(orders: Orders, rows: list[int]) -> None:
    if not rows:
        return
    movers = orders.movers
    movers.speed[rows] = movers.unit_speed[rows]  # as one who is already under way
    wish = orders.wish(0)
    movers.speed[rows] = wish.speed[rows]
    going = [row for row in rows if wish.speed[row] > 0]
    movers.heading[going] = wish.bearing[going]
    movers.run[going] = wish.running[going] | (wish.speed[going] > BREAK_INTO_RUN * movers.unit_speed[going])


def _parts(
    stage: Stage, ground: Ground, actors: list[Actor], states: np.ndarray, warnings: list[list[str]]
) -> Iterator[Part]:
    for actor in actors:
        role, own = actor.role, np.ascontiguousarray(states[..., actor.row])
        x, y, heading, speed, _, run, gaze, attention = own.T
        start = _start_height(role, ground)
        stays_level = ground.is_level and (not len(stage.ground) or abs(stage.ground[0, 0, 2] - start) < 1e-4)
        track = Track(TICK, x + 1j * y, heading, speed, run, gaze, attention, role.cycles)
        locomotion = (plan_dog if role.body.kind == "dog" else plan_locomotion)(
            role.body, role.scale, track, stage.seconds, start, None if stays_level else ground.height, actor.seed,
            _kept_footsteps(role, stage.resume_at), actor.cues)
        history = History(own, locomotion.footsteps, actor.outcomes)
        yield Part(role, locomotion, history, warnings[actor.row], actor.props)


def _start_height(role: Role, ground: Ground) -> float:
    """The ground under the mark. Without any, the world's floor if the soles are near it, or else their own level."""
    x, y, soles = role.mark.position
    found = ground.find(complex(x, y), soles, role.body.leg_length)
    if found is not None:
        return found
    return 0.0 if -STEP_UP < soles / role.body.leg_length < 0.1 else soles


def _kept_footsteps(role: Role, resume_at: float) -> list[Footstep]:
    steps = role.history.footsteps if role.history else []
    return [step for step in steps if step.lift + COMMITTED * (step.land - step.lift) < resume_at / role.scale.tempo]
