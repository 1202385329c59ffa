"""What the performer wears: each piece turns poses into the bytes that the real thing would send."""

import math
import time
import zlib
from collections import deque
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import ClassVar

import numpy as np

from ...body import rotation
from ...body.body import Poses, forward_kinematics
from ...body.skeleton import INDEX, JOINTS, PARENTS
from ..converter.performer import calibration_pose
from ..converter.vmc import BONES, to_unity
from ..raw import ROOT
from ..wires import glove, vmc
from . import encoders
from .performer import Performer

AHEAD = 8  # samples that are worked out at once
ON_THE_HEAD = np.array([0.0, 0.0, 0.13])  # from its joint
MOST_BEHIND = 3.0  # seconds that are made up for after a stall


class Gear:
    rate: ClassVar[float] = 100.0

    def __init__(self, sensors: Mapping[str, str]) -> None:
        self.sensors = sensors  # each id's joint
        self.performer = Performer()
        self.sending = True
        self._start, self._count = time.monotonic(), 0
        self._ready: deque[tuple[int, bytes]] = deque()

    def hear(self, data: bytes) -> bytes:
        """Its answer to what the computer sends."""
        return b""

    def encode(self, poses: Poses, counts: np.ndarray) -> list[bytes]:
        raise NotImplementedError

    def reset(self) -> None:
        """RTS has gone high."""

    def count_now(self) -> int:
        return int((time.monotonic() - self._start) * self.rate)

    def due(self) -> list[bytes]:
        """The samples since the last call."""
        last = self.count_now()
        if not self.sending:
            self._count = last + 1
            self._ready.clear()
            return []
        if self._count <= last:
            counts = np.arange(max(self._count, last - int(MOST_BEHIND * self.rate)), last + AHEAD)
            self._ready.extend(zip(counts.tolist(), self.sample(counts), strict=True))
            self._count = last + AHEAD
        samples = []
        while self._ready and self._ready[0][0] <= last:
            samples.append(self._ready.popleft()[1])
        return samples

    def sample(self, counts: np.ndarray) -> list[bytes]:
        return self.encode(self.performer.poses(self._start + counts / self.rate), counts)

    def measure(self, poses: Poses) -> tuple[list, list]:
        """Turns and places, by sample and sensor. Each is halfway along its segment, at an angle of its own."""
        joints = [INDEX[joint] for joint in self.sensors.values()]
        places, turns = (each[:, joints] for each in forward_kinematics(self.performer.body, poses))
        spots = [self.performer.body.offsets[PARENTS.index(joint)] / 2 if joint in PARENTS else ON_THE_HEAD
                 for joint in joints]
        places = places + rotation.rotate(turns, spots)
        straps = [np.random.default_rng(zlib.crc32(sensor.encode())).normal(size=4) for sensor in self.sensors]
        return rotation.multiply(turns, rotation.unit(np.array(straps))).tolist(), places.tolist()


class TextSensors(Gear):
    def encode(self, poses: Poses, counts: np.ndarray) -> list[bytes]:
        return [b"".join(map(encoders.text_line, turns, self.sensors)) for turns in self.measure(poses)[0]]


class OneSensor(Gear):
    def __init__(self, sensors: Mapping[str, str], packet: Callable[[list[float], int], bytes]) -> None:
        super().__init__(sensors)
        self._packet = packet

    def encode(self, poses: Poses, counts: np.ndarray) -> list[bytes]:
        return [self._packet(turns[0], n) for turns, n in zip(self.measure(poses)[0], counts.tolist(), strict=True)]


class Teapot(OneSensor):
    """Like the sketch, it waits for a character."""

    def __init__(self, sensors: Mapping[str, str]) -> None:
        super().__init__(sensors, encoders.teapot_packet)
        self.sending = False

    def hear(self, data: bytes) -> bytes:
        answer, self.sending = b"" if self.sending else b"Initializing DMP...\r\n", True
        return answer


class Glove(Gear):
    FLAT = 60

    def __init__(self, sensors: Mapping[str, str]) -> None:
        super().__init__(sensors)
        self.sending = False

    def hear(self, data: bytes) -> bytes:
        self.sending = data.endswith(glove.STREAM)
        return b""

    def encode(self, poses: Poses, counts: np.ndarray) -> list[bytes]:
        records = np.full((len(counts), len(glove.SENSORS_22)), float(self.FLAT))
        for column, name in enumerate(glove.SENSORS_22):
            if joint := INDEX.get(f"{name}.R"):
                turns = poses.rotations[:, joint]
                flex = np.degrees(2 * np.arctan(turns[:, 1:] @ JOINTS[joint].axes[0] / turns[:, 0]))
                records[:, column] += flex / glove.DEGREES_A_COUNT
        return [glove.STREAM + row.tobytes() + b"\0" for row in records.round().clip(1, 255).astype(np.uint8)]


class Tracker(Gear):
    """Sends VMC, a datagram to a frame."""

    rate = 60.0

    @cached_property
    def _offsets(self) -> list[list[float]]:
        """Each joint from its parent in a T pose, along Unity's axes."""
        places = forward_kinematics(self.performer.body, Poses(np.zeros((1, 3)), calibration_pose("T")[None]))[0][0]
        forward, left, up = (places - places[list(PARENTS)]).T
        return np.c_[-left, up, forward].tolist()

    def encode(self, poses: Poses, counts: np.ndarray) -> list[bytes]:
        bones, hips = to_unity(poses)
        datagrams = []
        for row, seconds in enumerate((counts / self.rate).tolist()):
            messages = [encoders.osc_message(vmc.ROOT_POSE, ROOT, *[0.0] * 6, 1.0)]
            for bone, turns in bones.items():
                w, x, y, z = turns[row].tolist()
                place = hips[row].tolist() if bone == "Hips" else self._offsets[INDEX[BONES[bone]]]
                messages.append(encoders.osc_message(vmc.BONE, bone, *place, x, y, z, w))
            shapes = {"Blink": max(1 - abs(seconds % 3 - 2) / 0.12, 0.0), "Joy": 0.4 - 0.4 * math.cos(seconds / 2)}
            messages += [encoders.osc_message(vmc.SHAPE, name, weight) for name, weight in shapes.items()]
            messages += [encoders.osc_message(vmc.APPLY), encoders.osc_message(vmc.LOADED, "", 1),
                         encoders.osc_message(vmc.TIME, "", seconds)]
            datagrams.append(encoders.osc_bundle(messages))
        return datagrams
