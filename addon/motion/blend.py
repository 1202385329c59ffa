"""Lays a character's cues over each other, as one weight and one goal for each control on the course's samples."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from ..body import rotation
from ..body.easing import smoothstep
from ..body.skeleton import SIDES, Skeleton
from . import signals
from .anatomy import ANGLES
from .course import Course
from .cue import Cue, Keys
from .gait import Scale
from .parts import essential, part_of

# Reference seconds by which each joint trails the one that leads the movement.
OVERLAP = {"chest": 0.02, "upper_chest": 0.04, "neck": 0.04, "head": 0.07, "upper_arm": 0.01, "forearm": 0.045,
           "hand": 0.09, "thumb": 0.09, "index": 0.09, "middle": 0.1, "ring": 0.11, "pinky": 0.12, "tail": 0.05}
SPRING = 1.5  # how far a joint winds up before a move and overshoots after it
TAKEOVER = 0.3  # seconds in which an essential use of a part displaces an optional one
FORESIGHT = 0.4  # reference seconds by which a course, being smoothed, sets off before its order
# Feet that a cue leaves shifted step back. Reference metres and seconds.
FEET = [f"foot.{side}" for side in SIDES]
ASTRAY = 0.02  # a foot that is nearer than this to its place takes no step
STEP_TIME, STEP_HEIGHT = 0.4, 0.06
COASTING = 0.06  # how much further the legs get through their keys, as they come to a stop


@dataclass(frozen=True, eq=False)
class Blend:
    weights: dict[str, np.ndarray] = field(default_factory=dict)  # (samples,)
    goals: dict[str, np.ndarray] = field(default_factory=dict)  # (samples, numbers), already times the weight
    bearing: dict[str, np.ndarray] = field(default_factory=dict)  # (samples,): what feelings add, under the cues

    def added(self, control: str) -> np.ndarray | float:
        cued = self.goals[control][:, 0] if control in self.goals else 0.0
        return cued + self.bearing[control] if control in self.bearing else cued

    def over(self, control: str, base: np.ndarray | float) -> np.ndarray | float:
        base = base + self.bearing[control] if control in self.bearing else base
        return base * (1 - self.weights[control]) + self.goals[control][:, 0] if control in self.goals else base

    def taken(self, part: str, samples: int) -> np.ndarray:
        """How much of a part the cues have."""
        weights = [weight for control, weight in self.weights.items() if part_of(_joint(control)) == part]
        return np.clip(np.max([np.zeros(samples), *weights], axis=0), 0, 1)

    def read(self, control: str, read: signals.Sampler) -> tuple[np.ndarray, np.ndarray]:
        """The weight, and the goal itself (n, numbers)."""
        weight = read(self.weights[control])
        goal = np.stack([read(column) for column in self.goals[control].T], axis=-1)
        return np.clip(weight, 0, 1), goal / np.where(np.abs(weight) > 1e-9, weight, 1)[:, None]

    def bent(self, skeleton: Skeleton, joint: str, turn: np.ndarray, read: signals.Sampler) -> np.ndarray:
        """The `turn` of a leg's joint, with any angles that cues give it. Those take the leg off its footsteps."""
        given = {axis: self.read(f"{joint}/{axis}", read) for axis in ANGLES if f"{joint}/{axis}" in self.goals}
        if not given:
            return turn
        goal = skeleton.bend(joint, **{axis: angle[:, 0] for axis, (_, angle) in given.items()})
        return rotation.mix(turn, goal, np.max([weight for weight, _ in given.values()], axis=0))


def blend(cues: Sequence[Cue], course: Course, scale: Scale) -> Blend:
    seconds, mixed = course.times * scale.tempo, Blend()
    if not cues:
        return mixed
    free, travel = _free_parts(cues, seconds, scale.tempo), course.speed + 0.3 * np.abs(course.turn)
    for cue in sorted(cues, key=lambda cue: cue.start):
        steps = steps_back(cue, scale.tempo)
        last = max([cue.end + cue.recovery, *(land for _, land in steps.values())])
        span = slice(*np.searchsorted(seconds, (cue.start, last)))
        left = {part: share[span] for part, share in free.items() if cue.parts.get(part) != "essential"}
        if cue.parts.get("legs") != "essential" and any(part_of(_joint(each)) == "legs" for each in cue.controls):
            left["legs"] = left.get("legs", 1) * _standing(travel, span, int(np.searchsorted(seconds, cue.end)))
        for control, weight, goal in _faded(cue, seconds[span], left, steps, scale.tempo):
            if control == "look" or control.endswith("@world"):
                goal[:, :3] /= scale.size
            if control not in mixed.goals:
                mixed.weights[control] = np.zeros(len(seconds))
                mixed.goals[control] = np.zeros((len(seconds), goal.shape[1]))
            weights, goals = mixed.weights[control], mixed.goals[control]
            weights[span] += weight * (1 - weights[span])
            goals[span] += weight[:, None] * (goal - goals[span])
    _enliven(mixed)
    return mixed


@cache
def _joint(control: str) -> str:
    return control.replace("@", "/").partition("/")[0]


def _faded(
    cue: Cue, seconds: np.ndarray, left: dict[str, np.ndarray], steps: dict[str, tuple[float, float]], tempo: float
) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Each control with its weight and goal. `left` is the share of each part that others leave to the cue."""
    late = np.maximum(seconds - cue.end, 0)
    fade = 1 - smoothstep(late, 0, cue.recovery)
    legs_fade, legs_clock = fade, seconds
    if steps:
        legs_fade = 1 - smoothstep(late, 0, len(steps) * STEP_TIME * tempo)
        legs_clock = seconds - late + COASTING * tempo * np.tanh(late / (COASTING * tempo))
    feet = {foot: left.get("legs", 1) * (1 - smoothstep(seconds, *steps[foot]) if foot in steps else fade)
            for foot in FEET}
    alike: dict[tuple, list[str]] = {}  # a hand's fingers, say, are keyed together and can be sampled together
    for control, keys in cue.controls.items():
        alike.setdefault((part_of(_joint(control)), tuple(keys.times), tuple(keys.weights)), []).append(control)
    for (part, times, weights), controls in alike.items():
        values = [np.array(cue.controls[control].values) for control in controls]
        weight, goals = _curve(times, np.column_stack([weights, *values]), legs_clock if part == "legs" else seconds)
        faded, first = weight * left.get(part, 1) * (legs_fade if part == "legs" else fade), 0
        for control, own in zip(controls, values, strict=True):
            joint, goal = _joint(control), goals[:, first:first + own.shape[1]]
            yield control, weight * feet[joint] if joint in feet else faded, goal
            first += own.shape[1]
    for foot, share in feet.items():
        if f"{foot}/forward" not in cue.controls and f"{foot}/left" not in cue.controls:
            continue
        drag = _away(cue, foot, legs_clock) * np.abs(np.diff(share, prepend=share[:1])) * signals.RATE
        if drag.any():
            yield f"{foot}/up", np.tanh(drag / 0.3), np.maximum(
                share * _shift(cue, f"{foot}/up", legs_clock), STEP_HEIGHT)[:, None]


def steps_back(cue: Cue, tempo: float) -> dict[str, tuple[float, float]]:
    """When each foot that the cue's end leaves astray lifts and lands: one at a time, and one in the air first."""
    if cue.end == math.inf:
        return {}
    stopping, step = cue.end + np.array([0, COASTING * tempo]), STEP_TIME * tempo
    astray = [foot for foot in FEET if _away(cue, foot, stopping).max() > ASTRAY]
    astray.sort(key=lambda foot: -_shift(cue, f"{foot}/up", stopping)[1])
    return {foot: (cue.end + turn * step, cue.end + (turn + 1) * step) for turn, foot in enumerate(astray)}


def _away(cue: Cue, foot: str, seconds: np.ndarray) -> np.ndarray:
    return np.hypot(_shift(cue, f"{foot}/forward", seconds), _shift(cue, f"{foot}/left", seconds))


def _shift(cue: Cue, control: str, seconds: np.ndarray) -> np.ndarray:
    if control not in cue.controls:
        return np.zeros(len(seconds))
    weight, goal = sample(cue.controls[control], seconds)
    return weight * goal[:, 0]


def _standing(travel: np.ndarray, span: slice, end: int) -> np.ndarray:
    """1 while no travel needs the legs. What sets off after the sample `end`, when a cue is over, is no rival."""
    first = max(span.start - 2 * signals.RATE, 0)  # beyond the reach of the filters
    known = travel[first:span.stop + 2 * signals.RATE].copy()
    last = max(end - first - round(FORESIGHT * signals.RATE), 0)
    known[last:] = np.minimum.accumulate(known[last:])
    moving = signals.smooth(smoothstep(signals.widen(known, 0.3), 0.05, 0.3), 0.15)
    return 1 - moving[span.start - first:span.stop - first]


def _free_parts(cues: Sequence[Cue], seconds: np.ndarray, tempo: float) -> dict[str, np.ndarray]:
    """For each part that is ever essential, 1 while it is not."""
    free: dict[str, np.ndarray] = {}
    for cue in cues:
        span = slice(*np.searchsorted(seconds, (cue.start, cue.end + cue.recovery)))
        taken = smoothstep(seconds[span] - cue.start, 0, TAKEOVER * tempo)
        taken *= 1 - smoothstep(seconds[span] - min(cue.end, seconds[-1]), 0, cue.recovery)
        for part in essential(cue.parts):
            if part not in free:
                free[part] = np.ones(len(seconds))
            free[part][span] *= 1 - taken
    return free


def sample(keys: Keys, seconds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weight and the goal."""
    return _curve(keys.times, np.column_stack([keys.weights, keys.values]), seconds)


def _curve(keyed: Sequence[float], values: np.ndarray, seconds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """It eases into each turning point and flows through the keys between. The first column is kept apart."""
    times = np.array(keyed)
    if len(times) == 1:
        return np.full(len(seconds), values[0, 0]), np.tile(values[0, 1:], (len(seconds), 1))
    gaps = np.diff(times)[:, None]
    chords = np.diff(values, axis=0) / gaps
    slopes, onward = np.zeros_like(values), chords[:-1] * chords[1:]
    slopes[1:-1] = np.divide(2 * onward, chords[:-1] + chords[1:], out=np.zeros_like(onward), where=onward > 0)
    index = np.clip(np.searchsorted(times, seconds, "right") - 1, 0, len(times) - 2)
    t = np.clip((seconds - times[index])[:, None] / gaps[index], 0, 1)
    curve = values[index] + gaps[index] * t * (
        chords[index] * t * (3 - 2 * t) + (1 - t) * (slopes[index] * (1 - t) - slopes[index + 1] * t))
    return curve[:, 0], curve[:, 1:]


def _enliven(mixed: Blend) -> None:
    """Overlap, anticipation and settling. Taking away a blurred acceleration gives the last two (Wang et al. 2006)."""
    by_lag: dict[float | None, list[str]] = {}  # by the time that they trail; None is only blurred
    for control in mixed.goals:
        joint = _joint(control)
        if not control.endswith("@world"):  # a grip is exact
            springs = control.endswith(ANGLES) and part_of(joint) != "legs"
            lag = OVERLAP.get(joint.partition(".")[0].rstrip("0123456789"), 0.0) if springs else None
            by_lag.setdefault(lag, []).append(control)
    for lag, controls in by_lag.items():
        rows = np.concatenate([each for control in controls
                               for each in (mixed.weights[control][None], mixed.goals[control].T)])
        rows = signals.smooth(rows, 0.03) if lag is None else _trailing(rows, lag)
        first = 0
        for control in controls:
            last = first + 1 + mixed.goals[control].shape[1]
            mixed.weights[control], mixed.goals[control], first = rows[first], rows[first + 1:last].T, last


def _trailing(rows: np.ndarray, lag: float) -> np.ndarray:
    lively = signals.smooth(rows, 0.045) + SPRING * (signals.smooth(rows, 0.075) - signals.smooth(rows, 0.1))
    whole, share = divmod(lag * signals.RATE, 1)
    late = np.concatenate([np.repeat(lively[:, :1], int(whole) + 1, axis=1), lively], axis=1)[:, :rows.shape[1] + 1]
    return late[:, 1:] + share * (late[:, :-1] - late[:, 1:])
