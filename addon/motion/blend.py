"""Lays a character's cues over each other, as one weight and one goal for each control on the course's samples."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from . import signals
from .course import Course
from .cue import Cue, Keys
from .gait import Scale
from .parts import essential, part_of

# Reference seconds by which each joint trails the one that leads the movement.
OVERLAP = {"chest": 0.02, "upper_chest": 0.04, "neck": 0.04, "head": 0.07, "upper_arm": 0.01, "forearm": 0.045,
           "hand": 0.09, "thumb": 0.09, "index": 0.09, "middle": 0.1, "ring": 0.11, "pinky": 0.12, "tail": 0.05}
SPRING = 1.5  # how far a joint winds up before a move and overshoots after it
TAKEOVER = 0.3  # seconds in which an essential use of a part displaces an optional one
ANGLES = ("flex", "abduct", "twist")


@dataclass(frozen=True, eq=False)
class Blend:
    weights: dict[str, np.ndarray] = field(default_factory=dict)  # (samples,)
    goals: dict[str, np.ndarray] = field(default_factory=dict)  # (samples, numbers), already times the weight

    def added(self, control: str) -> np.ndarray | float:
        return self.goals[control][:, 0] if control in self.goals else 0.0

    def over(self, control: str, base: np.ndarray | float) -> np.ndarray | float:
        return base * (1 - self.weights[control]) + self.added(control) if control in self.goals else base

    def taken(self, part: str, samples: int) -> np.ndarray:
        """How much of a part the cues have."""
        weights = [weight for control, weight in self.weights.items() if part_of(_joint(control)) == part]
        return np.clip(np.max([np.zeros(samples), *weights], axis=0), 0, 1)

    def read(self, control: str, read: signals.Sampler) -> tuple[np.ndarray, np.ndarray]:
        """The weight, and the goal itself (n, numbers)."""
        weight = read(self.weights[control])
        goal = np.stack([read(column) for column in self.goals[control].T], axis=-1)
        return np.clip(weight, 0, 1), goal / np.where(np.abs(weight) > 1e-9, weight, 1)[:, None]


def blend(cues: Sequence[Cue], course: Course, scale: Scale) -> Blend:
    seconds, mixed = course.times * scale.tempo, Blend()
    if not cues:
        return mixed
    free = _free_parts(cues, course, seconds, scale.tempo)
    for cue in sorted(cues, key=lambda cue: cue.start):
        span = slice(*np.searchsorted(seconds, (cue.start, cue.end + cue.recovery)))
        fade = 1 - signals.smoothstep(seconds[span] - min(cue.end, seconds[-1]), 0, cue.recovery)
        for control, keys in cue.controls.items():
            weight, goal = sample(keys, seconds[span])
            part = part_of(_joint(control))
            weight *= fade if cue.parts.get(part) == "essential" or part not in free else fade * free[part][span]
            if control == "look" or control.endswith("@world"):
                goal[:, :3] /= scale.size
            weights = mixed.weights.setdefault(control, np.zeros(len(seconds)))
            goals = mixed.goals.setdefault(control, np.zeros((len(seconds), goal.shape[1])))
            weights[span] += weight * (1 - weights[span])
            goals[span] += weight[:, None] * (goal - goals[span])
    for control in mixed.goals:
        mixed.weights[control] = _enliven(control, mixed.weights[control])
        mixed.goals[control] = np.stack([_enliven(control, column) for column in mixed.goals[control].T], axis=-1)
    return mixed


def _joint(control: str) -> str:
    return control.replace("@", "/").partition("/")[0]


def _free_parts(cues: Sequence[Cue], course: Course, seconds: np.ndarray, tempo: float) -> dict[str, np.ndarray]:
    """For each part that is ever essential, 1 while it is not."""
    travel = signals.widen(course.speed + 0.3 * np.abs(course.turn), 0.3)
    free = {"legs": 1 - signals.smooth(signals.smoothstep(travel, 0.05, 0.3), 0.15)}
    for cue in cues:
        taken = signals.smoothstep(seconds - cue.start, 0, TAKEOVER * tempo)
        taken *= 1 - signals.smoothstep(seconds - min(cue.end, seconds[-1]), 0, cue.recovery)
        for part in essential(cue.parts):
            free[part] = free.get(part, 1) * (1 - taken)
    return free


def sample(keys: Keys, seconds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A curve that eases into each turning point and flows through the keys between."""
    times, values = np.array(keys.times), np.c_[keys.weights, np.array(keys.values)]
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


def _enliven(control: str, values: np.ndarray) -> np.ndarray:
    """Overlap, anticipation and settling. Taking away a blurred acceleration gives the last two (Wang et al. 2006)."""
    joint = _joint(control)
    if control.endswith("@world"):
        return values  # a grip is exact
    if not control.endswith(ANGLES) or part_of(joint) == "legs":
        return signals.smooth(values, 0.03)
    sharp, soft = signals.smooth(values, 0.045), signals.smooth(values, 0.1)
    lively = sharp + SPRING * (signals.smooth(values, 0.075) - soft)
    return signals.delay(lively, OVERLAP.get(joint.partition(".")[0].rstrip("0123456789"), 0.0))
