"""Brings hands to points in the world: goes to where they can be reached, bends as needed, and follows them."""

import cmath
import math
from collections.abc import Callable
from functools import partial

import numpy as np

from ..body import rotation
from ..motion.cue import Cue
from ..motion.gait import WALK_SPEED
from ..motion.landmarks import ELBOW, arm_length, hand_goal, landmark
from ..motion.signals import smoothstep
from .orders import Order
from .play import Failure, Play, Script
from .reaching_posture import postures
from .reaching_room import RADIUS, Room

# Where the hands should be now: a point (3,) or a whole `hand_goal` (10,), or a row of either for each hand.
Aim = Callable[[], np.ndarray]

# Reference metres and seconds.
PATIENCE = 10.0  # for a thing that keeps moving away
MOVED = 0.2  # a thing that has moved further calls for a new place to stand
NO_STEP = 0.17  # a nearer place isn't worth the steps
HEIGHTS = (0.1, 0.6, 1.0, 1.5, 2.0)
DISTANCES = (0.5, 0.47, 0.45, 0.45, 0.24)  # at which a thing at each of those heights is handiest
ASIDE = (0.2, 0.17, 0.13, 0.13, 0.13)
OVER_EDGE = 0.09  # by which a hand clears a table


class Reach:
    """One or both of a character's hands, on their way to something and back. It keys a cue of its own."""

    def __init__(self, play: Play, sides: str = "", name: str = "") -> None:
        """`sides` is "L", "R" or "LR", by default the play's. `name` is what a Failure calls the thing."""
        self.play, self.actor, self.sides = play, play.actor, sides or play.side
        self.name = name or f'"{play.step.target}"'
        self.room: Room | None = None
        self.cue: Cue | None = None
        self.goals = np.zeros((0, 10))  # as last keyed
        self.watching = True
        self.homes = np.array([self._hanging(side) for side in self.sides])  # where they leave from and go back to

    def approach(self, aim: Aim) -> Script:
        """Go to where the aim is handy, round the furniture, and face it. With busy legs, only judge the reach."""
        actor = self.actor
        if self._legs != "free":
            self.check(aim())
            return
        try:
            yield from self._come_near(aim)
            give_up = actor.now + PATIENCE * actor.tempo
            while True:
                planned = self._middle(aim())
                self.room = Room(actor, complex(*planned[:2]), self.play.target)
                way = self._way(aim())
                for corner in way:
                    yield from self._walk(corner, passing=corner != way[-1])
                yield from self.play.halt()
                yield from self.play.turn_to(self._heading(actor.place, self._middle(aim())), math.radians(14))
                settled = np.linalg.norm(self._middle(aim()) - planned) < MOVED * actor.size
                if settled or self.shortfall(aim()) < -0.02 * actor.size:
                    return
                if actor.now > give_up:
                    raise Failure(f"can't reach {self.name}, which keeps moving away")
                yield None
        finally:
            actor.free_legs(self.play)

    def to(self, aim: Aim, seconds: float) -> Script:
        """From their homes to the aim, over any table's edge. Fails if the aim is by then out of reach."""
        yield from self._over(seconds, lambda share: self.part_way(aim(), share))
        self.check(aim())

    def follow(self, aim: Aim, seconds: float) -> Script:
        """Stay on the aim."""
        yield from self._over(seconds, lambda _: self.hold(aim()))

    def back(self, seconds: float) -> Script:
        """Home from where they last were, straightening up."""
        goals, self.watching = self.goals, False
        if self.cue:
            self.cue.release("look", self.actor.now + 0.3 * seconds, self.actor.now + 1.1 * seconds)
        yield from self._over(seconds, lambda share: self.part_way(goals, 1 - share))

    def hold(self, goals: np.ndarray) -> None:
        """This tick's key, with the hands on their goals and the body bent to suit."""
        self.part_way(goals, 1.0)

    def part_way(self, goals: np.ndarray, share: float) -> None:
        """This tick's key, a share of the time from the homes to the goals."""
        actor, goals = self.actor, np.atleast_2d(goals)
        cue = self.cue = self.cue or self.play.cue()
        controls, shoulders, _ = self._posture(goals, actor.place, actor.heading, actor.floor)
        if goals.shape[1] == 3:
            goals = np.array([self._natural(*each) for each in zip(self.sides, goals, shoulders, strict=True)])
        self.goals, bent = goals, float(smoothstep(np.array(share), 0, 0.95))
        for control, value in controls.items():
            cue.follow(control, actor.now, value, bent)
        # A hand's home sinks and swings with its shoulder.
        upright = np.array([self._shoulder(side) for side in self.sides])
        for side, goal, home, shift in zip(self.sides, goals, self.homes, bent * (shoulders - upright), strict=True):
            start = hand_goal(self._in_world(home[:3] + 0.6 * shift), self.turned(home[3:6]), self.turned(home[6:9]),
                              home[9])
            weight = float(smoothstep(np.array(share), 0, 0.4))
            cue.follow(f"hand.{side}@world", actor.now, self._arc(start, goal, share), weight)
        if self.watching:
            self.play.watch(cue, self._middle(goals))

    def shortfall(self, goals: np.ndarray) -> float:
        """By how much the hands fall short from here, at full stretch. Below zero they reach."""
        actor = self.actor
        return self._posture(np.atleast_2d(goals), actor.place, actor.heading, actor.floor)[2] * actor.size

    def check(self, goals: np.ndarray) -> None:
        if self.shortfall(goals) > 0:
            raise self._failure(goals, "is too far away" if self._legs == "free" else
                                "is too far away while the legs are busy")

    def slowness(self, goals: np.ndarray) -> float:
        """How much longer than a reach at table height this one takes, as a factor."""
        height = (self._middle(goals)[2] - self.actor.floor) / self.actor.size
        return float(np.interp(height, HEIGHTS, (1.5, 1.15, 1, 1.05, 1.35)))

    def turned(self, vector: np.ndarray) -> np.ndarray:
        """A direction of the body's (forward, left, up), in the world."""
        level = complex(*vector[:2]) * cmath.rect(1, self.actor.heading)
        return np.array([level.real, level.imag, vector[2]])

    @property
    def _legs(self) -> str:
        if "legs" in self.actor.occupied:
            return "seated"
        return "busy" if "legs" in self.actor.busy_parts(self.play) else "free"

    def _over(self, seconds: float, key: Callable[[float], None]) -> Script:
        start = self.actor.now
        while (share := (self.actor.now - start) / max(seconds, 1e-3)) < 1:
            key(share)
            yield None
        key(1.0)

    def _come_near(self, aim: Aim) -> Script:
        actor, near = self.actor, 0.9 * RADIUS * self.actor.size
        speed = WALK_SPEED * actor.size / actor.tempo
        give_up = actor.now + PATIENCE * actor.tempo + 3 * abs(complex(*self._middle(aim())[:2]) - actor.place) / speed
        while abs((there := complex(*self._middle(aim())[:2])) - actor.place) > near:
            if actor.now > give_up:
                raise Failure(f"can't reach {self.name}, which keeps moving away")
            actor.take_legs(self.play, Order(point=there, to_point=True, cruise=speed, eases=True))
            yield None

    def _walk(self, place: complex, passing: bool) -> Script:
        actor = self.actor
        speed = WALK_SPEED * actor.size / actor.tempo
        yield from self.play.obey(Order(point=place, to_point=True, cruise=speed, eases=True,
                                        gap=0.1 * actor.size * passing, exit_speed=0.6 * speed * passing))

    def _way(self, goals: np.ndarray) -> list[complex]:
        actor, room, point = self.actor, self.room, self._middle(goals)
        assert room is not None
        height = (point[2] - room.heights) / actor.size
        handy = np.interp(height, HEIGHTS, DISTANCES) * actor.size * arm_length(actor.reference_body, "R") / 0.55
        awkward = np.abs(np.abs(room.places - room.centre) - handy)
        cost = np.where(room.spots(), 14 * awkward + room.walk, np.inf).ravel()
        best = np.argsort(cost, kind="stable")[:1]
        nearest = np.argsort(np.where(np.isfinite(cost), awkward.ravel(), np.inf), kind="stable")[:12]
        for cell in (cell for cell in (*best, *nearest) if np.isfinite(cost[cell])):
            place = complex(room.places.flat[cell])
            here = abs(place - actor.place) < NO_STEP * actor.size
            for spot, floor in [(actor.place, actor.floor)] * here + [(place, room.heights.flat[cell])]:
                if self._posture(np.atleast_2d(goals), spot, self._heading(spot, point), floor)[2] < -0.008:
                    return [] if spot == actor.place else room.way_to(spot)
        raise self._failure(goals, "is too far from anywhere to stand")

    def _failure(self, goals: np.ndarray, otherwise: str) -> Failure:
        actor, body = self.actor, self.actor.reference_body
        height = (self._middle(goals)[2] - actor.floor) / actor.size
        highest = self._shoulder("R")[2] + 0.85 * arm_length(body, "R")
        reason = "is too high" if height > highest else "is too low" if height < 0 else otherwise
        return Failure(f"can't reach {self.name}, which {reason}. Move it, or the character, nearer")

    def _heading(self, place: complex, point: np.ndarray) -> float:
        """One hand works in front of its own shoulder."""
        toward = complex(*point[:2]) - place
        aside = np.interp((point[2] - self.actor.floor) / self.actor.size, HEIGHTS, ASIDE) * self.actor.size
        aside *= {"L": 1, "R": -1}.get(self.sides, 0)
        return cmath.phase(toward) - math.asin(np.clip(aside / max(abs(toward), 1e-6), -0.6, 0.6))

    def _posture(
        self, goals: np.ndarray, place: complex, heading: float, floor: float
    ) -> tuple[dict[str, float], np.ndarray, float]:
        size = self.actor.size
        frame = cmath.rect(size, heading)
        level = (goals[:, :2] @ (1, 1j) - place) / frame
        points = np.c_[level.real, level.imag, (goals[:, 2] - floor) / size]
        tops = partial(_tops_from, self.room, place, frame, floor) if self.room else None
        return postures(self.actor.reference_body, self.sides, self._legs).toward(points, tops)

    def _natural(self, side: str, point: np.ndarray, shoulder: np.ndarray) -> np.ndarray:
        """Thumb up, and the fingers in line with the forearm."""
        away = (point - self._in_world(shoulder)) / self.actor.size
        level = away * (1, 1, 0) + self.turned(np.array([0.12, 0, 0]))
        fingers = rotation.unit(level + rotation.Z * (0.7 * away[2] + 0.13))
        return hand_goal(point, np.cross(rotation.Z, rotation.unit(level)) * (-1 if side == "L" else 1), fingers)

    def _arc(self, start: np.ndarray, goal: np.ndarray, share: float) -> np.ndarray:
        """A hand rises first and comes down last, by more where there is an edge in its way."""
        size, along = self.actor.size, share * share * (3 - 2 * share)
        blended = start + (goal - start) * along
        edge = -math.inf
        if self.room:
            tops = self.room.tops(np.linspace(complex(*start[:2]), complex(*goal[:2]), 12))
            edge = float(tops[tops < goal[2] + 0.15 * size].max(initial=edge))
        over = max(goal[2] + 0.03 * size, min(edge, goal[2]) + 1.5 * OVER_EDGE * size)
        first = start[:3] + (goal[:3] - start[:3]) * (0.3, 0.3, 0.4)
        if edge > -math.inf:
            first = np.array([*start[:2], max(over + 0.3 * (over - start[2]), start[2])])
        second = np.array([*(start[:2] + 0.6 * (goal[:2] - start[:2])), over])
        rest = 1 - along
        blended[:3] = rest**3 * start[:3] + 3 * rest * along * (rest * first + along * second) + along**3 * goal[:3]
        return blended

    def _in_world(self, point: np.ndarray) -> np.ndarray:
        actor = self.actor
        return np.add((actor.place.real, actor.place.imag, actor.floor), self.turned(point) * actor.size)

    def _shoulder(self, side: str) -> np.ndarray:
        return postures(self.actor.reference_body, self.sides, self._legs).chest + landmark(
            self.actor.reference_body, "shoulder", side, (0, 0, 0))[1]

    def _hanging(self, side: str) -> np.ndarray:
        out, arm = 1 if side == "L" else -1, arm_length(self.actor.reference_body, side)
        if self._legs == "seated":
            return hand_goal(self._shoulder(side) + arm * np.array([0.4, 0, -0.62]), (0, -out, -0.5), (1, 0, -0.2))
        return hand_goal(self._shoulder(side) + arm * np.array([0.14, 0.12 * out, -1.08]), (0, -out, 0),
                         (0.35, 0, -1), ELBOW / 2)

    @staticmethod
    def _middle(goals: np.ndarray) -> np.ndarray:
        return np.atleast_2d(goals)[:, :3].mean(axis=0)


def _tops_from(room: Room, place: complex, frame: complex, floor: float, places: np.ndarray) -> np.ndarray:
    return (room.tops(place + places * frame) - floor) / abs(frame)
