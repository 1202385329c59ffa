"""One character's poses for the next frames, planned on a forecast and planned again when that proves wrong."""

import cmath
import copy
import math
from bisect import bisect_left
from dataclasses import dataclass, replace

import numpy as np

from ...body import rotation
from ...body.body import Poses, moved
from ...body.easing import smoothstep
from ...motion.course import MARGIN
from ...motion.cue import Cue, Keys
from ...motion.legs.footsteps import Footstep
from ...motion.pose import pose
from ...world.steering import TICK
from ..actor import Actor
from ..director import committed
from ..history import STATE

REACH = 1.8  # reference seconds of poses; footsteps are planned for two
CROSSFADE = 0.2
AFTERMATH = 1.0  # for which a cue still counts after its recovery, as its feet step back
LONGEST_SPELL = 20.0  # seconds; a dog's rhythm is counted from its last stand, which is forgotten after that long
# Errors that are each as bad as the others, in reference metres and radians.
PLACE, HEADING, GAZE, SPEED = 0.03, 0.08, 0.12, 0.2
NEW_KEYS = 0.3  # the same, for each frame in which a cue has keys that are not shown
NEWS = 10.0  # the same, once a cue has begun or ended

_HEADING, _SPEED, _GAZE = (STATE.index(name) for name in ("heading", "speed", "gaze"))


@dataclass(frozen=True)
class Drift:
    """The turn and shift over the ground from where a reel has a character to where it is."""

    angle: float
    shift: complex

    def of_place(self, place: np.ndarray | complex) -> np.ndarray | complex:
        return place * cmath.exp(1j * self.angle) + self.shift

    def of_poses(self, poses: Poses) -> Poses:
        return moved(poses, self.shift, self.angle)


class Reel:
    def __init__(self, actor: Actor, frame_rate: float) -> None:
        self.actor, self._rate = actor, frame_rate
        self.first = 0  # the frame of the first pose, counted from zero
        self.poses: Poses | None = None
        self.drift = Drift(0.0, 0j)
        self.has_news = False  # a cue has begun or ended, which no drift can show
        self._footsteps: list[Footstep] = []
        self._forecast, self._forecast_from = np.zeros((1, len(STATE))), 0
        self._cues: list[Cue] = []
        self._cues_seen = 0
        self._news: tuple = ()
        self._keys, self._frames_behind = 0, 0
        self._stirred = 0.0
        self._since, self._floor = 0.0, actor.floor

    def staleness(self, frame: int, state: np.ndarray) -> float:
        """Call it on each frame, with the director's newest state. Over 1 it shows; infinite, no pose is left."""
        actor = self.actor
        expected = self._forecast[min(actor.tick - self._forecast_from, len(self._forecast) - 1)]
        x, y, *_ = now = state.tolist()
        error = (state - expected).tolist()
        self.drift = Drift(error[_HEADING], complex(x, y) - complex(*expected[:2]) * cmath.exp(1j * error[_HEADING]))
        self._follow_window(frame / self._rate, now[_SPEED] > 0 or abs(now[STATE.index("turn")]) > 0.05)
        news, keys = self._follow_cues()
        self.has_news = news != self._news
        self._frames_behind += keys != self._keys
        if self.poses is None or frame - self.first >= len(self.poses.hips):
            return math.inf
        used = (frame - self.first) / len(self.poses.hips)
        return (math.hypot(*error[:2]) / (PLACE * actor.size) + abs(error[_HEADING]) / HEADING
                + abs(error[_GAZE]) / GAZE + abs(error[_SPEED]) * actor.tempo / (SPEED * actor.size)
                + NEW_KEYS * self._frames_behind + NEWS * self.has_news + 40 * max(used - 0.6, 0))

    def refill(self, frame: int, states: np.ndarray) -> None:
        """`states` are this character's up to the present tick, and then its forecast."""
        actor, now = self.actor, frame / self._rate
        cues = [_recent(cue, now - MARGIN * actor.tempo) for cue in self._cues]
        plan = actor.director.plan(actor, states, now, self._kept(now), cues, self._since, self._floor)
        seconds = np.arange(max(int(REACH * actor.tempo * self._rate), 2)) / self._rate
        poses = pose(plan, now + seconds)
        if self.poses is not None:
            shown = np.minimum(frame - self.first + np.arange(np.sum(seconds < CROSSFADE)), len(self.poses.hips) - 1)
            share = smoothstep(seconds[:len(shown)] + 1 / self._rate, 0, CROSSFADE)[:, None]
            share[shown == len(self.poses.hips) - 1] = 1
            old = self.drift.of_poses(self.poses[shown])
            poses.hips[:len(shown)] = old.hips + share * (poses.hips[:len(shown)] - old.hips)
            poses.rotations[:len(shown)] = rotation.mix(old.rotations, poses.rotations[:len(shown)], share)
        self.first, self.poses, self.drift, self._footsteps = frame, poses, Drift(0.0, 0j), plan.footsteps
        self._forecast, self._forecast_from = states[actor.tick:].copy(), actor.tick
        (self._news, self._keys), self._frames_behind = self._follow_cues(), 0

    def _follow_window(self, now: float, stirs: bool) -> None:
        actor = self.actor
        if stirs:
            self._stirred = now
        has_stood = now - self._stirred > (MARGIN + AFTERMATH) * actor.tempo
        if actor.role.body.kind == "human" or has_stood or now - self._since > LONGEST_SPELL:
            self._since, self._floor = now, actor.floor

    def _follow_cues(self) -> tuple[tuple, int]:
        """What tells that a cue began or ended, and how many keys there are."""
        actor = self.actor
        self._cues = [cue for cue in self._cues + actor.cues[self._cues_seen:]
                      if cue.end + cue.recovery + AFTERMATH * actor.tempo > actor.now]
        self._cues_seen = len(actor.cues)
        going = [cue for cue in self._cues if cue.end > actor.now + TICK]
        return (self._cues_seen, len(going)), sum(len(keys.times) for cue in going for keys in cue.controls.values())

    def _kept(self, now: float) -> list[Footstep]:
        """The steps that were taken. Of those before the window, each foot's last is where it stands."""
        actor, drift = self.actor, self.drift
        stands: dict[int, Footstep] = {}
        taken = []
        for step in committed(self._footsteps, now / actor.tempo):
            place = complex(drift.of_place(step.spot.place * actor.size)) / actor.size
            step = replace(step, spot=replace(step.spot, place=place, yaw=step.spot.yaw + drift.angle))
            if step.land < self._since / actor.tempo - MARGIN:
                stands[step.side] = Footstep.standing(step.side, step.spot)
            else:
                taken.append(step)
        return [*stands.values(), *taken]


def _recent(cue: Cue, since: float) -> Cue:
    """Without the old keys, of which a long gaze has thousands."""
    recent = copy.copy(cue)
    firsts = (max(bisect_left(keys.times, since) - 2, 0) for keys in cue.controls.values())
    recent.controls = {control: Keys(keys.times[first:], keys.weights[first:], keys.values[first:])
                       for (control, keys), first in zip(cue.controls.items(), firsts, strict=True)}
    return recent
