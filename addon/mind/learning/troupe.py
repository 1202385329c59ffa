"""Everyone and everything that goals are about, and those among them who share a goal."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from ...body.plane import xy
from ...motion.gait import RUN_SPEED, TOP_SPEED, WALK_SPEED
from .arena import Arena, polar
from .goal import Goal
from .wishes import VIEWS, View

MOST_HEEDED = 12  # of a wish's subjects, the nearest
WHISKERS = np.radians([25, 60, 110], dtype=np.float32)
OWN_INPUTS = 2 + 2 * len(WHISKERS)  # its speed, and the room ahead and to each side
RESTLESS = 0.2  # a weaker pull moves nobody


@dataclass(frozen=True, eq=False)
class State:
    """(members, episodes)."""

    place: np.ndarray
    heading: np.ndarray
    speed: np.ndarray

    @classmethod
    def of(cls, place: np.ndarray, heading: np.ndarray, speed: np.ndarray) -> "State":
        """A single episode."""
        return cls(place.astype(np.complex64)[:, None], *np.array([heading, speed], np.float32)[..., None])

    @cached_property
    def facing(self) -> np.ndarray:
        return polar(self.heading)

    def copy(self) -> "State":
        return State(self.place.copy(), self.heading.copy(), self.speed.copy())

    def take(self, index: np.ndarray, axis: int = 1) -> "State":
        return State(*(each.take(index, axis) for each in (self.place, self.heading, self.speed)))


@dataclass(frozen=True, eq=False)
class Troupe:
    """Arrays have a row for each member."""

    arena: Arena
    unit: float  # world units to a metre, in which goals give their lengths
    names: np.ndarray
    goals: np.ndarray  # a Goal or None
    size: np.ndarray  # metres to a reference metre
    tempo: np.ndarray
    radius: np.ndarray  # of a body, which others can't walk through. A thing has none
    girth: np.ndarray  # of a solid, from whose edge distances are taken
    roams: np.ndarray  # the speed of one that moves without a goal

    @cached_property
    def rows(self) -> Mapping[str, int]:
        return {name: row for row, name in enumerate(self.names.tolist())}

    def take(self, rows: np.ndarray) -> "Troupe":
        return replace(self, **{each.name: getattr(self, each.name)[rows] for each in fields(self)[2:]})

    def around(self, row: int, place: np.ndarray) -> np.ndarray:
        """That row first, then the nearest subjects of its wishes, and of theirs."""
        rows = [row]
        for index, member in enumerate(rows):  # grows on the way
            for wish in self.goals[member].wishes if self.goals[member] and index <= MOST_HEEDED else ():
                named = [self.rows[name] for name in wish.subjects if name in self.rows]
                named = sorted(named, key=lambda other: abs(place[other] - place[row]))[:MOST_HEEDED]
                room = len(named) if index == 0 else max(2 * MOST_HEEDED - len(rows), 0)
                rows += [other for other in named if other not in rows][:room]
                rows += [self.rows[wish.place]] if wish.place and self.rows[wish.place] not in rows else []
        return np.array(rows)

    def teams(self, state: State, without: int = -1) -> list["Team"]:
        shared: dict[Goal, list[int]] = {}
        for row, goal in enumerate(self.goals):
            if goal is not None and row != without:
                shared.setdefault(goal, []).append(row)
        return [Team(self, goal, np.array(rows), state) for goal, rows in shared.items()]


class Team:
    """Those who have one goal. Results are (characters, episodes). `state` settles whom of a great many each heeds."""

    def __init__(self, troupe: Troupe, goal: Goal, rows: np.ndarray, state: State) -> None:
        self.troupe, self.goal, self.rows = troupe, goal, rows
        unit_speed = (troupe.size / troupe.tempo)[rows, None].astype(np.float32)
        runs = "run" in goal.gaits
        self.top = np.minimum(goal.speed / troupe.unit or (RUN_SPEED if runs else WALK_SPEED) * unit_speed,
                              TOP_SPEED * unit_speed)
        self.walk = np.minimum(WALK_SPEED * unit_speed, 0.6 * self.top) if runs else self.top
        paces = {"stand": 0 * self.walk, "walk": self.walk, "run": self.top}
        self._speeds = np.concatenate([paces[move.gait] for move in goal.moves], axis=1)
        self._turns = np.array([move.turn for move in goal.moves], np.float32)
        self.subjects = [self._heeded(wish.subjects, state) for wish in goal.wishes]

    def _heeded(self, names: tuple[str, ...], state: State) -> np.ndarray:
        """(subjects, characters). One who has no subject but itself gets itself."""
        known = self.troupe.rows
        members = np.array([known[name] for name in names if name in known], int)
        count = min(len(members) - int(np.isin(self.rows, members).any()), MOST_HEEDED)
        if count < 1:
            return np.full((1, len(self.rows)), members[0]) if len(members) else self.rows[None]
        if len(members) > MOST_HEEDED + 1:
            from scipy.spatial import cKDTree

            points = xy(state.place[:, 0])
            found = members[cKDTree(points[members]).query(points[self.rows], count + 1)[1].T]
        else:
            found = np.repeat(members[:, None], len(self.rows), axis=1)
        return np.take_along_axis(found, np.argsort(found == self.rows, axis=0, kind="stable")[:count], axis=0)

    def views(self, state: State) -> list[View]:
        troupe, place, views = self.troupe, state.place[self.rows], []
        velocity, exertion = state.speed * state.facing, state.speed[self.rows] / self.top
        for wish, subjects in zip(self.goal.wishes, self.subjects, strict=True):
            distance = wish.distance / troupe.unit
            girths = troupe.girth[subjects][..., None].astype(np.float32)
            if wish.kind == "away":  # in a shared tree, the threat is told to keep away from itself
                girths = np.where((subjects == self.rows)[..., None], np.float32(-1e3), girths)
            views.append(VIEWS[wish.kind](
                troupe.arena, wish.weight, distance, place, exertion, state.place[subjects], velocity[subjects], girths,
                state.place[[troupe.rows[wish.place]]] if wish.place else place))
        return views

    def inputs(self, state: State) -> tuple[np.ndarray, np.ndarray]:
        """(characters times episodes, inputs) in each one's own axes, and the sign that a mirror gives each input."""
        arena, heading = self.troupe.arena, state.heading[self.rows]
        cells, back = arena.cells(state.place[self.rows]), state.facing[self.rows].conj()
        columns = [(state.speed[self.rows] / self.top, 1), (np.sqrt(arena.free(cells, heading)), 1)]
        for angle in WHISKERS:
            left, right = (np.sqrt(arena.free(cells, heading + side * angle)) for side in (1, -1))
            columns += [(left + right, 1), (left - right, -1)]
        for value in (value for view in self.views(state) for value in view.inputs()):
            own = value * back if np.iscomplexobj(value) else None
            columns += [(value, 1)] if own is None else [(own.real, 1), (own.imag, -1)]
        values, signs = zip(*columns, strict=True)
        return np.array(values, np.float32).reshape(len(values), -1).T, np.array(signs, np.float32)

    def course(self, state: State, moves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The bearing and speed that each one's move means."""
        return state.heading[self.rows] + self._turns[moves], np.take_along_axis(self._speeds, moves, axis=1)

    def way(self, state: State, bearing: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The bearing, turned along any wall that it would run into, and the room that way."""
        arena = self.troupe.arena
        cells = arena.cells(state.place[self.rows])
        bearing = arena.slide(cells, bearing)
        return bearing, arena.free(cells, bearing)

    def habit(self, state: State) -> tuple[np.ndarray, np.ndarray]:
        """What others can expect of it: its brain's best move, or else its impulse."""
        brain = self.goal.brain
        if not brain or brain.misfit(self.goal):
            return self.impulse(state)
        moves = brain.priorities(self.inputs(state)[0]).argmax(axis=1)
        return self.course(state, moves.reshape(len(self.rows), -1))

    def impulse(self, state: State) -> tuple[np.ndarray, np.ndarray]:
        """The bearing and speed of one who goes where its wishes pull, without a thought."""
        views = self.views(state)
        strongest = max([view.weight for view in views if view.role] + [1e-6])
        pull = np.sum([view.weight / strongest * view.pull() for view in views], axis=0)
        ease = 1 + sum(view.weight for view in views if not view.role) / strongest
        urge = np.minimum(np.abs(pull), 1)
        moved = urge > RESTLESS
        return np.where(moved, np.angle(pull), state.heading[self.rows]), self.top * (urge / ease) * moved


def score(views: list[View]) -> np.ndarray:
    total = sum(view.weight for view in views) or 1.0
    return np.sum([view.weight / total * view.score() for view in views], axis=0, dtype=np.float32)


def holds(views: list[View], role: str) -> np.ndarray:
    """Whether all the wishes with that role are met. With none to reach, nothing is ever reached."""
    met = [view.met() for view in views if view.role == role and view.weight > 0]
    return np.all(met, axis=0) if met else np.full(views[0].place.shape, role != "reach")


def must_reach(views: list[View]) -> bool:
    return any(view.role == "reach" and view.weight > 0 for view in views)
