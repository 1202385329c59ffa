"""A Flock of Birds that obeys its commands: a bird for each sensor, and then an extended-range controller."""

from collections.abc import Mapping

import numpy as np

from ...body.body import Poses
from ..wires import flock as wire
from .encoders import flock_record
from .gear import Gear

_RECORDS = {record.command: record for record in wire.RECORDS.values()}
_ARGUMENTS = {wire.HEMISPHERE: 2, wire.NO_BUTTON[:1]: 1, wire.EXAMINE: 1, wire.CHANGE: 2}


class Birds(Gear):
    def __init__(self, sensors: Mapping[str, str]) -> None:
        super().__init__(sensors)
        self.reset()

    def reset(self) -> None:
        self.sending = self._grouped = False
        self._running = 1  # units
        self._records = dict.fromkeys(range(1, len(self.sensors) + 1), wire.RECORDS["position_angles"])

    def hear(self, data: bytes) -> bytes:
        answer, bird = b"", 1
        while data:
            if data[0] >= 0xE0:
                bird, data = data[0] - (0xF0 if data[0] >= 0xF0 else 0xE0 - 16), data[1:]
                continue
            size = 1 + _ARGUMENTS.get(data[:1], 0) + data.startswith(wire.CHANGE + wire.SCALING)
            answer += self._obey(data[:size], bird)
            bird, data = 1, data[size:]
        return answer

    def encode(self, poses: Poses, counts: np.ndarray) -> list[bytes]:
        birds = range(1, min(self._running, len(self.sensors)) + 1) if self._grouped else [1]
        return [b"".join(flock_record(self._records[bird], wire.EXTENDED_INCHES, turns[bird - 1], places[bird - 1])
                         + bytes([bird] * self._grouped) for bird in birds)
                for turns, places in zip(*self.measure(poses), strict=True)]

    def _obey(self, command: bytes, bird: int) -> bytes:
        self.sending = command == wire.STREAM
        if command == wire.POINT:
            return self.sample(np.array([self.count_now()]))[0]
        if command in _RECORDS:
            self._records[bird] = _RECORDS[command]
        elif command[:2] == wire.CHANGE + wire.AUTO_CONFIGURE:
            self._running = command[-1]
        elif command[:2] == wire.CHANGE + wire.GROUP_MODE:
            self._grouped = bool(command[-1])
        elif command == wire.EXAMINE + wire.FLOCK_STATUS:
            units = [wire.ACCESSIBLE | wire.HAS_SENSOR] * len(self.sensors) + [wire.ACCESSIBLE | wire.EXTENDED_RANGE]
            return bytes(units).ljust(14 if len(units) <= 14 else 30, b"\0")
        return b""
