"""Decides for everyone whose legs a Goal has, and tells when it is met."""

import cmath
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from ...errors import Refusal
from ...mind.learning.arena import RANGE, Arena
from ...mind.learning.episodes import judge
from ...mind.learning.goal import BEAT, Goal
from ...mind.learning.planner import Planner
from ...mind.learning.troupe import State, Team, Troupe, holds
from ...world.steering import FALL_INTO_WALK, SLOW_DOWN, TICK, Wish
from ..act import Act
from ..orders.order import Order
from ..system import System
from .lessons import arena_of, goals_of, troupe_of, unit_of

if TYPE_CHECKING:
    from ..director import Director

TICKS_TO_A_BEAT, TICKS_BETWEEN_LOOKS = round(BEAT / TICK), 3
CLOSING_IN, ON_COURSE = 4.0, 0.5  # metres and radians within which a move is aimed at the one to get near
FORESEEN, ELBOW_ROOM, NO_ROOM = 8.0, 1.6, 0.2  # metres
TO_SWERVE = 0.6  # seconds before a catch from which the quarry is dodged again, so as not to run into it
EASING, CREEP = 0.65, 0.3  # the share of a change of pace that is put off, and of a walk under which it stands
ASIDE = np.radians([0, 10, -10, 20, -20, 30, -30, 45, -45, 60, -60])


@dataclass(eq=False)
class _Attempt:
    act: Act
    goal: Goal
    began: float
    looks: int = 0
    kept: int = 0
    is_new: bool = True
    pace: float = 0.0
    quarry: tuple[int, float] | None = None  # whom it does not dodge, down to what distance


class Goals(System):
    """All who share a Goal node are decided in one batch. Their orders go through the usual avoidance and steering."""

    def __init__(self, director: "Director") -> None:
        self._director = director
        self._attempts: dict[int, _Attempt] = {}
        self._troupes: dict[Goal, Troupe] = {}
        for _, goal in goals_of(director.stage):
            if goal.brain and (misfit := goal.brain.misfit(goal)):
                raise Refusal(f'"{goal.name}" in tree "{goal.tree}": {misfit}. Teach it again, or press Forget')

    def settle(self, tick: int) -> None:
        self._find_attempts(tick * TICK)
        shared: dict[Goal, list[int]] = {}
        for row, attempt in self._attempts.items():
            if attempt.is_new or tick % TICKS_BETWEEN_LOOKS == 0:
                shared.setdefault(attempt.goal, []).append(row)
        for goal, rows in shared.items():
            troupe, state = self._look(goal, rows)
            if not goal.endless:
                self._judge(Team(troupe, goal, np.array(rows), state), state, tick * TICK)
            if due := [row for row in rows if self._attempts[row].is_new or tick % TICKS_TO_A_BEAT == 0]:
                self._decide(Team(troupe, goal, np.array(due), state), state, tick)

    def steer(self, wish: Wish) -> Wish:
        """Takes back the dodge of one who closes on its quarry, with nobody else as near."""
        orders, movers, world = self._director.orders, self._director.movers, self._director.world
        for row, attempt in self._attempts.items():
            if attempt.quarry is None or not orders.walking(world.tick)[row]:
                continue
            other, least = attempt.quarry
            gap = abs(world.place[other] - movers.place[row])
            nearer = np.abs(movers.place - movers.place[row]) < 0.999 * gap
            closing = ((movers.speed[row] * cmath.rect(1, movers.heading[row]) - world.velocity[other])
                       * np.conj(world.place[other] - movers.place[row])).real / max(gap, 1e-6)
            if gap > least + max(closing, 0) * TO_SWERVE and nearer.sum() == 1:
                wish.bearing[row] -= orders.veer[row]
                wish.speed[row] = min(orders.cruise[row], np.sqrt(2 * movers.limit(SLOW_DOWN)[row] * wish.room[row]))
        return wish

    def _find_attempts(self, now: float) -> None:
        earlier, self._attempts = self._attempts, {}
        for actor in self._director.actors:
            if isinstance(act := actor.legs, Act) and isinstance(act.step, Goal):
                goes_on = actor.row in earlier and earlier[actor.row].act is act
                self._attempts[actor.row] = earlier[actor.row] if goes_on else _Attempt(act, act.step, now)

    def _look(self, goal: Goal, rows: list[int]) -> tuple[Troupe, State]:
        """The walls are surveyed anew when someone has left the arena."""
        director = self._director
        stage, world = director.stage, director.world
        troupe, role = self._troupes.get(goal), stage.roles[rows[0]]
        unit = troupe.unit if troupe else unit_of(stage, role)
        state = state_of(director, unit)
        if troupe is None or not troupe.arena.covers(state.place[rows, 0]).all():
            around = state.place[[*rows, *(world.rows[name] for name in sorted(goal.names))], 0]
            arena = arena_of(stage, role, around, director.slopes.heights[rows[0]], unit)
            troupe = self._troupes[goal] = troupe_of(stage, arena, unit, ())
        goals = troupe.goals.copy()
        goals[list(self._attempts)] = [attempt.goal for attempt in self._attempts.values()]
        return replace(troupe, goals=goals), state

    def _judge(self, team: Team, state: State, now: float) -> None:
        views, attempts = team.views(state), [self._attempts[row] for row in team.rows.tolist()]
        for attempt, is_kept in zip(attempts, holds(views, "mostly")[:, 0].tolist(), strict=True):
            attempt.looks, attempt.kept = attempt.looks + 1, attempt.kept + is_kept
        over, won = judge(views, np.array([[each.kept / each.looks] for each in attempts]),
                          np.array([[now - each.began >= team.goal.limit] for each in attempts]))
        for index in np.flatnonzero(over):
            act, row = attempts[index].act, int(team.rows[index])
            actor = self._director.actors[row]
            # In the frames that a bake keeps, it ends only if it did before.
            if act.latest > now and (actor.tick >= actor.resume_tick or actor.approved(act.key)):
                act.failed, act.earliest, act.latest = not won[index, 0], 0.0, now
                self._director.orders.alarm[row] = 0.0
                self._director.minds.story.tell(row, now, "Misses its goal" if act.failed else "Meets its goal", "",
                                                team.goal)

    def _decide(self, team: Team, state: State, tick: int) -> None:
        director, goal, troupe = self._director, team.goal, team.troupe
        if goal.brain:
            openness = director.feelings.column("openness")[team.rows]
            seeds = np.array([director.actors[row].seed for row in team.rows], np.int64) * 2**24 + tick
            moves = goal.brain.choose(team.inputs(state)[0], goal.chance * openness, seeds)
            bearing, speed = team.course(state, moves[:, None])
        elif goal.depth:
            bearing, speed = team.course(state, np.array([[_plan(troupe, state, row)] for row in team.rows.tolist()]))
        else:
            bearing, speed = team.impulse(state)
        bearing, room = _clear_way(troupe.arena, state.place[team.rows], team.way(state, bearing)[0])
        for index, (way, free, pace) in enumerate(np.hstack([bearing, room, speed]).tolist()):
            row = int(team.rows[index])
            attempt = self._attempts[row]
            attempt.is_new, attempt.quarry = False, None
            attempt.pace = _eased(attempt.pace, pace, team.walk[index, 0]) if "drive" in goal.senses else pace
            director.orders.give(row, self._order(team, index, way, attempt.pace * troupe.unit, free))

    def _order(self, team: Team, index: int, bearing: float, speed: float, free: float) -> Order:
        director, row, unit = self._director, team.rows[index], team.troupe.unit
        place = complex(director.movers.place[row])
        if free < RANGE:  # a dog's nose is well ahead of its place
            free -= director.stage.roles[row].body.overhang / unit
        if not speed or free < NO_ROOM:
            return Order(bearing=bearing) if speed else Order()
        order = Order(cruise=speed, running=speed > FALL_INTO_WALK * director.movers.unit_speed[row])
        # Avoidance would lead it round the very one that it wants to get near. A slow one is made its target, and
        # so is stopped before. A fast one must be cut off, by the move as it was chosen.
        for wish, subjects in zip(team.goal.wishes, team.subjects, strict=True):
            for other in subjects[:, index].tolist() if wish.kind == "near" else ():
                way = (complex(director.world.place[other]) - place) / cmath.rect(unit, bearing)
                if abs(director.world.velocity[other]) > 0.5 * speed:
                    if abs(way) < FORESEEN:
                        self._attempts[row].quarry = other, wish.distance
                elif 0 < abs(way) < min(CLOSING_IN, free + 1) and abs(cmath.phase(way)) < ON_COURSE:
                    return replace(order, target=other, gap=0.7 * wish.distance)
        return replace(order, point=place + cmath.rect(free * unit, bearing), to_point=True,
                       exit_speed=speed * (free >= RANGE))


def state_of(director: "Director", unit: float) -> State:
    world = director.world
    heading = np.r_[director.movers.heading, np.angle(world.velocity[len(director.actors):])]
    return State.of(world.place / unit, heading, np.abs(world.velocity) / unit)


def _eased(before: float, wanted: float, walk: float) -> float:
    """Behind a flock that is slower than its walk, a driver's moves are stop and go. It takes a pace between."""
    if not before or wanted > walk:
        return wanted
    pace = wanted + EASING * (min(before, walk) - wanted)
    return pace if pace > CREEP * walk else wanted


def _clear_way(arena: Arena, places: np.ndarray, bearing: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Avoidance stops a body that heads into a wall, so it is turned along one sooner than in the model."""
    room = arena.truly_free(places, bearing)
    for row in np.flatnonzero(room < ELBOW_ROOM):
        tried = bearing[row] + ASIDE[:, None]
        rooms = arena.truly_free(places[row], tried)
        best = np.argmax(rooms >= ELBOW_ROOM)
        bearing[row], room[row] = tried[best], rooms[best]
    return bearing, room


def _plan(troupe: Troupe, state: State, row: int) -> int:
    rows = troupe.around(row, state.place[:, 0])
    near = state.take(rows, axis=0)
    return int(Planner(troupe.take(rows), near).priorities(near).argmax())
