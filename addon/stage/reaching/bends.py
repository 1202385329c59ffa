"""How far a body must bend, squat or stretch to bring a shoulder near a point. Reference metres, x forward."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ...body import rotation
from ...body.body import Body
from ...body.skeleton import bend
from ...motion.landmarks import arm_length

Way = dict[str, float]

# What each way of moving adds to a control, when done in full. Written for the right hand.
LEAN = {"hips/flex": 50, "hips/forward": -0.13, "spine/flex": 30, "chest/flex": 16,
        "upper_chest/flex": 8, "neck/flex": -14}
SQUAT = {"hips/up": -0.56, "hips/forward": -0.07, "hips/flex": 8}
STRETCH = {"hips/up": 0.055, "hips/forward": 0.04, "foot.L/heel": 30, "foot.R/heel": 30, "chest/flex": -4}
SPINE_LEAN: Way = {"spine/flex": 30, "chest/flex": 14, "upper_chest/flex": 6, "neck/flex": -10}  # with busy legs
ONE_HANDED: Way = {"spine/twist": 8, "chest/twist": 12, "upper_chest/twist": 10}  # with the lean
SIDEWAYS: Way = {"spine/abduct": 16, "chest/abduct": 10, "upper_chest/abduct": 5}
COLLAR_FORWARD, COLLAR_UP = 14, 26  # degrees

EASY, FULL = 0.91, 0.975  # shares of the arm's length
SOFTNESS = 0.015  # bends that cost nearly alike are mixed, so that a moving point never makes the body jump

Tops = Callable[[np.ndarray], np.ndarray]  # the height of what stands at places, x + yi; -inf where nothing does


class Bends:
    """A table of ways to bend, and where each puts the shoulders."""

    def __init__(self, body: Body, sides: str, free: bool) -> None:
        """Unless the legs are `free`, only the spine bends."""
        lean, other = (each.ravel() for each in np.meshgrid(
            np.linspace(0, 1, 21), np.linspace(-0.25, 1, 26) if free else np.linspace(-1, 1, 13)))
        squat, stretch = np.maximum(other, 0) * free, np.maximum(-4 * other, 0) * free
        self.effort = 0.8 * lean**2 + 0.25 * lean + 0.6 * squat**2 + 0.75 * squat + 0.25 * stretch * (1 + 6 * lean)
        ways = [(LEAN, lean), (SQUAT, squat), (STRETCH, stretch)]
        if not free:
            ways, self.effort = [(SPINE_LEAN, lean), (SIDEWAYS, other)], self.effort + 0.5 * other**2
        if len(sides) == 1:
            ways.append((ONE_HANDED, np.tanh(2.5 * lean) * (1 if sides == "R" else -1)))
        self.controls: dict[str, np.ndarray] = {}
        for way, share in ways:
            for control, full in way.items():
                self.controls[control] = self.controls.get(control, 0) + full * share
        self.body, self.sides, self._none = body, sides, 0 * lean
        self._place_joints(body.leg_length + body.ankle_height - 0.012, free)
        # Upright lies at the table's edge, so that a mix round it would always stoop a little.
        self._bias = _mix(self.effort) - (self.effort == self.effort.min())

    def _place_joints(self, hips_height: float, free: bool) -> None:
        def added(control: str) -> np.ndarray:
            return self.controls.get(control, self._none)

        def turned(joint: str) -> np.ndarray:
            return bend(joint, *(added(f"{joint}/{axis}") for axis in ("flex", "abduct", "twist")))

        hips = place = np.c_[added("hips/forward"), self._none, hips_height + added("hips/up")]
        turn = turned("hips")
        for joint in ("spine", "chest", "upper_chest"):
            place = place + rotation.rotate(turn, self.body.offset(joint))
            turn = rotation.multiply(turn, turned(joint))
        self._chest, self.chest = (place, turn), place[self.effort.argmin()]  # the second with the body upright
        head = place + rotation.rotate(turn, self.body.offset("neck") + 1.6 * self.body.offset("head"))
        self._bulk = [place + rotation.rotate(turn, (0.13, 0, 0)), head + np.array([0.06, 0, -0.13])]
        if free:
            span = np.minimum(np.hypot(hips[:, 0], hips[:, 2] - self.body.ankle_height) / self.body.leg_length, 1)
            knee_ahead = self.body.leg_length / 2 * np.sqrt(1 - span**2)
            self._bulk.append(hips / 2 + np.outer(knee_ahead + 0.06, rotation.X))
            folded = added("hips/flex") + np.degrees(np.arccos(span) - np.arctan2(hips[:, 0], hips[:, 2]))
            self.effort = self.effort + (np.maximum(folded - 120, 0) / 20) ** 2  # the belly meets the thighs

    def toward(self, points: np.ndarray, palm: float, tops: Tops | None) -> tuple[dict[str, float], np.ndarray, float]:
        """For a point (3,) to each hand: the controls, where the shoulders are, and by how much the arms fall short.
        `palm` is what the hands add to their length."""
        place, turn = self._chest
        cost, shoulders = self.effort.copy(), []
        collars: dict[str, float] = {}
        for side, point in zip(self.sides, points, strict=True):
            arm = arm_length(self.body, side)
            above = point[2] - self.chest[2] - self.body.offset(f"shoulder.{side}")[2]
            forward = COLLAR_FORWARD * float(np.clip(point[0] / arm, -0.5, 1))
            up = COLLAR_UP * float(np.clip(above / arm, 0, 1))
            collars |= {f"shoulder.{side}/flex": forward, f"shoulder.{side}/abduct": up}
            offset = self.body.offset(f"shoulder.{side}") + rotation.rotate(
                bend(f"shoulder.{side}", forward, up), self.body.offset(f"upper_arm.{side}"))
            shoulders.append(place + rotation.rotate(turn, offset))
            cost += 500 * np.maximum(rotation.length(point - shoulders[-1]) - EASY * arm - palm, 0) ** 2
        if tops:
            for bulk in self._bulk:
                cost += 60 * np.clip(tops(bulk[:, 0] + 1j * bulk[:, 1]) + 0.04 - bulk[:, 2], 0, 0.3)
        shares = _mix(cost) - self._bias
        at = shares @ np.array(shoulders)
        short = rotation.length(points - at) - [FULL * arm_length(self.body, side) + palm for side in self.sides]
        return {name: float(shares @ each) for name, each in self.controls.items()} | collars, at, float(short.max())


def _mix(cost: np.ndarray) -> np.ndarray:
    shares = np.exp((cost.min() - cost) / SOFTNESS)
    return shares / shares.sum()


bends = lru_cache(maxsize=32)(Bends)
