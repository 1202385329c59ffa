"""Brings hands to points in the world: goes to where they can be reached, bends as needed, and follows them."""

import cmath
import math
from collections.abc import Callable
from functools import partial

import numpy as np

from ...body import rotation
from ...body.easing import smoothstep
from ...body.plane import flat
from ...motion.cue import Cue
from ...motion.landmarks import ARM, ELBOW, arm_length, grip_point, hand_goal, landmark
from ..play import Failure, Play, Script
from .bends import bends
from .hand_path import arc, natural_hand, point_in_world, turned
from .room import Room
from .walk import PATIENCE, come_near, take_stand

# Where the hands should be now: a point (3,) or a whole `hand_goal` (10,), or a row of either for each hand.
Aim = Callable[[], np.ndarray]

# Reference metres and seconds.
MOVED = 0.2  # a thing that has moved further calls for a new place to stand
NO_STEP = 0.1  # a nearer place isn't worth the steps
HEIGHTS = (0.1, 0.6, 1.0, 1.5, 2.0)
DISTANCES = (0.46, 0.47, 0.45, 0.45, 0.24)  # at which a thing at each of those heights is handiest
ASIDE = (0.2, 0.17, 0.13, 0.13, 0.13)
HAND = 0.065  # what a hand adds to its arm, on the way to the grip point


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
        self.square: float | None = None  # the yaw of a box, to stand square to
        self._take_stock()
        self.homes = np.array([self._hanging(side) for side in self.sides])  # where they leave from and go back to

    def approach(self, aim: Aim) -> Script:
        """Go to where the aim is handy, round the furniture, and face it. With busy legs, only judge the reach."""
        actor = self.actor
        if actor.seated and not self.play.legs_are_busy:
            self.room = Room(actor, actor.place)
            if self.shortfall(aim()) < 0:
                return
            seated_chest = self.chest
            yield from self.play.until(actor.get_up())
            self._take_stock()
            self.homes = self.homes + np.pad(self.chest - seated_chest, (0, 7))
        if not self._legs_free:
            self.check(aim())
            return
        try:
            if not (yield from come_near(self.play, lambda: complex(*self._middle(aim())[:2]))):
                raise Failure(f"can't reach {self.name}, which keeps moving away")
            give_up = actor.now + PATIENCE * actor.tempo
            while True:
                planned = self._middle(aim())
                self.room = Room(actor, complex(*planned[:2]), self.play.target)
                spot = self._spot(aim())
                yield from take_stand(self.play, self.room, spot, self._heading(spot, planned))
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
        goals = self.goals
        self.look_away(seconds)
        yield from self._over(seconds, lambda share: self.part_way(goals, 1 - share))

    def look_away(self, seconds: float) -> None:
        self.watching = False
        if self.cue:
            self.cue.release("look", self.actor.now + 0.2 * seconds, self.actor.now + seconds)

    def hold(self, goals: np.ndarray) -> None:
        """This tick's key, with the hands on their goals and the body bent to suit."""
        self.part_way(goals, 1.0)

    def part_way(self, goals: np.ndarray, share: float) -> None:
        """This tick's key, a share of the time from the homes to the goals."""
        actor, goals = self.actor, np.atleast_2d(goals)
        cue = self.cue = self.cue or arms_cue(self.play, self.sides)
        controls, shoulders, _ = self._bend(goals, actor.place, actor.heading, actor.floor)
        if goals.shape[1] == 3:
            goals = np.array([natural_hand(actor, *each) for each in zip(self.sides, goals, shoulders, strict=True)])
        self.goals, bent = goals, float(smoothstep(share, 0, 0.95))
        for control, value in controls.items():
            cue.follow(control, actor.now, value, bent)
        if self._legs_free:
            self._let_arms_hang(cue, controls, bent)
        # A hand's home sinks and swings with its shoulder.
        upright = np.array([self._shoulder(side) for side in self.sides])
        for side, goal, home, shift in zip(self.sides, goals, self.homes, bent * (shoulders - upright), strict=True):
            start = self.in_world(home + np.pad(0.6 * shift, (0, 7)))
            weight = float(smoothstep(share, 0, 0.4))
            cue.follow(f"hand.{side}@world", actor.now, arc(actor, self.sides, self.room, start, goal, share), weight)
        if self.watching:
            self.play.watch(cue, self._middle(goals))

    def shortfall(self, goals: np.ndarray) -> float:
        """By how much the hands fall short from here, at full stretch. Below zero they reach."""
        actor = self.actor
        return self._bend(np.atleast_2d(goals), actor.place, actor.heading, actor.floor)[2] * actor.size

    def check(self, goals: np.ndarray) -> None:
        if self.shortfall(goals) > 0:
            raise self._failure(goals, "is too far away" if self._legs_free else
                                "is too far away while the legs are busy")

    def slowness(self, goals: np.ndarray) -> float:
        """How much longer than a reach at table height this one takes, as a factor."""
        height = (self._middle(goals)[2] - self.actor.floor) / self.actor.size
        return float(np.interp(height, HEIGHTS, (1.5, 1.15, 1, 1.35, 1.55)))

    def in_world(self, goal: np.ndarray) -> np.ndarray:
        """Of a `hand_goal` in reference metres from the character's place."""
        actor = self.actor
        return hand_goal(point_in_world(actor, goal[:3]), turned(actor, goal[3:6]), turned(actor, goal[6:9]), goal[9])

    def _take_stock(self) -> None:
        """How the body is placed. It is settled before the hands move, since a change would make the trunk jump."""
        actor = self.actor
        self._legs_free = self.play.can_step
        self._sunk = actor.posture.hips if actor.posture else np.zeros(3)
        self._bends = bends(actor.reference_body, self.sides, self._legs_free)
        self.chest = self._bends.chest + self._sunk  # reference metres from the character's place

    def _let_arms_hang(self, cue: Cue, controls: dict[str, float], bent: float) -> None:
        """An idle arm hangs plumb from a leaning trunk, and keeps outside the knee."""
        lean = sum(controls[f"{joint}/flex"] for joint in ("hips", "spine", "chest", "upper_chest"))
        share = bent * float(np.clip(lean / 30, 0, 1))
        for side in "LR":
            for control, angle in {
                "upper_arm.{}/flex": 0.6 * max(lean, 30),
                "upper_arm.{}/abduct": 11 - 30 * controls["hips/up"],
                "forearm.{}/flex": 16 - 80 * controls["hips/up"],
            }.items():
                cue.follow(control.format(side), self.actor.now, angle, share)

    def _over(self, seconds: float, key: Callable[[float], None]) -> Script:
        start = self.actor.now
        while (share := (self.actor.now - start) / max(seconds, 1e-3)) < 1:
            key(share)
            yield None
        key(1.0)

    def _spot(self, goals: np.ndarray) -> complex:
        actor, room, point = self.actor, self.room, self._middle(goals)
        assert room is not None
        handy = np.interp((point[2] - room.heights) / actor.size, HEIGHTS, DISTANCES)
        handy *= actor.size * arm_length(actor.reference_body, "R") / ARM
        away = room.places - room.centre
        awkward = np.abs(np.abs(away) - handy)
        askew = 0 if self.square is None else np.abs(np.sin(2 * (np.angle(away) - self.square))) * actor.size
        cost = np.where(room.spots(), 14 * awkward + 2 * askew + room.walk, np.inf).ravel()
        nearest = np.argsort(np.where(np.isfinite(cost), awkward.ravel(), np.inf), kind="stable")[:12]
        for cell in (cell for cell in (cost.argmin(), *nearest) if np.isfinite(cost[cell])):
            place = complex(room.places.flat[cell])
            here = abs(place - actor.place) < NO_STEP * actor.size
            for spot, floor in [(actor.place, actor.floor)] * here + [(place, room.heights.flat[cell])]:
                if self._bend(np.atleast_2d(goals), spot, self._heading(spot, point), floor)[2] < -0.008:
                    return spot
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

    def _bend(
        self, goals: np.ndarray, place: complex, heading: float, floor: float
    ) -> tuple[dict[str, float], np.ndarray, float]:
        size, palm = self.actor.size, HAND
        frame = cmath.rect(size, heading)
        if goals.shape[1] > 3:  # a hand that is turned a given way must have its wrist within reach
            _, off, along = np.abs(grip_point(self.actor.role.body, "R"))
            goals, palm = goals[:, :3] - off * rotation.unit(goals[:, 3:6]) - along * rotation.unit(goals[:, 6:9]), 0.0
        level = (flat(goals) - place) / frame
        points = np.c_[level.real, level.imag, (goals[:, 2] - floor) / size] - self._sunk
        hips = place + complex(*self._sunk[:2]) * frame
        tops = partial(_tops_from, self.room, hips, frame, floor + self._sunk[2] * size) if self.room else None
        controls, shoulders, short = self._bends.toward(points, palm, tops)
        return controls, shoulders + self._sunk, short

    def _shoulder(self, side: str) -> np.ndarray:
        return self.chest + landmark(self.actor.reference_body, "shoulder", side, (0, 0, 0))[1]

    def _hanging(self, side: str) -> np.ndarray:
        out, arm = 1 if side == "L" else -1, arm_length(self.actor.reference_body, side)
        if self.actor.seated:
            return hand_goal(self._shoulder(side) + arm * np.array([0.4, 0, -0.62]), (0, -out, -0.5), (1, 0, -0.2))
        return hand_goal(self._shoulder(side) + arm * np.array([0.14, 0.12 * out, -1.08]), (0, -out, 0),
                         (0.35, 0, -1), ELBOW / 2)

    @staticmethod
    def _middle(goals: np.ndarray) -> np.ndarray:
        return np.atleast_2d(goals)[:, :3].mean(axis=0)


def arms_cue(play: Play, sides: str) -> Cue:
    """A cue of the play's that has these arms, whatever its chart says."""
    cue = play.cue()
    cue.parts = {**cue.parts, **{f"arm.{side}": "essential" for side in sides}}
    return cue


def _tops_from(room: Room, place: complex, frame: complex, floor: float, places: np.ndarray) -> np.ndarray:
    return (room.tops(place + places * frame) - floor) / abs(frame)
