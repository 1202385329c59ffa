"""Skeleton and sensor calibration, after Molet's anatomical converter.

A segment's rotation in the world is `emitter * sample * mount`. Less its parent's, that is the paper's
R_j = R_jw R_we R_es R_sj, which is written for row vectors.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...body import rotation
from ...body.body import Body, Poses, forward_kinematics
from ...body.mannequin.bones import HEIGHT
from ...body.rig.instant import in_world
from ...body.rotation import Z
from ...body.skeleton import INDEX
from ...errors import Refusal
from ..cleanup.resample import FARTHEST, valid
from ..raw import SENSORS, VMC, Frame, RawTake, RawTrack
from .performer import SEGMENT_ENDS, calibration_pose, performer_body

VERSION = 1
CARRIERS = ("hips", "spine", "chest", "upper_chest", "head")  # the first of these that has a place moves the body
HEIGHTS = 0.8, 2.4  # metres
WORN_AT = {"head": 0.97, "foot": 0.04, "shin": 0.16}  # a sensor's height, as a share of the performer's
MOST_SWAY = 6.0  # degrees, for a sensor that is held still


@dataclass(frozen=True)
class Setup:
    """What the animator says of the performer and the room."""

    pose: str = "STAND"
    height: float = 0.0  # metres; at zero it is estimated
    lengths: Mapping[str, float] = field(default_factory=dict)  # of any of SEGMENT_ENDS
    emitter: tuple[float, ...] | None = None  # its rotation in the performer's axes. None if level, heading unknown
    emitter_height: float = 0.0


@dataclass(frozen=True, eq=False)
class Calibration:
    kind: str
    pose: str
    joints: dict[str, str]  # by sensor
    posed: np.ndarray  # (sensors, 4): each one's sample in that pose
    emitters: np.ndarray  # (sensors, 4): from each one's emitter to the world. Compassless IMUs each have their own
    aimed: bool  # the emitters' heading is known, and not just assumed
    height: float = HEIGHT
    lengths: dict[str, float] = field(default_factory=dict)
    carrier: str = ""  # the sensor whose place moves the body
    spot: np.ndarray = field(default_factory=lambda: np.zeros((2, 3)))  # its place, and its joint's, by the emitter

    @cached_property
    def body(self) -> Body:
        return performer_body(self.height, self.lengths)

    @cached_property
    def segments(self) -> np.ndarray:
        """(sensors, 4): in the world, in the pose."""
        return in_world(calibration_pose(self.pose))[[INDEX[joint] for joint in self.joints.values()]]

    @cached_property
    def mounts(self) -> np.ndarray:
        """(sensors, 4): from each segment's axes to its sensor's."""
        return rotation.multiply(rotation.inverse(rotation.multiply(self.emitters, self.posed)), self.segments)

    @cached_property
    def lever(self) -> np.ndarray:
        """From the carrier to its joint, in its own axes."""
        posed = self.posed[list(self.joints).index(self.carrier)]
        return rotation.rotate(rotation.inverse(posed), self.spot[1] - self.spot[0])

    @cached_property
    def standing(self) -> np.ndarray:
        """(joints, 3): where the pose puts them, over the origin."""
        hips = (self.body.leg_length + self.body.ankle_height) * Z
        return forward_kinematics(self.body, Poses(hips[None], calibration_pose(self.pose)[None]))[0][0]

    def to_text(self) -> str:
        return json.dumps({"version": VERSION, **{
            name: value.tolist() if isinstance(value := getattr(self, name), np.ndarray) else value
            for name in self.__dataclass_fields__}})

    @classmethod
    def from_text(cls, text: str) -> "Calibration":
        try:
            data = json.loads(text)
            if data.pop("version") > VERSION:
                raise Refusal("The calibration is from a newer Personae. Update the add-on, or calibrate again")
            found = cls(**data | {name: np.array(data[name], float) for name in ("posed", "emitters", "spot")})
            sound = (found.kind in (SENSORS, VMC) and found.spot.shape == (2, 3) and found.height > 0
                     and found.carrier in ("", *found.joints) and found.lengths.keys() <= SEGMENT_ENDS.keys()
                     and found.posed.shape == found.emitters.shape == (len(found.joints), 4)
                     and all((np.abs(each) < FARTHEST).all() for each in (found.posed, found.emitters, found.spot))
                     and np.isfinite(found.standing).all() and len(found.segments))
        except (ValueError, KeyError, TypeError, AttributeError, IndexError, RecursionError):
            sound = False
        if not sound:
            raise Refusal("The calibration is damaged. Calibrate again")
        return found


def mean_frame(still: RawTake, until: float = np.inf) -> tuple[Frame, list[str]]:
    """The mean of the samples up to a time, or a late track's first, and the sensors that moved meanwhile."""
    def samples(tracks: Mapping[str, RawTrack], are_turns: bool) -> dict[str, np.ndarray]:
        whole = {name: valid(track, are_turns) for name, track in tracks.items()}
        return {name: track.values[:max(int(np.searchsorted(track.times, until)), 1)]
                for name, track in whole.items() if len(track.times)}

    held = samples(still.turns, True)
    turns = {name: rotation.unit(values.mean(axis=0)) for name, values in held.items()}
    places = {name: values.mean(axis=0) for name, values in samples(still.places, False).items()}
    restless = [name for name, values in held.items()
                if np.degrees(np.percentile(rotation.angle_between(values, turns[name]), 90)) > MOST_SWAY]
    return Frame(still.kind, turns, places), restless


def calibrate(frame: Frame, layout: Mapping[str, str], setup: Setup) -> Calibration:
    """From a frame in which the performer holds the pose. Sensors that sent nothing are left out."""
    joints = {sensor: joint for sensor, joint in layout.items() if sensor in frame.turns}
    if not joints:
        heard = f"Those that did are {', '.join(list(frame.turns)[:20])}" if frame.turns else "Check the connection"
        raise Refusal(f"No sensor of the layout sent a rotation. {heard}. Choose a layout under Capture > Sensors")
    places = {joint: np.asarray(frame.places[sensor], float) for sensor, joint in joints.items()
              if sensor in frame.places}
    pairs = [(places[joint], places[other]) for joint in places
             if joint.endswith(".L") and (other := joint[:-1] + "R") in places]
    left = sum((first - second for first, second in pairs), np.zeros(3))
    aimed = bool(np.hypot(*left[:2]) > 0.1)
    emitter = rotation.about(Z, np.arctan2(left[0], left[1]) if aimed else 0.0)
    if setup.emitter is not None:
        emitter, aimed = np.array(setup.emitter), True
    heights = {joint: float(rotation.rotate(emitter, place)[2]) for joint, place in places.items()}
    carrier = next((joint for joint in CARRIERS if joint in places), "")
    spot = np.zeros((2, 3))
    if carrier:
        # The sensor is on the skin. Its joint is on the line that the paired sensors lie either side of.
        middle = np.mean(pairs, axis=(0, 1)) if pairs else places[carrier]
        inward = rotation.rotate(emitter, middle - places[carrier]) * (1, 1, 0)
        inward *= 0.2 / max(float(rotation.length(inward)), 0.2)
        spot[:] = places[carrier], places[carrier] + rotation.rotate(rotation.inverse(emitter), inward)
    return Calibration(
        frame.kind, setup.pose, joints, rotation.unit(np.array([frame.turns[sensor] for sensor in joints], float)),
        np.tile(emitter, (len(joints), 1)), aimed, setup.height or _height(heights, setup.emitter_height),
        dict(setup.lengths), next((sensor for sensor, joint in joints.items() if joint == carrier), ""), spot)


def _height(heights: dict[str, float], emitter_height: float) -> float:
    """By the head sensor: above those on the legs if there are any, which needs no floor."""
    if "head" not in heights:
        return HEIGHT
    low, share = -emitter_height, 0.0
    for segment in ("shin", "foot"):
        if found := [height for joint, height in heights.items() if joint.startswith(segment)]:
            low, share = float(np.mean(found)), WORN_AT[segment]
    height = (heights["head"] - low) / (WORN_AT["head"] - share)
    return height if HEIGHTS[0] <= height <= HEIGHTS[1] else HEIGHT
