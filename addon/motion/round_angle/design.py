"""The flat runner of twelve parts of Liu et al. 2008, each of which swings between a start and an end angle.

It runs toward +x with y up, and points are x + yi. docs/run-designer.md says how the paper's angles are read.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

FORMAT_VERSION = 1
JOG = Path(__file__).resolve().parents[3] / "presets" / "runs" / "jog.json"


@dataclass(frozen=True)
class Part:
    """It points along `offset + sign * angle`, in degrees from the part `after`, or without one from +x."""

    joints: str  # the paper's letters for where it starts and ends
    after: str
    offset: float
    sign: float
    meaning: str


# In the order of the paper's angles, from the first to the twelfth.
PARTS = {
    "trunk": Part("OA", "", 0, 1, "Up from the ground ahead: 90° is upright"),
    "left_upper_arm": Part("AB", "", -90, 1, "Forward from hanging down"),
    "left_forearm": Part("BC", "left_upper_arm", 180, -1, "Inside the elbow: 180° is straight"),
    "right_upper_arm": Part("AD", "", -90, -1, "Backward from hanging down"),
    "right_forearm": Part("DE", "right_upper_arm", 180, -1, "Inside the elbow: 180° is straight"),
    "right_thigh": Part("OF", "", -90, 1, "Forward from hanging down"),
    "right_calf": Part("FG", "right_thigh", -180, 1, "Behind the knee: 180° is straight"),
    "right_foot": Part("GH", "right_calf", 180, -1, "Between shin and foot: 90° is square"),
    "left_thigh": Part("OI", "", -90, -1, "Backward from hanging down"),
    "left_calf": Part("IJ", "left_thigh", -180, 1, "Behind the knee: 180° is straight"),
    "left_foot": Part("JK", "left_calf", 180, -1, "Between shin and foot: 90° is square"),
    "head": Part("AL", "trunk", 0, -1, "Forward from the line of the trunk"),
}


@dataclass(frozen=True)
class Swing:
    length: float
    start: float  # degrees
    end: float


@dataclass(frozen=True, eq=False)
class Design:
    parts: Mapping[str, Swing]
    seconds: float  # from the start angles to the end angles and back: one stride
    knee_lift: float  # degrees that a knee folds further as its thigh swings forward; 0 in the paper
    flight: float  # how far the hips rise between steps, in leg lengths; 0 in the paper

    def directions(self, phase: np.ndarray) -> dict[str, np.ndarray]:
        """Of each part, in degrees from +x, at shares of the stride."""
        share, directions = (1 - np.cos(2 * np.pi * phase)) / 2, dict[str, np.ndarray]()
        for name, part in PARTS.items():
            swing = self.parts[name]
            angle = swing.start + share * (swing.end - swing.start)
            if name.endswith("calf"):
                thigh = self.parts[part.after]
                forward = np.sign(PARTS[part.after].sign * (thigh.end - thigh.start)) * np.sin(2 * np.pi * phase)
                angle = angle - self.knee_lift * np.maximum(forward, 0) ** 1.5
            directions[name] = directions.get(part.after, 0) + part.offset + part.sign * angle
        return directions

    def joints(self, phase: np.ndarray) -> dict[str, np.ndarray]:
        """By their letters, with the hip O at the origin."""
        joints = {"O": np.zeros(len(phase), complex)}
        for name, direction in self.directions(phase).items():
            start, end = PARTS[name].joints[0], PARTS[name].joints[1]
            joints[end] = joints[start] + self.parts[name].length * np.exp(1j * np.radians(direction))
        return joints

    def hip_height(self, phase: np.ndarray, touching: np.ndarray, leg: float) -> np.ndarray:
        """A bounce that is highest just before the legs are furthest apart, through whole strides.

        `touching` is the height at which the lower foot would just touch the ground. Under that, a knee must give.
        """
        bounce = leg * (self.flight + 0.02) / 2 * np.cos(4 * np.pi * (phase + 0.07))
        return bounce + np.quantile(touching - bounce, 0.15 + 2.5 * self.flight)


@cache
def jog() -> Design:
    preset = json.loads(JOG.read_text(encoding="utf-8"))
    parts = {name: Swing(**preset["parts"][name]) for name in PARTS}
    return Design(parts, preset["seconds"], preset["knee_lift"], preset["flight"])
