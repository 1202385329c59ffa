"""A whole raw take, or one live frame after another, as captured motion."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...body import rotation
from ...body.body import Poses
from ...body.rotation import Z
from ...errors import Refusal
from ...motion.clips.feet import soles
from ...motion.gait import LEG, reference_body
from ..captured import Captured, frame_times
from ..cleanup.feet import carried_by_feet
from ..cleanup.options import Cleanup
from ..cleanup.resample import FARTHEST, LEAST_SIZE, resample_all
from ..cleanup.stepping import standing
from ..raw import ROOT, VMC, WIDTHS, Frame, RawTake
from .calibration import Calibration
from .facing import aimed_by_hinges
from .glove import wear_glove
from .performer import at_ease, performer_body
from .sensors import sensor_poses
from .vmc import leg_length, vmc_poses

Samples = dict[str, dict[str, np.ndarray]]  # by group and name: (frames, width)

VMC_PLACES = {ROOT, "Hips", *(side + bone for side in ("Left", "Right") for bone in ("UpperLeg", "LowerLeg", "Foot"))}
MOST_HEEL = 0.25  # by which an avatar's shoes and proportions may set its ankles apart from a person's
SMALLEST = 0.05  # metres: a shorter leg, or lower hips, were not really sent


def convert_take(raw: RawTake, calibration: Calibration | None, rate: float, cleanup: Cleanup) -> Captured:
    first, last = raw.span
    times = first + frame_times(last - first, rate)
    used = _used_places(raw.kind, calibration)
    raw = replace(raw, places={name: track for name, track in raw.places.items() if name in used})
    samples = {group: resample_all(getattr(raw, group), times, cleanup, group == "turns") for group in WIDTHS}
    if not any(samples.values()):
        raise Refusal("Nothing was recorded: no sample arrived whole. Check the connection, and record again")
    if calibration is not None and not calibration.aimed:
        calibration = aimed_by_hinges(calibration, samples["turns"])
    return replace(Converter(raw.kind, calibration).convert(samples, len(times)), rate=rate)


class Converter:
    def __init__(self, kind: str, calibration: Calibration | None) -> None:
        self._kind, self._calibration = kind, calibration
        self._performer = calibration.body if calibration else performer_body()
        self._body = reference_body(self._performer)
        self._avatar_leg = 0.0
        self._floor: float | None = None
        self._latest: Samples = {group: {} for group in WIDTHS}
        self._last: Poses | None = None

    def convert(self, samples: Samples, frames: int) -> Captured:
        turns, places, legged = samples["turns"], samples["places"], True
        if self._kind == VMC:
            poses, placed = self._avatar(turns, places, frames)
        elif self._calibration is not None:
            poses, placed = sensor_poses(self._calibration, turns, places, frames)
            poses = Poses(poses.hips * LEG / self._performer.leg_length, poses.rotations)
            legged = any(joint.startswith(("thigh", "shin", "foot")) and sensor in turns
                         for sensor, joint in self._calibration.joints.items())
        else:
            poses, placed = Poses(np.zeros((frames, 3)), np.tile(at_ease(), (frames, 1, 1))), False
        wear_glove(poses.rotations, {name: values[:, 0] for name, values in samples["glove"].items()})
        shapes = dict(zip(samples["shapes"], np.clip(np.reshape([*samples["shapes"].values()], (-1, frames)), 0, 1),
                          strict=True))
        return Captured(self._body, poses, 1.0, placed, legged, shapes)

    def follow(self, frame: Frame) -> Captured:
        """The next live frame, with its feet on the floor. A sample that is no number leaves the one before."""
        for group, latest in self._latest.items():
            samples = getattr(frame, group)
            if group == "places":
                samples = {name: samples[name] for name in samples.keys() & _used_places(self._kind, self._calibration)}
            if samples:
                latest |= _sound(samples, group)
        captured = self.convert(self._latest, 1)
        poses = captured.poses
        if not captured.placed:
            last = self._last or poses
            both = Poses(np.concatenate([last.hips, poses.hips]), np.concatenate([last.rotations, poses.rotations]))
            poses = carried_by_feet(self._body, both)[1:] if captured.legged else carried_by_feet(self._body, poses)
        elif not captured.legged:
            poses = standing(self._body, poses)
        self._last = poses
        return replace(captured, poses=poses, placed=True, legged=True)

    def _avatar(self, turns: dict[str, np.ndarray], places: dict[str, np.ndarray], frames: int) -> tuple[Poses, bool]:
        poses = vmc_poses(self._calibration, turns, places, frames)
        root = places[ROOT][0, 1] if ROOT in places else 0.0
        if (leg := leg_length(places)) > SMALLEST:
            self._avatar_leg = leg
        elif not self._avatar_leg and "Hips" in places and poses.hips[0, 2] - root > SMALLEST:
            # Only the first pose tells its size, by standing on the floor.
            drop = -soles(self._body, Poses(np.zeros((1, 3)), poses.rotations[:1]))[..., 2].min()
            self._avatar_leg = (poses.hips[0, 2] - root) * LEG / max(drop, LEG / 2)
        if "Hips" in places and self._avatar_leg:
            hips = poses.hips * LEG / self._avatar_leg
            if self._floor is None:
                lowest = soles(self._body, Poses(hips, poses.rotations)[::frames // 500 + 1])[..., 2].min(axis=(1, 2))
                self._floor = float(floor := np.percentile(lowest, 20)) * (abs(floor) < MOST_HEEL)
            return Poses(hips - self._floor * Z, poses.rotations), True
        if ROOT not in places:
            return poses, False
        return Poses(poses.hips + (LEG + self._body.ankle_height) * Z, poses.rotations), True


def _used_places(kind: str, calibration: Calibration | None) -> set[str]:
    return VMC_PLACES if kind == VMC else {calibration.carrier} if calibration else set()


def _sound(samples: Mapping, group: str) -> dict[str, np.ndarray]:
    values = np.array(list(samples.values()), float).reshape(len(samples), 1, WIDTHS[group])
    with np.errstate(all="ignore"):
        sizes = rotation.length(values)[:, 0]
        good = (sizes < FARTHEST) & (sizes > (LEAST_SIZE if group == "turns" else -1))
        values = values / sizes[:, None, None] if group == "turns" else values
    return {name: value for name, value, sound in zip(samples, values, good.tolist(), strict=True) if sound}
