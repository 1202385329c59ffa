"""How emotions and traits change the way a body moves: one table, and its figures over time."""

from dataclasses import dataclass

import numpy as np

from . import signals

# What each emotion adds when it shows in full, and each trait at its top; a trait at its bottom takes as much away.
EMOTIONS = ("happiness", "sadness", "anger", "fear", "surprise", "disgust")
FIGURES = {name: np.array(row, float) for name, row in {
    #                   happy    sad  angry afraid surpr.  disg.      O      C      E      A      N
    # The logarithms of factors. The stride is that at the same speed.
    "pace":           (  0.12, -0.32,  0.18,  0.02,  -0.2, -0.06,     0,  0.03,  0.06,     0,     0),
    "stride":         (     0,  -0.1,  0.02,  -0.2, -0.08, -0.05,     0,     0,  0.03,     0, -0.03),
    "bounce":         (   0.4,  -0.5,  0.25,  -0.4,     0,  -0.1,     0,  -0.1,  0.15,     0,     0),
    "swing":          (   0.4,  -1.0,  0.25,  -1.3,  -0.8,  -0.7,  0.05, -0.08,   0.2,     0,  -0.1),
    "sway":           (  0.25,  0.25,  0.15,  -0.4,     0,     0,   0.1, -0.25,  0.15,     0,     0),
    "glances":        (  0.25,  -0.8,  -2.0,     0,  -2.0,  -0.5,   0.5, -0.25,   0.1,     0,   0.1),
    "breath":         (   0.1,   0.5,   0.8,   0.5,  -0.7,     0,     0,     0,     0,     0,   0.1),
    "gesture_size":   (  0.18,  -0.4,   0.2,  -0.3,   0.1,  -0.1,  0.04, -0.04,  0.14,     0, -0.04),
    "gesture_speed":  (  0.12, -0.32,  0.25,  0.18,   0.1, -0.05,     0,     0,  0.08,     0,  0.05),
    "space":          ( -0.12,  0.18,  -0.2,   0.5,  0.15,  0.42,     0,     0, -0.12, -0.06,  0.08),
    # Degrees. A lean is never backward, which would take hands out of their reach.
    "lean":           (     0,     3,     4,     0,     0,     0,     0,     0,     0,     0,     0),
    "knee":           (     0,     9,     3,    15,     5,     0,     0,     0,     0,     0,     0),
    "slump":          (    -6,    29,     4,    15,   -13,   -12,     0,    -3,    -3,     0,   1.5),
    "head_down":      (    -9,    26,     9,     2,    -8,    -7,    -1,    -1,  -3.5,   1.5,   1.5),
    "head_forward":   (    -3,    13,    13,     4,    -8,   -12,     0,    -2,     0,     0,     1),
    "head_aside":     (     0,     4,     0,     0,     0,    30,     0,     0,     0,     0,     0),
    "head_tilt":      (     4,     4,     0,     0,     0,    -7,     0,     0,     0,     3,     0),
    "darting":        (     0,     0,     0,    34,     0,     0,     0,     0,     0,     0,     6),
    "collar_forward": (    -7,    13,     3,    12,    -5,     2,     0,    -2,    -3,     0,     2),
    "collar_up":      (     2,    -6,     7,    17,    10,     8,     0,     0,     0,     0,   2.5),
    "arm_forward":    (     0,    -4,    -5,    10,    14,    -5,     0,     0,     0,     0,     0),
    "arm_out":        (     4,     7,    13,    -4,    10,     6,     0,     0,     2,  -1.5,    -1),
    "arm_turn":       (     7,    -6,   -20,     0,    20,    -8,     0,     0,     3,     0,    -2),
    "elbow":          (     9,    -9,    32,   104,    92,   112,     0,     0,     2,     0,     3),
    "palm_turn":      (     8,    -8,     0,     0,   -45,   -58,     0,     0,     0,     5,     0),
    "wrist":          (    -4,     3,     5,     2,   -32,   -38,     0,     0,     0,     0,     0),
    # From -1, spread, to 1, clenched.
    "fist":           ( -0.15,     0,   1.6,   0.9, -0.55,  -0.4,     0,     0,     0,  -0.1,   0.1),
    # A dog's, in degrees.
    "neck_down":      (   -14,    34,    20,    30,   -22,    -6,     0,     0,    -5,     0,     2),
    "tail_up":        (    32,   -48,    52,   -85,    22,   -18,     0,     0,     8,     0,    -6),
    "wag":            (    30,     0,     0,     0,     0,     0,     0,     0,     0,     0,     0),
    "ears_forward":   (    10,   -28,    22,   -55,    28,   -32,     4,     0,     3,     0,    -4),
    "jaw":            (    14,     0,     7,     0,     5,     0,     0,     0,     0,     0,     0),
}.items()}

_SHOWING = (0.15, 0.6, 1), (0, 0.8, 1.15)  # a faint emotion, such as that of a small success, does not show
_MOST_SHOWN = 1.25  # of all emotions together
_ONSET = (0.25, 0.3, 0.18, 0.1, 0.07, 0.15)  # seconds of blur; each shows three times as long after it is felt


@dataclass(frozen=True, eq=False)
class Felt:
    """One character's traits, from 0 to 1, and its emotions at each tick from time zero."""

    traits: np.ndarray
    levels: np.ndarray  # (ticks, EMOTIONS)
    tick: float

    @property
    def is_neutral(self) -> bool:
        return bool((self.traits == 0.5).all() and self.levels.max() <= _SHOWING[0][0])

    def showing(self, seconds: np.ndarray, haste: float = 1.0) -> np.ndarray:
        """(samples, EMOTIONS), for times as evenly spaced as a course's. Nothing shows before it is felt."""
        levels = shown(self.levels[np.clip((seconds / self.tick).astype(int), 0, len(self.levels) - 1)])
        for column, onset in zip(levels.T, np.divide(_ONSET, haste), strict=True):
            if np.ptp(column):
                column[:] = signals.delay(signals.smooth(column, onset), 3 * onset)
        return levels


@dataclass(frozen=True, eq=False)
class Manner:
    """The figures of some moments, or of some characters."""

    causes: np.ndarray  # (..., emotions and traits)

    @classmethod
    def of(cls, showing: np.ndarray, traits: np.ndarray) -> "Manner":
        return cls(np.concatenate([showing, np.broadcast_to(2 * traits - 1, (*showing.shape[:-1], 5))], axis=-1))

    def __getitem__(self, figure: str) -> np.ndarray:
        return self.causes @ FIGURES[figure]

    def factor(self, figure: str) -> np.ndarray:
        return np.exp(self[figure])

    def gait(self) -> dict[str, tuple[np.ndarray | float, np.ndarray | float]]:
        """A factor and an offset for each of the gait's figures that it changes."""
        swing, sway, bounce = self.factor("swing"), self.factor("sway"), self.factor("bounce")
        return {"arm_swing": (swing, 0.0), "elbow_swing": (swing, 0.0), "chest_turn": (np.sqrt(swing) * sway, 0.0),
                "sway": (sway, 0.0), "hip_drop": (sway, 0.0), "loaded_knee": (np.minimum(bounce, 1.3), 0.0),
                "bounce": (bounce**0.3, 0.0), "lean": (1.0, self["lean"]), "knee": (1.0, self["knee"])}


def shown(levels: np.ndarray) -> np.ndarray:
    """How much each emotion shows, for (..., EMOTIONS)."""
    each = np.interp(levels, *_SHOWING)
    return each / np.maximum(each.sum(axis=-1, keepdims=True) / _MOST_SHOWN, 1)
