"""Sitting down, staying there, and getting up. Reference metres, forward and up from the floor under standing hips."""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...body.plane import raised
from ...body.skeleton import SIDES
from ...motion.gait import ANKLE_SETBACK, LEG
from ...motion.landmarks import hand_goal
from ..play import Play, Script
from .leaning import standing_hips

FLESH = 0.093  # from the hip joints down to what they sit on
CALF = 0.13  # from the knees back to a seat's edge
HEEL_ROOM = 0.14  # from standing ankles, less their heels, to the edge
LOWEST_SEAT, HIGHEST_SEAT = 0.12, 1.05  # anything lower is sat on like the ground
STEP_LIFT = 0.05
ON_THE_GROUND = -0.4  # where the hips come down


@dataclass(frozen=True)
class SeatFit:
    """How one body takes one seat. Hips are forward + up·i from standing, and so are the feet."""

    perch: complex  # where the hips first touch
    hips: complex
    feet: complex
    on_ground: bool

    @property
    def is_high(self) -> bool:
        """It is leant against and slid onto, rather than sunk into."""
        return self.feet.imag > 0.1

    @classmethod
    def of(cls, play: Play, height: float, depth: float) -> "SeatFit":
        """`depth` is from the seat's edge to its back."""
        body = play.actor.reference_body
        thigh, shin = -body.offset("shin.R")[2], -body.offset("foot.R")[2]
        up = height + FLESH - standing_hips(body)
        if height < LOWEST_SEAT:
            return cls(complex(ON_THE_GROUND, up), complex(ON_THE_GROUND, up), 0.85 * LEG + ON_THE_GROUND, True)
        edge = -standing_room(play)
        hips = complex(edge - max(min(thigh - CALF, depth - 0.14), 0.08), up)
        # The thighs lie nearly level, and the shins reach out to the floor or hang above it.
        above_ankle = height + FLESH - 0.03 - body.ankle_height
        ahead = hips.real + thigh + math.sqrt(max(shin**2 - (above_ankle - 0.04) ** 2, 0)) + ANKLE_SETBACK
        if above_ankle < shin + 0.02:
            return cls(hips, hips, ahead if ahead > 0.17 else 0j, False)
        perch = complex(edge + np.interp(above_ankle - shin, (0, 0.1, 0.3), (-0.2, -0.03, 0.1)), min(up, -0.05))
        return cls(perch, hips, complex(ahead, above_ankle - shin), False)


def standing_room(play: Play) -> float:
    """From standing hips back to the edge of a seat."""
    return HEEL_ROOM + play.actor.reference_body.heel_length


class Seated:
    """A Posture. Its cue lasts until it is left."""

    def __init__(self, play: Play, fit: SeatFit) -> None:
        self.play, self.fit, self.cue = play, fit, play.cue()
        self.hips = np.zeros(3)
        self.on_leaving: Callable[[], None] = lambda: None
        self._settled = self._up = math.inf

    def sit(self) -> Script:
        play, actor, cue, fit = self.play, self.play.actor, self.cue, self.fit
        low = "_low" * fit.on_ground
        try:
            bent = actor.now
            if not fit.is_high:
                bent = self._pose(play, f"lean{low}", bent, self._balanced(0.22, 0.2 + 0.4 * fit.on_ground))
            down = self._pose(play, "perch" if fit.is_high else f"lower{low}", bent, fit.perch)
            if fit.on_ground:
                self._prop(bent - 0.2 * (down - bent), bent + 0.85 * (down - bent))
            yield from play.until(down - 0.1 * actor.tempo)
        except GeneratorExit:  # called away before its weight is on the seat, it comes straight up again
            actor.orders.hold(actor.row, actor.now + 0.5 * cue.recovery, actor.place)
            raise
        play.cues.remove(cue)
        actor.posture, self.hips = self, np.array([fit.hips.real, 0, fit.hips.imag])
        actor.orders.hold(actor.row, math.inf, actor.place)
        if fit.feet.imag:
            down = self._scoot(play, down, fit.hips, fit.feet)
        self._settled = self._pose(play, f"rest{low}", down, fit.hips)
        if fit.on_ground:
            self._unprop(down + 0.1 * (self._settled - down), self._settled)
        if fit.feet and not fit.feet.imag:
            self._settled = max(self._settled, self._step(down + 0.1 * actor.tempo, fit.feet.real))
        yield from play.until(self._settled)

    def leave(self, pace: float = 1.0) -> float:
        if self._up < math.inf:
            return self._up
        play, actor, fit = self.play.acting("stand_up", pace), self.play.actor, self.fit
        start, low = max(actor.now, self._settled), "_low" * fit.on_ground
        if fit.feet.imag:
            start = self._scoot(play, start, fit.perch, 0j)
        elif fit.feet:
            start = self._step(start, 0.0) - 0.45 * actor.tempo
        leant = off = start
        if not fit.is_high:
            leant = self._pose(play, f"lean{low}", start, fit.perch + 0.02)
            off = self._pose(play, f"lift{low}", leant, self._balanced(*((0.5, 0.68) if low else (0.36, 0.78))))
        if fit.on_ground:
            self._prop(start, leant)
            self._unprop(leant + 0.15 * (off - leant), off + 0.1 * (off - leant))
        up = self._pose(play, "rise", off, 0j)
        self.cue.end, self._up, self.hips = up, up - 0.15 * (up - off), np.zeros(3)
        actor.orders.hold(actor.row, self._up, actor.place)
        self.on_leaving()
        return self._up

    def _balanced(self, back: float, down: float) -> complex:
        """Shares of the way to the seat."""
        return complex(back * self.fit.perch.real, down * self.fit.perch.imag)

    def _pose(self, play: Play, phase: str, start: float, hips: complex) -> float:
        end = play.key_phase(self.cue, phase, start, at_least=0.2)
        self.cue.move("hips/forward", start, end, hips.real)
        self.cue.move("hips/up", start, end, hips.imag)
        return end

    def _scoot(self, play: Play, start: float, hips: complex, feet: complex) -> float:
        """Between the edge of a high seat and its middle, with the feet off the floor."""
        cue, onto = self.cue, bool(feet)
        end = play.key_phase(cue, "scoot", start, at_least=0.3)

        def during(first: float, last: float) -> tuple[float, float]:
            shares = (first, last) if onto else (1 - last, 1 - first)
            return start + shares[0] * (end - start), start + shares[1] * (end - start)

        cue.move("hips/up", *during(0, 0.55), hips.imag)
        cue.move("hips/forward", *during(0.25, 1), hips.real)
        for side in SIDES:
            cue.move(f"foot.{side}/up", *during(0, 0.75), feet.imag)
            cue.move(f"foot.{side}/heel", *during(0, 0.75), min(150 * feet.imag, 16))
            cue.move(f"foot.{side}/forward", *during(0.4, 1), feet.real)
        return end

    def _step(self, start: float, forward: float) -> float:
        """Moves one foot and then the other over the floor. Far out, they rest on their heels."""
        cue, seconds, end = self.cue, 0.55 * self.play.actor.tempo, start
        for side, share in zip(SIDES[::-1] if self.play.side == "R" else SIDES, (1, 0.93), strict=True):
            end = start + seconds
            cue.move(f"foot.{side}/up", start, start + seconds / 2, STEP_LIFT)
            cue.move(f"foot.{side}/up", start + seconds / 2, end, 0)
            cue.move(f"foot.{side}/forward", start + 0.15 * seconds, end - 0.15 * seconds, share * forward)
            cue.move(f"foot.{side}/heel", start, end, -min(80 * forward, 28))
            start += 0.6 * seconds
        return end

    def _prop(self, start: float, end: float) -> None:
        """A hand on the ground takes some of the weight."""
        control, over = f"hand.{self.play.side}@world", start + 0.65 * (end - start)
        self.cue.follow(control, start, self._beside(0.45), 0)
        self.cue.follow(control, over, self._beside(0.15))
        self.cue.move(control, over, end, self._beside(0.0))

    def _unprop(self, start: float, end: float) -> None:
        control, over = f"hand.{self.play.side}@world", start + 0.4 * (end - start)
        self.cue.follow(control, start, self._beside(0.0))
        self.cue.follow(control, over, self._beside(0.18), 0.9)
        self.cue.follow(control, end, self._beside(0.4), 0)

    def _beside(self, up: float) -> np.ndarray:
        actor = self.play.actor
        forward, out = cmath.rect(1, actor.heading), 1j if self.play.side == "L" else -1j
        place = actor.place + actor.size * forward * (ON_THE_GROUND + 0.17 + 0.5 * up + 0.33 * out)
        return hand_goal(raised(place, actor.floor + (up + 0.02) * actor.size), raised(-2 * up * forward * out, -1),
                         raised(forward * (0.7 + 0.7 * out), -2 * up))
