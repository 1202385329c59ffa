"""Steps the whole cast through the shot at a fixed tick, and then places each one's feet."""

import math
from collections.abc import Generator, Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ..mind.feelings.state import Feelings
from ..mind.tree import Status
from ..motion.carried import Carriage
from ..motion.course import MARGIN, Track
from ..motion.cue import Cue
from ..motion.dog.plan import DogPlan, plan_dog
from ..motion.legs.footing import WorldHeights
from ..motion.legs.footsteps import Footstep
from ..motion.locomotion import Locomotion, plan_locomotion
from ..world.ground import STEP_UP, Ground
from ..world.slopes import Slopes
from ..world.steering import BREAK_INTO_RUN, TICK, Movers, Wish
from .actor import Act, Actor
from .history import STATE
from .minds.expression import Expression
from .minds.thinking import Thinking
from .orders.orders import Orders
from .partners.partner import Meetings
from .props.props import Props
from .stage import Part, Role, Stage
from .system import System
from .transit.spells import plan_carried
from .whereabouts import Whereabouts

TICKS_BETWEEN_PAUSES = 60
COMMITTED = 0.35  # share of a swing after which a resumed take keeps the step's landing

S = TypeVar("S", bound=System)


def direct(stage: Stage) -> Generator[float, None, Iterator[Part]]:
    """Yields the share done. Returns the performance, whose parts are worked out one by one as they are asked for."""
    director = Director(stage)
    yield from director.run()
    return map(director.part, director.performers)


class Director:
    wish: Wish  # of the last tick

    def __init__(self, stage: Stage) -> None:
        self.stage, roles = stage, stage.roles
        self.movers = Movers(
            np.array([complex(*role.mark.position[:2]) for role in roles]),
            np.array([role.mark.heading for role in roles]),
            np.array([role.scale.size for role in roles]), np.array([role.scale.tempo for role in roles]))
        self.ticks = self._ticks_for(stage.seconds)
        self.tick = 0  # the next to be stepped
        self.states = np.empty((self.ticks, len(STATE), len(roles)))
        self.ground = Ground(stage.ground)
        self.slopes = Slopes(self.ground, self.movers, [_start_height(role, self.ground) for role in roles])
        self.world = Whereabouts(stage, self.movers, self.slopes.heights)
        self.orders = Orders(self.movers, self.world, self.slopes)
        self.meetings, self.props = Meetings(), Props(stage, self.world)
        self.feelings = Feelings([role.temperament for role in roles])
        self.expression = Expression(roles, self.feelings, self.orders)
        self.carriages: dict[int, list[Carriage]] = {}  # by row
        self.systems: list[System] = []
        self.actors: list[Actor] = []
        self.thinking = Thinking(self)
        self.minds = self.thinking.minds
        self.actors += [Actor(self, row) for row in range(len(roles))]
        for start in stage.systems:
            self.systems.append(start(self))
        self.systems.append(self.thinking)
        self._has_goal, self._looks = np.zeros((2, len(roles)), bool)
        self.warnings: list[list[str]] = []

    @property
    def performers(self) -> list[Actor]:
        """The actors whose parts are to be shown."""
        return [actor for actor in self.actors if not actor.role.is_understudy]

    def system(self, kind: type[S]) -> S | None:
        return next((system for system in self.systems if isinstance(system, kind)), None)

    def run(self) -> Generator[float, None, None]:
        """Steps to the end, and yields the share done."""
        while self.tick < self.ticks:
            self.step()
            if self.tick % TICKS_BETWEEN_PAUSES == 1:
                yield self.tick / self.ticks

    def step(self) -> None:
        tick, stage, orders, movers = self.tick, self.stage, self.orders, self.movers
        if tick <= stage.resume_tick:
            for row, role in enumerate(stage.roles):
                if role.history:
                    _restore(orders, row, role.history.states[min(tick, len(role.history.states) - 1)])
        self.slopes.update(tick)
        self.world.update(tick)
        self.props.update()
        self.feelings.update(tick)
        self.expression.update(tick)
        for system in self.systems:
            system.sense(tick)
        self._act()
        self.meetings.advance()
        for system in self.systems:
            system.settle(tick)
        if tick == 0:
            fresh = [row for row, role in enumerate(stage.roles) if role.enter_moving and not role.history]
            _enter_moving(orders, fresh)
        if not self.warnings and tick * TICK >= stage.seconds:  # what happens after the last frame is no concern
            self.warnings = [list(actor.warnings) for actor in self.actors]
        self.states[tick] = (movers.place.real, movers.place.imag, movers.heading, movers.speed, movers.turn,
                             movers.run, orders.gaze, orders.attention)
        self.wish = orders.wish(tick)
        for system in self.systems:
            self.wish = system.steer(self.wish)
        self.movers.advance(self.wish)
        self.tick += 1

    def _act(self) -> None:
        orders, world = self.orders, self.world
        due = (orders.alarm <= self.tick * TICK) | (orders.arrived & self._has_goal) | (orders.facing & self._looks)
        for row in np.flatnonzero(due):
            actor = self.actors[row]
            actor.act()
            self._looks[row] = actor.eyes is not None
            self._has_goal[row] = isinstance(actor.legs, Act) and actor.legs.has_goal
            if actor.status is not Status.RUNNING:
                world.rests_from[row] = min(world.rests_from[row], self.tick)

    def end_at(self, seconds: float) -> None:
        """Cuts the shot short, at a time that is not past yet."""
        self.stage = replace(self.stage, seconds=seconds)
        self.ticks = self._ticks_for(seconds)
        self.states = self.states[:self.ticks]

    def _ticks_for(self, seconds: float) -> int:
        return math.ceil((seconds + MARGIN * self.movers.tempo.max()) / TICK) + 2

    def part(self, actor: Actor) -> Part:
        """Once all ticks are stepped."""
        stage, role, own = self.stage, actor.role, np.ascontiguousarray(self.states[..., actor.row])
        kept = committed(role.history.footsteps, stage.resume_at / role.scale.tempo) if role.history else []
        floor = _start_height(role, self.ground)
        locomotion = (plan_carried(actor, own, self.carriages[actor.row], kept, floor) if actor.row in self.carriages
                      else self.plan(actor, own, stage.seconds, kept, actor.cues, 0.0, floor))
        history = actor.history(own, locomotion.footsteps)
        return Part(role, locomotion, history, self.warnings[actor.row], self.props, actor)

    def plan(
        self, actor: Actor, states: np.ndarray, seconds: float, kept: list[Footstep], cues: list[Cue], since: float,
        floor: float, heights: WorldHeights | None = None,
    ) -> Locomotion | DogPlan:
        """For poses from `since`, when the ground under the character is at `floor`, to `seconds`."""
        role, ground = actor.role, self.stage.ground
        x, y, heading, speed, _, run, gaze, attention = states.T
        stays_level = self.ground.is_level and (not len(ground) or abs(ground[0, 0, 2] - floor) < 1e-4)
        track = Track(TICK, x + 1j * y, heading, speed, run, gaze, attention, role.cycles, since,
                      self.expression.felt(actor.row))
        return (plan_dog if role.body.kind == "dog" else plan_locomotion)(
            role.body, role.scale, track, seconds, floor, heights or (None if stays_level else self.ground.height),
            actor.seed, kept, cues)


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


def _start_height(role: Role, ground: Ground) -> float:
    """The ground under the mark. Without any, the world's floor if the soles are near it, or else their own level."""
    x, y, soles = role.mark.position
    found = ground.find(complex(x, y), soles, role.body.leg_length)
    if found is not None:
        return found
    return 0.0 if -STEP_UP < soles / role.body.leg_length < 0.1 else soles


def committed(steps: list[Footstep], time: float) -> list[Footstep]:
    """Those that are too far on, at a reference time, to be planned again."""
    return [step for step in steps if step.lift + COMMITTED * (step.land - step.lift) < time]
