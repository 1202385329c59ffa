"""Gets onto a ledge: a low one in a step, a high one by pressing up on the hands.

Points are reference metres: inward from the rim, toward the leading foot's side, and up from the floor.
"""

import cmath
import math

import numpy as np

from ...body.plane import raised
from ...body.rotation import Z
from ...body.skeleton import SIDES
from ...motion.gait import ANKLE_SETBACK
from ...motion.landmarks import arm_length, hand_goal
from ...motion.legs.ascent import Ascent, Foothold
from ...motion.legs.footsteps import TOE_OUT
from ...motion.parts import PARTS
from ..furniture.faces import PALM_GAP
from ..furniture.leaning import lean, lean_for, standing_hips
from ..play import Failure, Play, Script
from .down import FEET_APART, Perch
from .ledges import FOOT_OF_IT, HIGHEST_STEP, ON_TOP, Ledge, stand_on

WIDE = 0.3  # pressing up, the leading foot comes up outside the hands


def climb(play: Play, ledge: Ledge, free_hand: str = "") -> Script:
    """From the foot of the ledge. `free_hand` is left to another cue."""
    climber = _Climber(play.acting("climb"), ledge)
    if climber.height <= HIGHEST_STEP:
        yield from climber.step_up()
        return
    arms = {f"arm.{side}" for side in SIDES if side != free_hand}
    if busy := arms & play.actor.busy_parts(play):
        raise Failure(f"needs the {PARTS[min(busy)]} to climb so high, which something else is using")
    play.claimed |= arms
    climber.cue.parts = {**climber.cue.parts, **dict.fromkeys(arms, "essential")}
    yield from climber.press_up([side for side in SIDES if side != free_hand])


class _Climber:
    def __init__(self, play: Play, ledge: Ledge) -> None:
        self.play, self.actor, self.ledge, self.cue = play, play.actor, ledge, play.cue()
        self.floor, self.out = self.actor.floor, 1 if play.side == "L" else -1
        self.height = (ledge.top - self.floor) / self.actor.size
        self.standing = standing_hips(self.actor.reference_body)
        self.on_top = min(ON_TOP, ledge.face.depth / self.actor.size / 2 - 0.03)
        self.clock = self.actor.now

    def step_up(self) -> Script:
        top, stood, half = self.height, self.standing, FEET_APART / 2
        foot = min(0.13, self.on_top - ANKLE_SETBACK)
        lift = self._hips("ready", (FOOT_OF_IT, -0.04, stood - 0.015), 6)
        yield from self.play.until(lift - 0.1 * self.actor.tempo)
        land = self._hips("step", (FOOT_OF_IT + 0.08, -0.03, stood - 0.01), 10 + 14 * top)
        self._swing(self.out, lift, land, [(0.2, -0.38, half, 0.3 * top, 25), (0.55, -0.25, half, top + 0.04, 0),
                                           (0.8, foot - 0.06, half, top + 0.06, -6)])
        push = self._hips("shift", (-0.13, 0.03, stood + 0.02), 16 + 34 * top)
        self._hips("over", (foot - 0.03, 0.06, top + stood - 0.09 - 0.2 * top), 12 + 24 * top)
        up = self._hips("rise", (self.on_top, 0, top + stood), 0)
        follows = up - 0.1 * self.actor.tempo
        self._swing(-self.out, push, follows, [(0.2, -0.37, -half, 0.35 * top, 45), (0.5, -0.24, -half, top + 0.04, 35),
                                               (0.8, self.on_top - 0.13, -half, top + 0.05, 0)])
        yield from self._commit(0.0, self._hold(self.out, lift, land, foot, half),
                                self._hold(-self.out, push, follows, self.on_top - ANKLE_SETBACK, -half))

    def press_up(self, hands: list[str]) -> Script:
        top, stood, tempo, half = self.height, self.standing, self.actor.tempo, FEET_APART / 2
        arm = arm_length(self.actor.reference_body, "R")
        spare = (self.ledge.face.half_width - abs(self.ledge.edge - self.ledge.face.middle)) / self.actor.size
        wide = float(np.clip(spare - 0.12, half, WIDE))
        aside, foot = wide - half, min(0.12, self.on_top - ANKLE_SETBACK)

        def propped(phase: str, hips: tuple[float, float, float], stretch: float, least: float) -> float:
            """Leans so that the shoulders are no more than a share of an arm above the top."""
            return self._hips(phase, hips, lean_for(self.actor, top + stretch * arm - hips[2], least))

        start, tiptoe = self.clock, float(np.interp(top, (1.3, 1.7), (0, 0.1)))
        planted = propped("plant", (FOOT_OF_IT + tiptoe, 0, stood - 0.03), 0.68, 16 - 100 * tiptoe)
        self._plant(hands, start, planted)
        dip = float(np.interp(top, (1.05, 1.3), (0.15, 0.06)))  # the shoulders stay above the rim
        hop = propped("dip", (FOOT_OF_IT - 0.02 + tiptoe, 0, stood - dip), 0.55, 150 * dip)
        yield from self.play.until(hop - 0.1 * tempo)
        sprung = max(top - 0.2, stood + 0.14)
        airborne = propped("spring", (-0.29, 0, sprung), 0.85, 24)
        pressed = propped("press", (-0.34, 0, max(top + 0.35, sprung + 0.02)), 0.94, 40)
        land = propped("knee", (-0.25, 0.3 * aside, max(top + 0.45, sprung + 0.04)), 0.95, 60)
        over = self._hips("over", (foot - 0.09, aside + 0.04, top + 0.62), 50)
        up = self._hips("rise", (self.on_top, aside, top + stood), 0)
        for side in hands:
            self._lift_hand(side, land, over, aside)

        lift, follows = hop + float(np.interp(top, (1, 1.4), (0.42, 0.28))) * (airborne - hop), up - 0.1 * tempo
        hanging = sprung - stood
        self._path(self.out, lift, land, [
            (airborne, -0.42, half, hanging + 0.03, 40), (pressed, -0.5, wide, max(top - 0.3, hanging + 0.12), 45),
            ((pressed + land) / 2, -0.27, wide + 0.04, top + 0.04, 20),
            (land - 0.2 * (land - pressed), foot - 0.07, wide, top + 0.04, 0)])
        self._path(-self.out, lift + 0.04 * tempo, follows, [
            (airborne, -0.4, -half, hanging + 0.01, 40), (pressed, -0.42, -half, max(top - 0.53, hanging + 0.05), 40),
            (land, -0.47, -half, max(top - 0.38, hanging + 0.08), 45), (over, -0.42, aside - half, top + 0.03, 55),
            (over + 0.65 * (follows - over), self.on_top - 0.2, aside - half, top + 0.06, 10)])
        yield from self._commit(aside, self._hold(self.out, lift, land, foot, wide, math.radians(28) * aside / 0.2),
                                self._hold(-self.out, lift + 0.04 * tempo, follows, self.on_top - ANKLE_SETBACK,
                                           aside - half))

    def _commit(self, aside: float, first: Foothold, second: Foothold) -> Script:
        actor, cue, end = self.actor, self.cue, self.clock
        cue.release("hips@world", end - 0.3 * actor.tempo, end + 0.1 * actor.tempo)
        cue.ascent = Ascent(first.land, second.land, self.ledge.top / actor.size, (first, second))
        self.play.cues.remove(cue)
        cue.end = end
        actor.perches.append(Perch(self.play, self.ledge.face, self.floor))
        actor.commit(end, self._place(self.on_top, aside))
        stand_on(actor, self.ledge.row, end)
        yield from self.play.until(end)

    def _hips(self, phase: str, point: tuple[float, float, float], degrees: float) -> float:
        start = self.clock
        self.clock = self.play.key_phase(self.cue, phase, start, at_least=0.2)
        self.cue.move("hips@world", start, self.clock, self._world(*point))
        lean(self.cue, start, self.clock, degrees)
        return self.clock

    def _plant(self, hands: list[str], start: float, end: float) -> None:
        """Up in front of the face, and then down onto the top."""
        inward, top = float(np.interp(self.height, (0.7, 1.0, 1.35, 1.6), (0.15, 0.12, 0.15, 0.04))), self.height
        apart = float(np.interp(top, (1.0, 1.3, 1.6), (0.18, 0.24, 0.36)))
        for side in hands:
            out = 1 if side == "L" else -1
            fingers, aside = raised(self.ledge.inward * cmath.rect(1, -0.15 * out)), apart * out * self.out
            path = [
                (0.38, -0.21, 0.55 * top + 0.5, 0.8),
                (0.72, inward - 0.17, top + 0.1, 1),
                (1, inward, top + PALM_GAP, 1),
            ]
            elbow = float(np.interp(top, (0.9, 1.25), (20, 80)))
            low = hand_goal(self._world(-0.3, aside, 0.85), -Z, fingers, elbow)
            self.cue.follow(f"hand.{side}@world", start, low, 0)
            for share, x, z, weight in path:
                goal = hand_goal(self._world(x, aside, z), -Z, fingers, elbow)
                self.cue.follow(f"hand.{side}@world", start + share * (end - start), goal, weight)

    def _lift_hand(self, side: str, land: float, over: float, aside: float) -> None:
        """Off the top, once the leading foot lands there, and up as the body goes over it."""
        top, tempo = self.height, self.actor.tempo
        control, out = f"hand.{side}@world", self.out * (1 if side == "L" else -1)
        flat = self.cue.controls[control].values[-1]
        self.cue.follow(control, land - (0.05 if out > 0 else 0.2) * tempo, flat)
        if out < 0:  # the body moves away from this hand, which peels off first
            self.cue.follow(control, land, np.concatenate([flat[:3] + 0.05 * self.actor.size * Z, flat[3:]]))
        for time, inward, above, weight in (
            ((land + over) / 2, 0.28, 0.21, 1), (over, 0.45, 0.45, 0.65), (over + 0.3 * tempo, 0.6, 0.8, 0)
        ):
            self.cue.follow(control, time, hand_goal(self._world(inward, 0.26 * out + aside, top + above),
                                                     raised(-above * self.ledge.inward, -1),
                                                     raised(self.ledge.inward, -above)), weight)

    def _swing(self, out: int, lift: float, land: float, keys: list[tuple[float, ...]]) -> None:
        """As `_path`, with shares of the swing for times."""
        self._path(out, lift, land, [(lift + share * (land - lift), *rest) for share, *rest in keys])

    def _path(self, out: int, lift: float, land: float, keys: list[tuple[float, ...]]) -> None:
        """Takes a foot off its plain swing, through keys of time, point and how far the heel is up."""
        control = f"foot.{SIDES[out < 0]}@world"
        (_, _, side_first, _, heel), (_, x, side_last, _, _) = keys[0], keys[-1]
        self.cue.follow(control, lift, (*self._world(FOOT_OF_IT - ANKLE_SETBACK, side_first, 0), heel), 0)
        for time, *point, heel in keys:
            self.cue.follow(control, time, (*self._world(*point), heel))
        self.cue.follow(control, land, (*self._world(x + 0.07, side_last, self.height), 0), 0)

    def _hold(self, out: int, lift: float, land: float, inward: float, aside: float, splay: float = 0.0) -> Foothold:
        tempo, yaw = self.actor.tempo, self.actor.heading + out * max(splay, TOE_OUT)
        return Foothold(int(out < 0), lift / tempo, land / tempo, self._place(inward, aside) / self.actor.size, yaw)

    def _place(self, inward: float, aside: float) -> complex:
        return self.ledge.edge + self.actor.size * self.ledge.inward * complex(inward, self.out * aside)

    def _world(self, inward: float, aside: float, up: float) -> np.ndarray:
        return raised(self._place(inward, aside), self.floor + up * self.actor.size)
